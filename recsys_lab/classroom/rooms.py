"""Rooms in SQLite, so that a restart loses nothing and replicas share them.

A browser proves who it is with a secret key. Only a hash of it is stored.
"""

import hashlib
import os
import secrets
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec
from platformdirs import user_data_path

from recsys_core import RefusalError

from .question import Question

VARIABLE, VERSION = "RECSYS_LAB_DATA", 1
MOST_ROOMS, MOST_MEMBERS, MOST_ROUNDS = 200, 1_500, 200
DAY = 24 * 3600
KEPT, KEPT_EMPTY = 14 * DAY, DAY / 8  # since the instructor last used it
CODE_LETTERS, CODE_LENGTH = "23456789ABCDEFGHJKMNPQRSTUVWXYZ", 8  # no two that look alike

_SCHEMA = f"""
CREATE TABLE room (code TEXT PRIMARY KEY, owner TEXT UNIQUE, used REAL, revision INT,
                   doing TEXT, items TEXT);
CREATE TABLE member (id INTEGER PRIMARY KEY, room TEXT REFERENCES room ON DELETE CASCADE,
                     key TEXT, nickname TEXT, UNIQUE (room, key), UNIQUE (room, nickname));
CREATE TABLE round (id INTEGER PRIMARY KEY AUTOINCREMENT,
                    room TEXT REFERENCES room ON DELETE CASCADE, question TEXT, revealed INT);
CREATE INDEX round_by_room ON round (room);
CREATE TABLE answer (round INT REFERENCES round ON DELETE CASCADE, member INT, typed TEXT,
                     PRIMARY KEY (round, member));
CREATE TABLE rating (member INT REFERENCES member ON DELETE CASCADE, item TEXT, stars INT,
                     PRIMARY KEY (member, item));
PRAGMA user_version = {VERSION}
"""
_COLOURS = "Amber Azure Coral Cyan Golden Green Indigo Ivory Jade Lemon Lilac Olive Ruby Sage Teal"
_ANIMALS = "Bear Crane Deer Finch Fox Hare Heron Koala Lynx Moose Otter Owl Panda Seal Tiger Wren"
_own = threading.local()

Doing = Literal["waiting", "asking", "rating", "rated"]


class Room(NamedTuple):
    code: str
    revision: int  # goes up whenever the phones must change
    doing: Doing
    items: list[str]


class Member(NamedTuple):
    id: int
    nickname: str


class Round(NamedTuple):
    id: int
    question: Question
    revealed: bool


def file() -> Path:
    return Path(os.environ.get(VARIABLE) or user_data_path("recsys-lab", False)) / "rooms.sqlite"


def _connection() -> sqlite3.Connection:
    if getattr(_own, "path", None) != (path := file()):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        db = sqlite3.connect(path, timeout=10, isolation_level=None)
        for setting in (
            "journal_mode=WAL",
            "synchronous=NORMAL",
            "foreign_keys=ON",
            "secure_delete=ON",
        ):
            db.execute(f"PRAGMA {setting}")
        if _version(db) == 0:
            with _locked(db):  # and look again, as another replica may have been quicker
                for statement in _SCHEMA.split(";") if _version(db) == 0 else ():
                    db.execute(statement)
        if _version(db) > VERSION:
            raise RefusalError("This server’s rooms were made by a newer RecSys Lab.")
        _own.path, _own.db = path, db
    connection: sqlite3.Connection = _own.db
    return connection


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


@contextmanager
def _locked(db: sqlite3.Connection | None = None) -> Iterator[sqlite3.Connection]:
    with (db := db or _connection()):
        db.execute("BEGIN IMMEDIATE")
        yield db


def _rows(query: str, *values: object) -> list[Any]:
    """Looking creates no file, so lessons never touch the disk."""
    return _connection().execute(query, values).fetchall() if file().exists() else []


def _hashed(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def _room(column: str, value: str) -> Room | None:
    query = f"SELECT code, revision, doing, items FROM room WHERE {column} = ? AND used > ?"
    for code, revision, doing, items in _rows(query, value, time.time() - KEPT):
        return Room(code, revision, doing, msgspec.json.decode(items))
    return None


def with_code(code: str) -> Room | None:
    return _room("code", code)


def owned_by(key: str) -> Room | None:
    return _room("owner", _hashed(key))


def expire() -> None:
    empty = "NOT EXISTS (SELECT 1 FROM member WHERE room = code)"
    _delete(f"used < ? OR (used < ? AND {empty})", time.time() - KEPT, time.time() - KEPT_EMPTY)


def end(room: Room) -> None:
    _delete("code = ?", room.code)


def _delete(which: str, *values: object) -> None:
    if _rows(f"DELETE FROM room WHERE {which} RETURNING code", *values):
        _rows("PRAGMA wal_checkpoint(TRUNCATE)")  # or the log would still hold what was deleted


def open_room(key: str) -> None:
    expire()
    with _locked() as db:
        if owned_by(key):
            return
        if db.execute("SELECT count(*) FROM room").fetchone()[0] >= MOST_ROOMS:
            raise RefusalError(f"This server already has its limit of {MOST_ROOMS} rooms.")
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        db.execute(
            "INSERT INTO room VALUES (?, ?, ?, 1, 'waiting', '[]')",
            (code, _hashed(key), time.time()),
        )


def turn_to(room: Room, doing: Doing, items: Sequence[str] | None = None) -> None:
    listed = msgspec.json.encode(room.items if items is None else items).decode()
    change = "UPDATE room SET doing=?, items=?, used=?, revision = revision + 1 WHERE code = ?"
    _rows(change, doing, listed, time.time(), room.code)


def ask(room: Room, question: Question) -> None:
    with _locked() as db:
        if (
            db.execute("SELECT count(*) FROM round WHERE room = ?", (room.code,)).fetchone()[0]
            >= MOST_ROUNDS
        ):
            raise RefusalError(f"A room holds {MOST_ROUNDS} questions. End it, and open another.")
        db.execute(
            "INSERT INTO round VALUES (NULL, ?, ?, 0)", (room.code, msgspec.json.encode(question))
        )
        turn_to(room, "asking")


def reveal(room: Room) -> None:
    with _locked() as db:
        for last in rounds(room, 1):
            db.execute("UPDATE round SET revealed = 1 WHERE id = ?", (last.id,))
            turn_to(room, "asking")


def rounds(room: Room, most: int = MOST_ROUNDS) -> list[Round]:
    """The latest first."""
    found = _rows(
        "SELECT id, question, revealed FROM round WHERE room = ? ORDER BY id DESC LIMIT ?",
        room.code,
        most,
    )
    return [
        Round(id, msgspec.json.decode(text, type=Question), bool(shown))
        for id, text, shown in found
    ]


def answers(round: int) -> list[str]:
    return [typed for (typed,) in _rows("SELECT typed FROM answer WHERE round = ?", round)]


def headcount(room: Room) -> int:
    return int(_rows("SELECT count(*) FROM member WHERE room = ?", room.code)[0][0])


def ratings(room: Room) -> list[tuple[str, str, int]]:
    query = """SELECT nickname, item, stars FROM rating JOIN member ON member = id
               WHERE room = ? ORDER BY id"""
    return [
        (name, item, stars) for name, item, stars in _rows(query, room.code) if item in room.items
    ]


def member(room: Room, key: str) -> Member | None:
    found = _rows(
        "SELECT id, nickname FROM member WHERE room = ? AND key = ?", room.code, _hashed(key)
    )
    return Member(*found[0]) if found else None


def join(room: Room, key: str) -> Member:
    with _locked() as db:
        while not (joined := member(room, key)):
            if (count := headcount(room)) >= MOST_MEMBERS:
                raise RefusalError(f"This room is full: it holds {MOST_MEMBERS:,} people.")
            name = " ".join(secrets.choice(words.split()) for words in (_COLOURS, _ANIMALS))
            name += f" {secrets.randbelow(40) + 2}" * (count > 100)
            db.execute(
                "INSERT OR IGNORE INTO member VALUES (NULL, ?, ?, ?)",
                (room.code, _hashed(key), name),
            )
    return joined


def answer(room: Room, who: Member, round: int, typed: str) -> None:
    """One statement, so that no answer can slip in after the reveal."""
    still_open = """SELECT id, ?, ? FROM round JOIN room ON room = code
                    WHERE id = ? AND NOT revealed AND doing = 'asking'
                    AND id = (SELECT max(id) FROM round WHERE room = ?)"""
    if not _rows(
        f"INSERT OR REPLACE INTO answer {still_open} RETURNING 1", who.id, typed, round, room.code
    ):
        raise RefusalError("That question has closed.")


def answer_of(who: Member, round: int) -> str:
    found = _rows("SELECT typed FROM answer WHERE round = ? AND member = ?", round, who.id)
    return str(found[0][0]) if found else ""


def rate(who: Member, item: str, stars: int | None) -> None:
    if stars is None:
        _rows("DELETE FROM rating WHERE member = ? AND item = ?", who.id, item)
    else:
        _rows("INSERT OR REPLACE INTO rating VALUES (?, ?, ?)", who.id, item, stars)


def ratings_by(who: Member) -> dict[str, int]:
    return dict(_rows("SELECT item, stars FROM rating WHERE member = ?", who.id))

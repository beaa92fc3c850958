"""A path as its text file gives it. `docs/formats.md` describes the format."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import groupby
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from recsys_core import RefusalError

from ..quiz.bank import Choice
from ..state import links
from ..state.settings import TABLES, TYPES, Settings
from ..state.table import Table, ratings_of

VERSION = 1
LONGEST, MOST_SCENES = 500_000, 300
Text = Annotated[str, Meta(max_length=1000)]
Changes = dict[str, Any]


class Guess(Struct, frozen=True, forbid_unknown_fields=True):
    low: float
    high: float
    step: Annotated[float, Meta(gt=0)] = 0.1
    of: str = "value"
    unit: Literal["", "%"] = ""


class Goal(Struct, frozen=True, forbid_unknown_fields=True):
    of: str = "value"
    above: float = float("-inf")
    below: float = float("inf")


class Beat(Struct, frozen=True, forbid_unknown_fields=True):
    step: str
    text: Text = ""


class Scene(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    title: Annotated[str, Meta(min_length=1, max_length=200)]
    lesson: str
    chapter: Text = ""
    id: Annotated[str, Meta(max_length=100)] = ""
    replaces: tuple[str, ...] = ()  # the ids of removed scenes, which now lead here
    link: str = ""
    set: Changes = {}
    show: tuple[str, ...] = ()
    axes: tuple[Text, Text] | None = None
    text: Text = ""
    ask: Text = ""
    # At most one thing to do.
    guess: Guess | None = None
    choose: Annotated[tuple[Choice, ...], Meta(max_length=6)] = ()
    change: Goal | None = None
    steps: tuple[Beat, ...] = ()
    check: Annotated[str, Meta(max_length=100)] = ""
    # What the reveal brings.
    then: Changes = {}
    after: Text = ""
    also: dict[str, Changes] = {}

    def __post_init__(self) -> None:
        if sum(map(bool, (self.guess, self.choose, self.change, self.steps, self.check))) > 1:
            raise RefusalError("A scene has at most one of guess, choose, change, steps and check")
        if self.choose and sum(choice.right for choice in self.choose) != 1:
            raise RefusalError("In `choose`, exactly one choice must have right = true")
        if self.guess and not self.guess.low < self.guess.high:
            raise RefusalError("In `guess`, low must be less than high")

    @property
    def clicks(self) -> int:
        """How many times the clicker is pressed before all of it shows."""
        return len(self.steps) or int(
            any((self.guess, self.choose, self.check, self.ask, self.after, self.then))
        )


class Stop(NamedTuple):
    """A scene at its place in a path, with the settings that it starts from."""

    scene: Scene
    id: str
    chapter: str
    settings: Settings
    line: int
    source: str


class Path(NamedTuple):
    title: str
    tables: dict[str, Table]
    stops: list[Stop]

    @property
    def chapters(self) -> list[list[Stop]]:
        return [list(stops) for _, stops in groupby(self.stops, lambda stop: stop.chapter)]

    def stop_called(self, name: str | None) -> Stop | None:
        heirs = (stop for stop in self.stops if name in stop.scene.replaces)
        return next((stop for stop in self.stops if stop.id == name), None) or next(heirs, None)

    def applied(self, changes: Changes, to: Settings) -> Settings:
        """Settings as an author writes them: tables, users and items go by their names."""
        plain = {
            name: value
            for name, value in changes.items()
            if name not in ("ratings", "cell", "pair")
        }
        for name in plain.keys() - TYPES.keys():
            raise RefusalError(f"There is no setting called `{name}`")
        for name in (name for name in TABLES if isinstance(plain.get(name), str)):
            if plain[name] not in self.tables:
                raise RefusalError(f"`{name}` names the table “{plain[name]}”, which is not here")
            plain |= {name: self.tables[plain[name]]} | (
                {"example": "own"} if name == "table" else {}
            )
        settings = to.changed(**plain)
        table = settings.source.table
        users, items = ratings_of(table).sides("users")
        for user, given in msgspec.convert(
            changes.get("ratings", {}), dict[str, dict[str, float]]
        ).items():
            for item, value in given.items():
                table = table.rated(users.number(user), items.number(item), value)
        pair = (users if settings.similarity.between == "users" else items,) * 2
        for name, sides in (("cell", (users, items)), ("pair", pair)):
            if name in changes:
                labels = msgspec.convert(changes[name], tuple[str, str])
                settings = settings.changed(
                    **{name: [s.number(n) for s, n in zip(sides, labels, strict=True)]}
                )
        return settings.changed(table=table)


class _File(Struct, forbid_unknown_fields=True):
    version: int
    title: Text = "A path"
    tables: dict[str, dict[str, Any]] = {}
    scene: Annotated[list[Changes], Meta(max_length=MOST_SCENES)] = []


@contextmanager
def faults_at(line: int, source: str) -> Iterator[None]:
    """Name the line of a fault in this part of the file: that of the word which it quotes."""
    try:
        yield
    except (RefusalError, msgspec.ValidationError) as error:
        reason = str(error).replace("$.", "").removesuffix(".")
        words = re.findall(r"[`“\"{]([^`”\"}.\[]+)", reason)[::-1]
        starts = (
            re.search(rf"^[^#\n]*?(?<!\w){re.escape(word)}(?!\w)", source, re.M) for word in words
        )
        down = next((source.count("\n", 0, found.end()) for found in starts if found), 0)
        raise RefusalError(f"Line {line + down}: {reason}.") from None


@lru_cache(maxsize=16)
def read_path(text: str) -> Path:
    if len(text) > LONGEST:
        raise RefusalError(f"A path may have {LONGEST:,} characters at most.")
    try:
        found = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        where = str(error).replace("end of document", "the last line")
        raise RefusalError(f"This is not a path file: {where}.") from None
    with faults_at(1, text):
        if isinstance(found.get("version"), int) and found["version"] > VERSION:
            raise RefusalError("This `version` was made for a newer RecSys Lab")
        file = msgspec.convert(found, _File)
        if not file.scene:
            raise RefusalError("The path has no [[scene]]")
    path = Path(file.title, {}, [])
    for name, table in file.tables.items():
        start = max(text.find(f"tables.{name}"), 0)
        with faults_at(text.count("\n", 0, start) + 1, text[start:]):
            rows = msgspec.convert(table.get("rows", []), list[list[float | Literal["?"]]])
            blanked = [[None if cell == "?" else cell for cell in row] for row in rows]
            path.tables[name] = msgspec.convert(table | {"rows": blanked}, Table)

    starts = [head.start() for head in re.finditer(r"^[ \t]*\[\[ *scene *\]\]", text, re.M)]
    starts += [len(text)] * (len(file.scene) + 1)
    for entry, start, end in zip(file.scene, starts, starts[1:], strict=False):
        line, source = text.count("\n", 0, start) + 1, text[start:end]
        with faults_at(line, source):
            scene = msgspec.convert(entry, Scene)
            name = scene.id or str(len(path.stops) + 1)
            if any(stop.id == name for stop in path.stops):
                raise RefusalError("An earlier scene has the same `id`")
            chapter = scene.chapter or (path.stops[-1].chapter if path.stops else path.title)
            settings = path.applied(
                scene.set, links.decode(scene.link.rpartition("s=")[2]).settings
            )
            path.stops.append(Stop(scene, name, chapter, settings, line, source))
    return path

"""What the instructor can do. Each action finds its room by the key that only their browser has."""

import secrets

from recsys_core import RefusalError

from ..actions.data_choice import use_ratings
from ..actions.dispatch import action
from ..calculators.selection import to_rate
from ..files.cells import clean_name
from ..movielens import movielens
from ..state.visitor import Visitor
from . import rooms, tastes

KEY = "class/1/owner"
MOST_ITEMS = 20


def own_room(visitor: Visitor) -> rooms.Room | None:
    key = visitor.storage.read(KEY, str).get(KEY)
    return rooms.owned_by(key) if key else None


def _room(visitor: Visitor) -> rooms.Room:
    if room := own_room(visitor):
        return room
    raise RefusalError("This browser has no open room.")


@action
def open_room(visitor: Visitor) -> None:
    key = visitor.storage.read(KEY, str).get(KEY) or secrets.token_urlsafe()
    try:
        rooms.open_room(key)
    except OSError as error:
        raise RefusalError(f"The server cannot keep a room: {error.strerror}.") from None
    visitor.storage.put(KEY, key)
    visitor.panel = "room"


@action
def ask_again(visitor: Visitor) -> None:
    for last in rooms.rounds(room := _room(visitor), 1):
        rooms.ask(room, last.question)
    visitor.panel = ""


@action
def reveal_answers(visitor: Visitor) -> None:
    rooms.reveal(_room(visitor))
    visitor.panel = "answers"


def items_to_rate(visitor: Visitor, room: rooms.Room) -> list[str]:
    films = movielens()
    return visitor.items_to_rate or room.items or [films.items[i] for i in to_rate(films)]


@action
def type_items(visitor: Visitor, typed: str) -> None:
    items = list(dict.fromkeys(filter(None, map(clean_name, typed.splitlines()))))
    if len(items) > MOST_ITEMS or any(len(item) > 100 for item in items):
        raise RefusalError(f"Use at most {MOST_ITEMS} lines, of 100 characters each.")
    visitor.items_to_rate = items


@action
def start_rating(visitor: Visitor) -> None:
    room = _room(visitor)
    if visitor.faults:
        raise RefusalError("Mend the list first.")
    rooms.turn_to(room, "rating", items_to_rate(visitor, room))


@action
def use_class(visitor: Visitor) -> None:
    room = _room(visitor)
    if (ratings := tastes.class_ratings(room)) is None:
        raise RefusalError("Nobody has rated anything yet.")
    rooms.turn_to(room, "rated")
    use_ratings(visitor, ratings, "This class")
    visitor.panel, visitor.notice = "", f"The lessons now use this class: {ratings.summary}."


@action
def end_room(visitor: Visitor) -> None:
    rooms.end(_room(visitor))
    visitor.storage.remove(KEY)
    visitor.panel = ""

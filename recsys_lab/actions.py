"""What the browser can ask for. An action raises ValueError to refuse, and then nothing changes."""

import json
from collections.abc import Callable
from typing import Any

import msgspec

from recsys_core.numbers import shown
from recsys_core.typed import read_number

from .files.cells import clean_name, is_blank
from .lesson import ALL_SHOWN, DEFAULT, FIELD_TYPES, SELECTIONS, Lesson, Story, defaults
from .table import Table
from .visitor import Fault, Visitor

Action = Callable[..., None]
ACTIONS: dict[str, Action] = {}

# What a user types in and would hate to lose. Undo brings these back.
_WORK = (
    "table",
    "lists",
    "neighbours",
    "with_u5",
    "trial",
    "single",
    "stories",
    "my_ratings",
    "sales",
)
# Choosing one of these asks a new question, so a projector hides the answer again.
_QUESTIONS = {"cell", "pair", "between", "data", "example", "stage", "topic", "problem", "question"}
_QUESTIONS |= {"tab", "use_lists", "use_neighbours", "projector", "newcomer", "question_set"}


class Event(msgspec.Struct):
    do: str
    args: list[Any] = []
    value: Any = None


def action(function: Action) -> Action:
    ACTIONS[function.__name__] = function
    return function


def control_key(do: str, *args: Any) -> str:
    return f"{do} {json.dumps(args)}"


def perform(visitor: Visitor, event: Event) -> None:
    key = control_key(event.do, *event.args)
    if event.do not in ("wait", "progress"):
        visitor.notice = ""
    try:
        ACTIONS[event.do](visitor, *event.args, *([] if event.value is None else [event.value]))
        visitor.faults.pop(key, None)
    except (KeyError, IndexError, TypeError, msgspec.ValidationError):
        visitor.notice = "That no longer fits what is on screen, so nothing was changed."
    except ValueError as error:
        if isinstance(event.value, str):
            visitor.faults[key] = Fault(event.value[:1000], str(error))
        else:
            visitor.notice = str(error)


def update(visitor: Visitor, **changes: Any) -> None:
    old = visitor.lesson
    new = old.changed(**changes)
    moved = {name for name in changes if getattr(old, name) != getattr(new, name)}
    if moved & _QUESTIONS and "shown" not in changes:
        new = new.changed(shown=0)
    visitor.move_to(new)
    if moved & {*_WORK, "data"}:
        visitor.history.append({name: getattr(old, name) for name in moved})


@action
def wait(visitor: Visitor) -> None:
    """Ask again, to see whether a job has finished."""


@action
def apply(visitor: Visitor, changes: dict[str, Any]) -> None:
    update(visitor, **changes)
    if changes.keys() & {*_WORK, "data", "measure", "rate"}:
        visitor.faults.clear()
    visitor.searches.clear()


@action
def choose(visitor: Visitor, name: str, value: Any) -> None:
    update(visitor, **{name: json.loads(value) if isinstance(value, str) else value})


@action
def choose_changes(visitor: Visitor, label: str, value: str) -> None:
    apply(visitor, json.loads(value))


@action
def type_text(visitor: Visitor, name: str, typed: str) -> None:
    update(visitor, **{name: clean_name(typed)[:200]})


@action
def type_number(visitor: Visitor, name: str, typed: str) -> None:
    kind = msgspec.inspect.type_info(FIELD_TYPES[name])
    kinds: tuple[Any, ...] = kind.types if isinstance(kind, msgspec.inspect.UnionType) else (kind,)
    if len(kinds) > 1 and typed.strip().lower() in ("", "all", "auto"):
        return update(visitor, **{name: None})
    value, whole = read_number(typed).value, isinstance(kinds[0], msgspec.inspect.IntType)
    if not kinds[0].ge <= value <= kinds[0].le or (whole and value % 1):
        limits = f"from {shown(kinds[0].ge)} to {kinds[0].le:,.0f}"
        raise ValueError(f"Use a {'whole ' * whole}number {limits}.")
    return update(visitor, **{name: int(value) if whole else value})


@action
def type_sales(visitor: Visitor, typed: str) -> None:
    sales = [read_number(word.rstrip(",;")).value for word in typed.split()]
    if not 0 < len(sales) <= 100 or not all(0 <= count <= 1e9 for count in sales):
        raise ValueError("Type 1 to 100 numbers, each 0 or more, with spaces between them.")
    if any("," in word.rstrip(",") for word in typed.split()):
        raise ValueError("Put a space between the numbers, and no commas inside them.")
    update(visitor, sales=sorted(sales, reverse=True))


@action
def search(visitor: Visitor, box: str, typed: str) -> None:
    visitor.searches = {box: typed[:100]}


@action
def show_panel(visitor: Visitor, name: str) -> None:
    visitor.panel = "" if visitor.panel == name else name


@action
def download(visitor: Visitor, name: str) -> None:
    visitor.download = name


@action
def reveal(visitor: Visitor, by: int, total: int) -> None:
    count = max(min(visitor.lesson.shown, total) + by, 0)
    # Once all is shown it stays so, even if a "what if" edit adds a step.
    update(visitor, shown=ALL_SHOWN if count >= total else count)


@action
def undo(visitor: Visitor) -> None:
    if visitor.faults:
        visitor.faults.clear()
    elif visitor.history:
        visitor.move_to(visitor.lesson.changed(**visitor.history.pop()))
        visitor.open(visitor.token)


def _table(lesson: Lesson, name: str) -> Table:
    table = getattr(lesson, name) if name in _WORK else None
    if not isinstance(table, Table):
        raise KeyError(name)
    return table


@action
def rate(visitor: Visitor, name: str, row: int, column: int, typed: str) -> None:
    value = None if is_blank(typed) else _rating(typed)
    if name == "neighbours" and value is not None:
        low, high = (visitor.lesson.table.low, visitor.lesson.table.high) if column else (-1, 1)
        if not low <= value <= high:
            what = "rating" if column else "similarity"
            raise ValueError(f"A {what} runs from {shown(low)} to {shown(high)}.")
    update(visitor, **{name: _table(visitor.lesson, name).rated(row, column, value)})


def _rating(typed: str) -> float:
    try:
        return read_number(typed).value
    except ValueError:
        raise ValueError(
            f"“{typed[:30]}” is not a number. Clear the cell for “not rated”."
        ) from None


@action
def rename(visitor: Visitor, name: str, axis: int, place: int, typed: str) -> None:
    update(visitor, **{name: _table(visitor.lesson, name).renamed(axis, place, typed)})


@action
def extend(visitor: Visitor, name: str, axis: int, stem: str) -> None:
    update(visitor, **{name: _table(visitor.lesson, name).extended(axis, stem)})


@action
def shorten(visitor: Visitor, name: str, axis: int, place: int) -> None:
    lesson = visitor.lesson
    changes: dict[str, Any] = {name: _table(lesson, name).shortened(axis, place)}

    def shifted(places: tuple[int, int] | None, axes: tuple[int, int]) -> list[int] | None:
        """The same users and items, now that one line has gone."""
        if places is None or (place, axis) in zip(places, axes, strict=True):
            return None
        return [p - (a == axis and p > place) for p, a in zip(places, axes, strict=True)]

    if name == "table":
        side = int(lesson.between == "items")
        changes |= defaults(*SELECTIONS) | {
            "cell": shifted(lesson.cell, (0, 1)),
            "pair": shifted(lesson.pair, (side, side)),
            "held": list(filter(None, (shifted(cell, (0, 1)) for cell in lesson.held))),
            "peek": lesson.peek,
        }
    update(visitor, **changes)
    visitor.faults.clear()


@action
def set_scale(visitor: Visitor, end: str, typed: str) -> None:
    ends = {"low": visitor.lesson.table.low, "high": visitor.lesson.table.high}
    table = msgspec.structs.replace(visitor.lesson.table, **ends | {end: read_number(typed).value})
    update(visitor, table=table)


@action
def edit_story(visitor: Visitor, place: int, part: str, typed: str) -> None:
    stories = [msgspec.structs.asdict(story) for story in visitor.lesson.stories]
    stories[place][part] = json.loads(typed) if part == "rating" else clean_name(typed)
    try:
        msgspec.convert(stories[place], Story)
    except msgspec.ValidationError:
        raise ValueError("That is too long: 300 characters for a story, 30 for a label.") from None
    update(visitor, stories=stories)


@action
def add_story(visitor: Visitor) -> None:
    update(visitor, stories=[*visitor.lesson.stories, Story()])


@action
def remove_story(visitor: Visitor, place: int) -> None:
    stories = visitor.lesson.stories
    update(visitor, stories=stories[:place] + stories[place + 1 :], story=DEFAULT.story)
    visitor.faults.clear()


@action
def rate_item(visitor: Visitor, item: int, rating: float | None) -> None:
    rated = dict(visitor.lesson.my_ratings) | {item: rating}
    if len(rated) > 100:
        raise ValueError("A hundred ratings is the most that this page takes.")
    kept = [pair for pair in rated.items() if pair[1] is not None]
    update(visitor, my_ratings=kept, suggestion=None)
    visitor.searches.clear()


@action
def pick_word(visitor: Visitor, word: str, story: int) -> None:
    stage = visitor.lesson.stage
    update(visitor, word=word, story=story, stage="profile" if stage == "match" else stage)

"""The actions that edit a matrix, a story or the newcomer's ratings."""

import json
from contextlib import suppress
from math import ceil, floor
from typing import Any

import msgspec

from recsys_core import RefusalError
from recsys_core.practice.typed import read_number
from recsys_core.ratings import Scale
from recsys_core.sparse.inputs import article_first
from recsys_core.working.numbers import shown

from ..files.cells import clean_name, is_blank
from ..state.examples import EXAMPLES, LECTURE, LECTURE_CELLS
from ..state.settings import DEFAULT, SELECTIONS, RatedStory, defaults
from ..state.visitor import Visitor
from .dispatch import action, edit, rework


@action
def rate(visitor: Visitor, name: str, row: int, column: int, typed: str) -> None:
    value = None if is_blank(typed) else _rating(typed)
    if name == "neighbours" and value is not None:
        low, high = visitor.settings.source.table.scale if column else (-1, 1)
        if not low <= value <= high:
            what = "rating" if column else "similarity"
            raise RefusalError(f"A {what} runs from {shown(low)} to {shown(high)}.")
    edit(visitor, **{name: visitor.settings[name].rated(row, column, value)})


def _rating(typed: str) -> float:
    try:
        return read_number(typed).value
    except RefusalError:
        reason = f"“{typed[:30]}” is not a number. Clear the cell for “not rated”."
        raise RefusalError(reason) from None


@action
def rename(visitor: Visitor, name: str, axis: int, place: int, typed: str) -> None:
    edit(visitor, **{name: visitor.settings[name].renamed(axis, place, typed)})


@action
def extend(visitor: Visitor, name: str, axis: int, stem: str) -> None:
    edit(visitor, **{name: visitor.settings[name].extended(axis, stem)})


@action
def shorten(visitor: Visitor, name: str, axis: int, place: int) -> None:
    settings = visitor.settings
    changes: dict[str, Any] = {name: settings[name].shortened(axis, place)}

    def shifted(places: tuple[int, int] | None, axes: tuple[int, int]) -> list[int] | None:
        """The same users and items, now that one line has gone."""
        if places is None or (place, axis) in zip(places, axes, strict=True):
            return None
        return [p - (a == axis and p > place) for p, a in zip(places, axes, strict=True)]

    if name == "table":
        cell, side = settings.prediction.cell, int(settings.similarity.between == "items")
        if cell is None and settings.source.table == LECTURE:
            cell = LECTURE_CELLS["items" if visitor.page == "item-based" else "users"]
        held = (shifted(one, (0, 1)) for one in settings.factorization.held_out)
        changes |= defaults(*SELECTIONS) | {"see_known": settings.prediction.see_known}
        changes |= {"cell": shifted(cell, (0, 1)), "held_out": list(filter(None, held))}
        changes["pair"] = shifted(settings.similarity.pair, (side, side))
    rework(visitor, **changes)
    visitor.faults.clear()


@action
def set_scale(visitor: Visitor, end: str, typed: str) -> None:
    low, high = visitor.settings.source.table.scale
    value = read_number(typed).value
    widen(visitor, *((value, high) if end == "low" else (low, value)))


def wider_scale(visitor: Visitor) -> Scale | None:
    """The scale that would hold the ratings that were refused for being off this one."""
    table, wanted = visitor.settings.source.table, []
    for fault in visitor.faults.values():
        if (fault.do, fault.args[:1]) == ("rate", ["table"]):
            with suppress(RefusalError):
                wanted.append(_rating(fault.typed))
    scale = floor(min([table.low, *wanted])), ceil(max([table.high, *wanted]))
    return scale if wanted and max(map(abs, scale)) <= 1000 else None


@action
def widen(visitor: Visitor, low: float, high: float) -> None:
    edit(visitor, table=msgspec.structs.replace(visitor.settings.source.table, low=low, high=high))


def original(visitor: Visitor, name: str) -> Any:
    """What Reset goes back to."""
    if name != "table":
        return DEFAULT[name]
    example = EXAMPLES.get(visitor.settings.source.example)
    return example.table if example else visitor.pasted_table or visitor.settings.source.table


@action
def reset(visitor: Visitor, name: str) -> None:
    rework(visitor, clicks=0, **{name: original(visitor, name)})
    visitor.faults.clear()


@action
def type_sales(visitor: Visitor, typed: str) -> None:
    sales = [read_number(word.rstrip(",;")).value for word in typed.split()]
    if not 0 < len(sales) <= 100 or not all(0 <= count <= 1e9 for count in sales):
        raise RefusalError("Type 1 to 100 numbers, each 0 or more, with spaces between them.")
    if any("," in word.rstrip(",") for word in typed.split()):
        raise RefusalError("Put a space between the numbers, and no commas inside them.")
    edit(visitor, sales=sorted(sales, reverse=True))


@action
def edit_story(visitor: Visitor, place: int, part: str, typed: str) -> None:
    stories = [msgspec.structs.asdict(story) for story in visitor.settings.content.stories]
    stories[place][part] = json.loads(typed) if part == "rating" else clean_name(typed)
    try:
        msgspec.convert(stories[place], RatedStory)
    except msgspec.ValidationError:
        reason = "That is too long: 300 characters for a story, 30 for a label."
        raise RefusalError(reason) from None
    edit(visitor, stories=stories)


@action
def add_story(visitor: Visitor) -> None:
    edit(visitor, stories=[*visitor.settings.content.stories, RatedStory()])


@action
def remove_story(visitor: Visitor, place: int) -> None:
    stories = visitor.settings.content.stories
    rework(visitor, stories=stories[:place] + stories[place + 1 :], story=DEFAULT.content.story)
    visitor.faults.clear()


@action
def rate_item(visitor: Visitor, item: str, rating: float | None) -> None:
    stars = visitor.settings.cold_start.stars  # an older link may spell this item another way
    rated = {item if article_first(name) == item else name: n for name, n in stars} | {item: rating}
    if len(rated) > 100:
        raise RefusalError("A hundred ratings is the most that this page takes.")
    kept = [pair for pair in rated.items() if pair[1] is not None]
    edit(visitor, stars=kept, suggestion=None)
    visitor.searches.clear()

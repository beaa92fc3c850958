"""From a table whose columns have their roles to ratings, if those make sense."""

import unicodedata
from dataclasses import replace
from typing import Any

import numpy as np

from recsys_core import Ratings, RefusalError
from recsys_core.sparse.arrays import Floats, Ints
from recsys_core.working.numbers import counted

from .cells import clean_name, distinct, without_question
from .choices import Answers, Choices, Reading, UnsettledError
from .grid import Grid
from .layout import COUNTS, Layout
from .values import numbers_in, settled_kind, usual_scale

MOST_RATINGS = 2_000_000
TOO_MANY = "The file has more than the limit of 2 million (2,000,000) ratings."


def ratings_in(layout: Layout, choices: Choices, reading: Reading) -> Ratings:
    body = _whole_rows(layout, choices, reading)
    rated = layout.having("rating" if layout.long else "keep")
    places = np.array([column.place for column in rated], np.intp)
    counts = all(c.called(COUNTS) or (c.called("weight") and not c.small) for c in rated)
    if layout.long and counts and choices.implicit is None:
        choices = choices._replace(implicit=True)
    values: Floats
    if layout.long and not rated:  # each row is a click
        rows, values = np.arange(len(body.codes)), np.ones(len(body.codes))
    else:
        rows, columns = np.nonzero(body.codes[:, places])
        values = numbers_in(body, rows, places[columns], choices, reading)
    if not 0 < (given := int((~np.isnan(values)).sum())) <= MOST_RATINGS:
        raise RefusalError(TOO_MANY if given else "The table has no ratings in it.")

    named = [_labels(body, c.place) for role in ("user", "item") for c in layout.having(role)]
    if layout.long:
        sides = [(names, name_of[rows]) for names, name_of in named]
        reading.cautions += filter(None, (_look_alikes(names) for names, _ in named))
    else:
        labels, label_of = named[0] if named else ([""], np.zeros(len(body.codes), np.intp))
        names = [labels[at] or f"U{row + 1}" for row, at in enumerate(label_of.tolist())]
        _doubt(choices, "the same names on row after row", 1 < len(names) // 2 >= len({*names}))
        if len({*names}) < len(names):
            reading.cautions.append("Rows with the same name are kept apart, and numbered.")
        first = int(layout.roles[0] != "keep" and not layout.columns[0].empty)
        headings = [c.heading or f"M{c.place - first + 1}" for c in rated]
        sides = [(distinct(names), rows), (distinct(without_question(headings)), columns)]
    turned = choices.swap != (not layout.long and "item" in layout.roles)
    (users, user_of), (items, item_of) = sides[::-1] if turned else sides
    _doubt(choices, "only one user", len(users) == 1)
    _doubt(choices, "only one item", len(items) == 1)
    _doubt(choices, "a new user and item on every line", 5 < given == len(users) == len(items))

    implicit = settled_kind(values, given == len(users) * len(items), choices, reading)
    if implicit:  # a second line of plays adds to the first
        _, cell_of = np.unique(user_of * len(items) + item_of, return_inverse=True)
        values = np.bincount(cell_of, np.nan_to_num(values)).astype(float)[cell_of]
    if implicit or choices.zero_is_unrated:
        values = np.where(values == 0, np.nan, values)
    r = Ratings.from_indices(users, items, user_of, item_of, values, choices.scale)
    if not len(r):
        raise RefusalError("The table has no ratings in it.")
    if r.duplicates and not implicit:
        _doubt(choices, "most ratings replaced by later ones", r.duplicates > len(r))
        reading.cautions.append(f"{counted(r.duplicates, 'duplicate')}: the last rating counts.")
    scale = r.stated_scale or ((0.0, r.scale[1]) if implicit else usual_scale(*r.scale))
    return replace(r, stated_scale=scale, implicit=implicit)


def _doubt(choices: Choices, oddity: str, found: bool) -> None:
    if found and not choices.anyway:
        raise UnsettledError(
            f"Read this way, the table has {oddity}. Are the user, item and rating columns right?",
            {"Yes, they are": {"anyway": True}},
        )


def _whole_rows(layout: Layout, choices: Choices, reading: Reading) -> Grid:
    body = layout.body
    faults: dict[str, Any] = {
        f"has more than {layout.width} cells": body.codes[:, layout.width :].any(axis=1)
    }
    for role in ("user", "item", "rating") if layout.long else ():
        for column in layout.having(role):
            missing = body.codes[:, column.place] == 0
            # An empty rating is "not rated", unless the line stops before it.
            faults[f"has no {role}"] = missing & (role != "rating" or body.widths <= column.place)
    broken = np.logical_or.reduce(list(faults.values()))
    if not broken.any():
        return body
    first, lines = broken.argmax(), counted(int(broken.sum()), "broken line")
    fault = next(fault for fault, rows in faults.items() if rows[first])
    if not choices.skip_broken:
        answers: Answers = {f"Skip {lines}": {"skip_broken": True}}
        if broken.all() and (extra := [c.name for c in layout.columns[layout.width :]]):
            answers = {"Skip the extra cells": {"skip": [*choices.skip, *extra]}}
        raise UnsettledError(f"Line {body.lines[first]} {fault}. The file has {lines}.", answers)
    reading.cautions.append(f"{lines} skipped, starting with line {body.lines[first]}.")
    return body.rows(~broken)


def _labels(body: Grid, place: int) -> tuple[list[str], Ints]:
    """A column's different names in order of appearance, and which of them each row has."""
    codes, firsts, code_of = np.unique(body.codes[:, place], return_index=True, return_inverse=True)
    numbers, number_of = dict[str, int](), np.zeros(len(codes), np.intp)
    for at in np.argsort(firsts).tolist():
        number_of[at] = numbers.setdefault(clean_name(body.spellings[codes[at]]), len(numbers))
    return list(numbers), number_of[code_of]


def _look_alikes(names: list[str]) -> str:
    """Ids are kept as typed, since "aB" and "Ab" can be two customers. But say so."""
    seen: dict[str, str] = {}
    for name in names:
        twin = seen.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        if twin != name:
            return f'"{twin}" and "{name}" are kept apart. If they are one, spell them alike.'
    return ""

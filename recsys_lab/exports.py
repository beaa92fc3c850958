"""CSV that is safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable, Sequence
from io import StringIO
from math import isnan
from typing import Any

import numpy as np

from recsys_core import Ratings
from recsys_core.working.steps import Step

from .state.table import fits

Line = Sequence[str | float | None]


def spreadsheet_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def csv_text(lines: Iterable[Line]) -> str:
    def cell(value: str | float | None) -> str:
        if isinstance(value, str):
            return spreadsheet_text(value)
        return "" if value is None or isnan(value) else f"{value:.12g}"

    text = StringIO("\ufeff")  # the mark that tells Excel it is UTF-8
    text.seek(1)
    csv.writer(text).writerows(map(cell, line) for line in lines)
    return text.getvalue()


def ratings_csv(r: Ratings) -> str:
    """A small table as the matrix it is on screen, and a large one as one line for each rating."""
    if fits(len(r.users), len(r.items)):
        block = r.block(np.arange(len(r.users)), np.arange(len(r.items))).tolist()
        return csv_text(grid_lines("user", r.users, r.items, block))
    rows = r.by_user
    triples = zip(rows.row_of.tolist(), rows.column_of.tolist(), rows.values.tolist(), strict=True)
    lines = ((r.users[user], r.items[item], value) for user, item, value in triples)
    return csv_text(line for part in ([("user", "item", "rating")], lines) for line in part)


def grid_lines(
    corner: str, rows: Sequence[str], columns: Sequence[str], cells: Iterable[Iterable[Any]]
) -> list[Line]:
    return [[corner, *columns], *([n, *row] for n, row in zip(rows, cells, strict=True))]


def step_lines(steps: Sequence[Step]) -> list[Line]:
    lines: list[Line] = [(s.name, s.formula, s.substitution, s.value) for s in steps]
    return [("step", "formula", "numbers put in", "result"), *lines]

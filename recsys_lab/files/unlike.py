"""The rows and columns of a matrix that are unlike the rest, such as averages, years and legends.

They are told by their numbers and not by their names, so the language does not matter.
"""

import re
from collections.abc import Sequence
from itertools import groupby
from statistics import median_low
from typing import TypeVar

import numpy as np

from recsys_core.sparse.arrays import Floats

from . import Choices, UnsettledError
from .cells import listed
from .columns import NAMES, Column, number_in

T = TypeVar("T")
_FINE = re.compile(r"(?![-+]?\d*([.,][05]?0*)?\s*$).*\d")  # more than whole stars or halves


def _edges(lines: Sequence[T]) -> list[T]:
    """Where such things are put. Further in, a large table has oddities by chance."""
    return [*lines[:30], *lines[30:][-10:]]


def _numbers(lines: list[Column]) -> Floats:
    """The opening of each. Words, and codes such as 99, are blank."""
    table = np.array([[*map(number_in, c.cells[:30])] for c in lines], float, ndmin=2)
    return np.where(np.isin(table, (98, 99, 999)), np.nan, table)


def _written_unlike(lines: list[Column], least_top: float) -> set[Column]:
    """Those on a larger scale than most, in finer steps, with labels, or the mean of the rest."""
    scores = [c for c in lines if c.numeric]
    top = max(median_low([c.top for c in scores] or [0]), least_top)
    odd, scores = {c for c in scores if min(c.numbers) > top}, _edges(scores)
    # The last quarter is left out, as the other side's averages may be there.
    openings = [{*c.cells[: len(c.cells) * 3 // 4 + 1][:30]} - c.words for c in scores]
    fine = [len([*filter(_FINE.match, cells)]) for cells in openings]
    if 0 < 3 * np.count_nonzero(fine) <= len(fine):
        table = np.ma.masked_invalid(_numbers(scores))
        gaps = abs(table - table.mean(axis=0)).max(axis=1)  # a mean is also the mean of all
        for c, cells, count, gap in zip(scores, openings, fine, gaps, strict=True):
            if 3 * count >= max(len(cells), 6) or (count and gap <= 0.05):
                odd.add(c)
    return odd


def unlike_columns(columns: list[Column]) -> set[Column]:
    """Also those outside a form's grid, those that hardly change, and a count of the others."""
    scores, odd = [c for c in columns if c.numeric], _written_unlike(columns, 10)
    if 2 * len(grid := {c for c in scores if c.heading.endswith("]")}) > len(scores):
        odd |= {*scores} - grid
    if any(len(c.numbers) > 3 for c in scores):  # among likes or clicks, steady ones are usual
        table = _numbers(_edges(scores))
        given = np.isfinite(table).sum(axis=0)
        for c, own in zip(_edges(scores), table, strict=True):
            runs, counts = len([*groupby(own)]), 0 in (np.ptp(own - given), np.ptp(own + given))
            if runs <= min(len(own) / 4 - 1, 3) or (runs > 4 and counts):
                odd.add(c)
    return odd


def check_rows(columns: list[Column], choices: Choices, last_total: float) -> None:
    """Also asks about rows with only words that no other has, and those below the last total."""
    kept, rows = _edges([c for c in columns if c.role == "keep"]), []
    for at in _edges(range(len(kept[0].cells) if kept else 0)):
        cells = np.array([c.cells[at] for c in kept], object)
        name = "".join(c.cells[at] for c in columns if c.role in NAMES) or "A row with no name"
        rows.append(Column(kept[0].lines.to_numpy()[[at] * len(kept)], 0, cells, name))
    scores = [row for row in rows if row.numbers]
    odd = _written_unlike(rows, 20) | {row for row in scores[-5:] if row.lines[0] > last_total}
    if 2 * len(scores) > len(rows):
        answers = {word for row in scores for word in row.words}
        odd |= {row for row in rows if row.words and not row.words & answers}
    if asked := [row for row in rows if row in odd and row.lines[0] not in choices.keep_lines]:
        question, no, yes = wording(asked, "rows")
        lines = [int(row.lines[0]) for row in asked]
        skip, keep = [*choices.skip_lines, *lines], [*choices.keep_lines, lines[0]]
        raise UnsettledError(question, skip_lines={no: skip}, keep_lines={yes: keep})


def wording(odd: list[Column], side: str) -> tuple[str, str, str]:
    """The question about them, the answer that skips them all, and one that keeps the first."""
    first, *others = odd
    line = first.lines[first.cells.astype(bool).argmax()]
    cells = ", ".join(filter(None, first.cells[first.lines == line][:6]))[:40]
    found = f'"{first.name[:60]}" is unlike the other {side}: line {line} has "{cells}".'
    if not others:
        return f"{found} Does it hold ratings?", "No, skip it", "Yes, keep it"
    question = f"{found} Also unlike: {listed([c.name for c in others])}. Do they hold ratings?"
    return question, "No, skip them all", f'Keep "{first.name[:40]}"'

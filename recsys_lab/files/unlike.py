"""The rows and columns of a matrix that are unlike the rest, such as averages, years and legends.

Most are told by their numbers and not by their names, so the language does not matter.
"""

import re
from collections.abc import Sequence
from itertools import groupby
from statistics import median_low, mode
from typing import TypeVar

import numpy as np

from recsys_core.sparse.arrays import Floats

from . import Choices, UnsettledError
from .cells import listed
from .columns import NAMES, Column, number_in

T = TypeVar("T")
_FINE = re.compile(r"(?![-+]?\d*([.,][05]?0*)?([eE].\d+)?\s*$).*\d")  # not whole stars or halves


def _edges(lines: Sequence[T]) -> list[T]:
    """Where such things are put. Further in, a large table has oddities by chance."""
    return [*lines[:30], *lines[30:][-10:]]


def _numbers(lines: list[Column]) -> Floats:
    """The opening of each. Words, and codes such as 99, are blank."""
    table = np.array([[*map(number_in, c.cells[:30])] for c in lines], float, ndmin=2)
    return np.where(np.isin(table, (98, 99, 999)), np.nan, table)


def _runs(numbers: Floats) -> int:
    return len([*groupby(numbers)])


def _larger(scores: list[Column], least_top: float) -> set[Column]:
    """Those beyond the scale of most."""
    top = max(median_low([c.top for c in scores] or [0]), least_top)
    larger = {c for c in scores if min(c.numbers) > top}
    of_five = [c for c in scores if 0 <= min(c.numbers) <= max(c.numbers) <= 5]
    if 4 * len(of_five) >= 3 * len(scores) and sum(c.filled for c in of_five) >= 20:
        larger |= {c for c in scores if sum(n > 5 for n in c.numbers) >= max(len(c.numbers) / 3, 2)}
    return larger


def _finer(scores: list[Column]) -> set[Column]:
    """Those with decimals or labels that the rest do not have."""
    # The last quarter is left out, as the other side's averages may be there.
    openings = [{*c.cells[: len(c.cells) * 3 // 4 + 1][:30]} - c.words for c in scores]
    fine = [len([*filter(_FINE.match, cells)]) for cells in openings]
    if not 0 < 3 * np.count_nonzero(fine) <= len(fine):
        return set()
    table = np.ma.masked_invalid(_numbers(scores))
    gaps = abs(table - table.mean(axis=0)).max(axis=1)  # a mean is also the mean of all
    each = zip(scores, openings, fine, gaps, strict=True)
    return {c for c, cells, n, gap in each if 3 * n >= max(len(cells), 6) or (n and gap <= 0.05)}


def _other_questions(scores: list[Column]) -> set[Column]:
    """Outside a form's grid, or worded unlike most. A short question alone may be a title."""
    starts = {c: c.heading.split()[:2] if c.heading.endswith("?") else [] for c in scores}
    styles = {c: "]" if c.heading.endswith("]") else " ".join(starts[c]) for c in scores}
    usual = mode([*styles.values()] or [""])
    others = {c for c in scores if styles[c] != usual}
    asking = {c for c in others if usual or re.search("you|this|.{31}", c.heading)}
    return asking if 2 * len(others) < len(scores) else set()


def unlike_columns(columns: list[Column]) -> set[Column]:
    """Also those that hardly change, and a count of the others."""
    scores = [c for c in columns if c.numeric]
    outer = _edges(scores)
    odd = _larger(scores, 10) | _finer(outer) | _other_questions(scores)
    if any(len(c.numbers) > 3 for c in scores):  # among likes or clicks, steady ones are usual
        table = _numbers(outer)
        users = slice(max(table.shape[1] - 2, 8))  # the last rows may be totals
        given = np.isfinite(table[:, users]).sum(axis=0)
        for c, own in zip(outer, table, strict=True):
            steady = _runs(own) <= min(len(own) / 4 - 1, 3) and min(c.numbers) < 2  # not all 5s
            counts = 0 in (np.ptp(own[users] - given), np.ptp(own[users] + given))
            if steady or (counts and _runs(own[users]) > 4):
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
    odd = _larger(scores, 20) | _finer(scores)
    odd |= {row for row in scores[-5:] if row.lines[0] > last_total}
    if 2 * len(scores) > len(rows):
        answers = {word for row in scores for word in row.words}
        worded = {row for row in rows if row.words and not row.words & answers}
        odd |= {row for row in worded if len(row.words) > 1 or not row.full}  # not all "Not seen"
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

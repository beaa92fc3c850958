"""The rows and columns of a matrix that are unlike the rest, such as averages, years and legends.

Most are told by their numbers and not by their names, so the language does not matter.
"""

import re
from collections.abc import Sequence
from itertools import groupby
from statistics import median_low, mode
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from recsys_core.sparse.arrays import Floats, Mask

from . import Choices, UnsettledError
from .cells import MISSING_CODES, listed
from .columns import NAMES, Column, number_in

T = TypeVar("T")
_FINE = re.compile(r"(?![-+]?\d*([.,][05]?0*)?([eE].\d+)?\s*$).*\d")  # not whole stars or halves


def _edges(lines: Sequence[T]) -> list[T]:
    """Where such things are put. Further in, a large table has oddities by chance."""
    return [*lines[:30], *lines[30:][-10:]]


def _numbers(lines: list[Column]) -> Floats:
    """The opening of each. Words, and codes such as 99, are blank."""
    table = np.array([[*map(number_in, c.cells[:30])] for c in lines], float, ndmin=2)
    return np.where(np.isin(table, MISSING_CODES), np.nan, table)


def _runs(numbers: Floats) -> int:
    return len([*groupby(numbers)])


def _larger(scores: list[Column], least_top: float) -> dict[Column, str]:
    top = max(median_low([c.top for c in scores] or [0]), least_top)
    larger = {c for c in scores if min(c.numbers) > top}
    of_five = [c for c in scores if 0 <= min(c.numbers) <= max(c.numbers) <= 5]
    if 4 * len(of_five) >= 3 * len(scores) and sum(c.filled for c in of_five) >= 20:
        larger |= {c for c in scores if sum(n > 5 for n in c.numbers) >= max(len(c.numbers) / 3, 2)}
    return dict.fromkeys(larger, "has larger numbers than the others")


def _finer(scores: list[Column]) -> dict[Column, str]:
    # The last quarter is left out, as the other side's averages may be there.
    openings = [{*c.cells[: len(c.cells) * 3 // 4 + 1][:30]} - c.words for c in scores]
    fine = [len([*filter(_FINE.match, cells)]) for cells in openings]
    if not 0 < 3 * np.count_nonzero(fine) <= len(fine):
        return {}
    table = np.ma.masked_invalid(_numbers(scores))
    gaps = abs(table - table.mean(axis=0)).max(axis=1)  # a mean is also the mean of all
    each = zip(scores, openings, fine, gaps, strict=True)
    finer = [c for c, cells, n, gap in each if 3 * n >= max(len(cells), 6) or (n and gap <= 0.05)]
    return dict.fromkeys(finer, "has decimals or labels, as an average or a key would")


def _other_questions(scores: list[Column]) -> dict[Column, str]:
    """Outside a form's grid, or worded unlike most. A short question alone may be a title."""
    starts = {c: c.heading.split()[:2] if c.heading.endswith("?") else [] for c in scores}
    styles = {c: "]" if c.heading.endswith("]") else " ".join(starts[c]) for c in scores}
    usual = mode([*styles.values()] or [""])
    others = {c for c in scores if styles[c] != usual}
    asking = {c for c in others if usual or re.search("you|this|.{31}", c.heading)}
    return {c: "is not headed as the items are" for c in asking if 2 * len(others) < len(scores)}


def _steady_or_counting(scores: list[Column]) -> dict[Column, str]:
    if all(len(c.numbers) <= 3 for c in scores):  # among likes or clicks, steady ones are usual
        return {}
    table, odd = _numbers(scores), {}
    users = slice(max(table.shape[1] - 2, 8))  # the last rows may be totals
    given = np.isfinite(table[:, users]).sum(axis=0)
    for c, own in zip(scores, table, strict=True):
        counts = 0 in (np.ptp(own[users] - given), np.ptp(own[users] + given))
        if _runs(own) <= min(len(own) / 4 - 1, 3) and min(c.numbers) < 2:  # not all 5s
            odd[c] = "hardly changes from row to row"
        elif counts and _runs(own[users]) > 4:
            odd[c] = "looks like a count of the other columns"
    return odd


def unlike_columns(columns: list[Column], names: int) -> dict[Column, str]:
    """Each with its reason. `names` is the place of the column of names."""
    scores = [c for c in columns if c.numeric]
    before = [c for c in scores if c.place < names]
    odd = {c: "stands before the names" for c in before if 3 * len(before) <= len(scores)}
    odd |= _other_questions(scores) | _steady_or_counting(outer := _edges(scores))
    return odd | _finer(outer) | _larger(scores, 10)


def check_rows(columns: list[Column], choices: Choices, totals: list[int]) -> None:
    kept, rows = _edges([c for c in columns if c.role == "keep"]), []
    for at in _edges(range(len(kept[0].cells) if kept else 0)):
        cells = np.array([c.cells[at] for c in kept], object)
        name = "".join(c.cells[at] for c in columns if c.role in NAMES)
        rows.append(Column(kept[0].lines.to_numpy()[[at] * len(kept)], 0, cells, name))
    scores, last = [row for row in rows if row.numbers], max(totals, default=0)
    after = [row for row in scores[-5:] if row.lines[0] > last > columns[0].lines[:2].max()]
    odd = dict.fromkeys(after, "comes after a total")
    odd |= _finer(scores) | _larger(scores, 20)
    if 2 * len(scores) > len(rows):
        answers = {word for row in scores for word in row.words}
        worded = [row for row in rows if row.words and not row.words & answers]
        wordy = [row for row in worded if len(row.words) > 1 or not row.full]  # not all "Not seen"
        odd |= dict.fromkeys(wordy, "has words where the others have ratings")
    _ask_about_lines({int(r.lines[0]): (r.heading, odd[r]) for r in rows if r in odd}, choices)


def check_empty_rows(names: pd.Series, empty: Mask, choices: Choices) -> None:
    """A name with no ratings is a new user, unless some are placed or worded as notes are."""
    steps, lengths = np.diff(names.index, prepend=names.index[0]), names.str.len().to_numpy()
    apart = steps > np.median([*steps[1:], 1])  # after an empty line
    apart[0] = empty.sum() > 1 and lengths[0] > lengths[~empty].max()  # the first of some headings
    noted = empty & (apart | (lengths > 1.5 * lengths[~empty].max(initial=13)))
    if noted.any():  # the likeliest users come first, as they can be kept one by one
        few = empty.sum() <= 10  # more are a roster of people who did not answer
        asked = pd.concat([names[empty & ~noted & few], names[noted]])
        _ask_about_lines({n: (name, "has no ratings") for n, name in asked.items()}, choices)


def _ask_about_lines(odd: dict[Any, tuple[str, str]], choices: Choices) -> None:
    kept = {*choices.keep_lines}
    if lines := [line for line in odd if line not in kept]:
        names = {n: f'"{odd[n][0][:40]}" (line {n})' if odd[n][0] else f"Line {n}" for n in lines}
        reason = odd[lines[0]][1]
        question, skip, keep = wording(names, reason, choices.skip_lines, choices.keep_lines)
        raise UnsettledError(question, *lines, skip_lines=skip, keep_lines=keep)


def wording(
    odd: dict[T, str], reason: str, skipped: Sequence[T], kept: Sequence[T]
) -> tuple[str, dict[str, list[T]], dict[str, list[T]]]:
    """The question about some rows or columns, the answer that skips them, and those that keep."""
    (first, *_), (name, *others) = odd, odd.values()
    skip, keep = [*skipped, *odd], [*kept, *odd]
    if not others:
        question = f"{name} {reason}. Does it belong in the matrix?"
        return question, {"No, skip it": skip}, {"Yes, keep it": keep}
    question = f"{name} {reason}. Also odd: {listed(others, 60)}. Do they belong in the matrix?"
    keeps = {"Yes, keep them all": keep, f"Keep {name}": [*kept, first]}
    return question, {"No, skip them all": skip}, keeps

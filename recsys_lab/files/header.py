"""Where a table starts, and whether its first line holds names."""

import re
from math import inf

import numpy as np
import pandas as pd

from recsys_core import RefusalError

from . import Choices, Reading, UnsettledError
from .cells import TOTAL, clean_name, is_blank, listed, topic_of
from .columns import NAMES, Column, number_in, order_of

_FILLER = re.compile(r'# |```|\s*:?[-=]{3,}:?\s*$|\{"ImportId')
_TOTAL = re.compile(rf"(?i)({TOTAL}):?\s*$")


def _columns(table: pd.DataFrame, headings: list[str]) -> list[Column]:
    parts = zip(table.columns, table.to_numpy().T, headings, strict=True)
    return [Column(table.index, *part) for part in parts]


def _table_in(grid: pd.DataFrame, choices: Choices, reading: Reading) -> pd.DataFrame:
    """From its first line down, without remarks, totals and the lines that the user skips."""
    counts = (starts := grid.iloc[:, 0]).value_counts(sort=False)
    filler = starts.isin([*filter(_FILLER.match, counts.index)])
    sums = filter(_TOTAL.match, counts.index[counts == 1])  # "Sum" on many lines is a name
    reading.totals = [n for n in grid.index[starts.isin([*sums])] if n not in choices.keep_lines]
    shown = grid.iloc[np.flatnonzero(~filler)[: 200 if grid.shape[1] <= 100 else 20]]
    reading.opening = dict(zip(shown.index, shown.to_numpy().tolist(), strict=True))
    chosen, aside = grid.index.isin(choices.skip_lines), filler | grid.index.isin(reading.totals)
    if min((table := grid[~chosen & ~aside]).shape) < 2:
        raise RefusalError("There are no ratings here: a table needs two rows and two columns.")
    reading.top = choices.header if type(choices.header) is int else _top(table.iloc[:12, :200])
    if reading.top not in table.index:
        raise RefusalError(f"Line {reading.top} is not in the table, so it is no header.")
    unasked = grid[~chosen & (aside | (grid.index < reading.top))]
    if lines := [str(n) for n, row in unasked.iterrows() if any(row.iloc[1:])]:
        reading.cautions.append(f"Skipped as a title or a total: line {listed(lines)}.")
    return table.loc[reading.top :]


def columns_in(grid: pd.DataFrame, choices: Choices, reading: Reading) -> list[Column]:
    below = (table := _table_in(grid, choices, reading))[1:]
    below = below[(below.to_numpy() != table[:1].to_numpy()).any(axis=1)]  # joined files repeat it
    headings = [*map(clean_name, table.iloc[0])]
    _check_order(below, headings)
    if len(below) and topic_of(below.iat[0, 0]) in NAMES and not any(below.iloc[0, 1:]):
        headings[0], below = below.iat[0, 0], below[1:]  # pandas can put the corner a line lower
    first, second, *_ = columns = _columns(below, headings)
    if not (_is_header(columns, reading) if choices.header is None else choices.header):
        return _columns(table, [""] * len(headings))
    reading.header, last = reading.top, columns[-1]
    short = all(headings[:-1]) and not last.heading and 3 * last.filled > second.filled
    row_names = first.order == 3 and last.full if first.numeric else first.topic not in NAMES
    if short and last.numeric and row_names:
        return _columns(below, ["", *headings[:-1]])  # R puts no heading over row names
    return columns


def _check_order(below: pd.DataFrame, headings: list[str]) -> None:
    """Skipping the header of a second section would put its ratings under the wrong items."""
    if not headings[0] or topic_of(headings[0]):
        names = {heading for heading in headings if number_in(heading) is None}
        for line, row in below[below.iloc[:, 0] == headings[0]][:50].iterrows():
            if len({*row[row != headings]} & names) > 1:
                fault = f"Line {line} has the headings again, in another order."
                raise RefusalError(f"{fault} Give all sections one order, and save the file again.")


def check_spaced(columns: list[Column], choices: Choices) -> None:
    """Where spaces part the cells, a blank or a heading of two words moves the rest along."""
    last = next((c for c in columns[::-1] if c.heading or 2 * c.filled > len(c.cells)), None)
    if not last or last.filled == len(last.cells) or choices.anyway:
        return
    line = last.lines[last.cells == ""][0]
    question = f"Line {line} has a blank, or a heading has a space in it. Type ? for each blank"
    question += " and put names of two words in quotes, or save the table as CSV."
    if not last.filled:  # it is a heading, so no answer would mend it
        raise RefusalError(question)
    raise UnsettledError(question, line, anyway={"The blanks are at the ends": True})


def _top(opening: pd.DataFrame) -> int:
    """Down to the first line with a rating, the one with most labels. A title has none."""
    labels: dict[int, int] = {}
    for line, row in zip(opening.index, opening.to_numpy(), strict=True):
        ratings = {cell for cell in row if (n := number_in(cell)) is not None and n <= 100}
        labels[line] = len({cell for cell in row[1:] if not is_blank(cell)} - ratings)
        if ratings and not row[0].endswith(":"):
            break
    top = max(labels, key=labels.__getitem__) if any(labels.values()) else max(labels)
    # Survey tools add a second line, which has a name of its own over each rating.
    over_ratings = opening.loc[top + 1 : line - 1, [cell in ratings for cell in row]]
    for second, names in over_ratings.iterrows():
        if 1 < len(names) == len({*names} - {""}) and None in map(number_in, names):
            ends = {n: [*filter(None, opening.loc[n])][-1][-30:] for n in (top, second)}
            lines = {f'Line {n}, which ends "{end}"': n for n, end in ends.items()}
            raise UnsettledError("Which line holds the headings?", header=lines)
    return top


def _is_header(columns: list[Column], reading: Reading) -> bool:
    """Whether the headings are unlike the cells below them. If only partly so, the user says."""
    names, *others = columns = [c for c in columns if c.heading or c.filled][:200] or columns
    if any(c.heading in c.words for c in columns):
        return False
    scores = [c for c in columns if c.numeric and (c.top < inf or not c.words)]
    heads = {c: number_in(c.heading) for c in scores if not is_blank(c.heading)}
    unlike = [n is None or n > max(c.top, *c.numbers) for c, n in heads.items()]
    corner, *labels = headings = [c.heading for c in columns]
    whole = names.unique and (names.filled == len(names.cells) or not names.numeric)
    labelled = whole and len({*labels} - {""}) == len(labels)
    short = whole and not headings[-1]  # R leaves the corner out
    order = max(order_of(headings[:-1] if short else headings), labelled * order_of(labels))
    if (
        2 * sum(unlike) > len(unlike)
        or names.topic in (*NAMES, "id", "extra")
        or any(c.topic == "user" and c.unique for c in others)
        or (not scores and any(c.topic in NAMES for c in others))
        or (not scores and sum(c.repeats and bool(c.heading) for c in others) > 2)  # word answers
        or (labelled and names.numeric and number_in(corner) is None)
        or (labelled and not corner and (names.order > 1 or names.holds_ids(others)))
        or (short and order and not names.numbers)
        or order == 3
    ):
        return True
    if any(unlike) or order > 1 or (short and order and names.order) or (labelled and not corner):
        question = f"Does line {reading.top} hold names or ratings?"
        raise UnsettledError(question, header={"Names": True, "Ratings": False})
    if order:
        reading.cautions.append(f"Line {reading.top} is read as ratings, but could be a header.")
    return False

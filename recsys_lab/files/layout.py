"""A table's header and each column's role: as chosen, or as is plain, or else a question."""

import re
from bisect import bisect
from collections import Counter
from itertools import groupby
from math import inf, perm
from statistics import median_low
from typing import Any

import pandas as pd

from recsys_core import RefusalError

from . import Choices, Reading, UnsettledError
from .cells import TOTAL, clean_name, distinct, is_blank, listed, rating_in, topic_of

_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}.*|\d{9,13}(\.0)?")
_FILLER = re.compile(r'# |```|\s*:?[-=]{3,}:?\s*$|\{"ImportId')
_TOTAL = re.compile(rf"(?i)({TOTAL}):?\s*$")
_LIKELIEST = re.compile(r"(?i).*id|(user|your)?[ _]?ratings?\b.*|overall")  # of several headings
_NAMES = ("user", "item")


def _number(cell: str) -> float | None:
    return None if cell[:1] == "0" and cell[1:2].isdigit() else rating_in(cell)  # 007 is a name


def _order(cells: list[str]) -> int:
    """0 unless they rise as ids do; 1 if ratings often would; 2 if seldom; 3 if hardly ever."""
    ids = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 20]
    rising = 1 < len(ids) == len(cells) and ids == sorted({*ids})
    return rising and bisect([5, 8], len(ids) + 3 * (ids[-1] < len(ids) + bool(ids[0]))) + 1


class Column:
    """Judged by its first few hundred different cells."""

    def __init__(self, lines: pd.Index, place: int, cells: Any, heading: str) -> None:
        self.lines, self.place, self.cells = lines, place, cells
        self.heading, self.topic = heading, topic_of(heading)
        self.name, self.role = heading or f"column {place + 1}", ""
        given = [*filter(None, cells.tolist())]
        different = [*dict.fromkeys(opening := given[:100_000])]
        self.sample = [cell.strip() for cell in different[:300] if not is_blank(cell)]
        read = {cell: _number(cell) for cell in self.sample}
        self.words = {cell for cell, number in read.items() if number is None}
        self.numbers = [number for number in read.values() if number is not None]
        self.numeric = bool(self.numbers) and len(self.words) <= len(self.numbers) + 2
        middle = median_low(self.numbers) if self.numeric else inf
        self.top = 10 if middle <= 10 else 100 if middle <= 100 else inf  # of the scale that fits
        self.filled, self.full = len(given), len(given) >= 0.8 * len(cells)
        self.repeats = len(different) <= 0.75 * len(opening)
        self.unique = self.full and not self.repeats
        self.order = _order(self.sample) if self.full and different == opening else 0

    def holds_ids(self, rest: list["Column"]) -> bool:
        """Whether it is on a larger scale than the rest, or rises too steadily for ratings."""
        size = max(self.numbers, default=inf) if self.order and self.filled > 3 else self.top
        return self.order == 3 or (self.unique and all(size > c.top for c in rest if c.numeric))


def _columns(table: pd.DataFrame, headings: list[str]) -> list[Column]:
    parts = zip(table.columns, table.to_numpy().T, headings, strict=True)
    return [Column(table.index, *part) for part in parts]


def columns_in(grid: pd.DataFrame, choices: Choices, reading: Reading) -> list[Column]:
    starts = grid.iloc[:, 0].value_counts(sort=False).items()  # "Sum" on many lines is a name
    fillers = [cell for cell, n in starts if _FILLER.match(cell) or (n == 1 and _TOTAL.match(cell))]
    table = grid[~grid.iloc[:, 0].isin(fillers)]
    reading.opening = dict(zip(table.index[:20], table[:20].to_numpy().tolist(), strict=True))
    if min(table.shape) < 2:
        raise RefusalError("The file has no ratings: a table needs two rows and two columns.")
    reading.top = choices.header if type(choices.header) is int else _top(table.iloc[:12, :200])
    if reading.top not in table.index:
        raise RefusalError(f"Line {reading.top} is not in the table, so it is no header.")
    table, below = table.loc[reading.top :], table.loc[reading.top + 1 :]
    if lines := [str(n) for n, row in grid.drop(table.index).iterrows() if any(row.iloc[1:])]:
        reading.cautions.append(f"Skipped as a title or a total: line {listed(lines)}.")
    below = below[(below.to_numpy() != table[:1].to_numpy()).any(axis=1)]  # joined files repeat it
    headings = [*map(clean_name, table.iloc[0])]
    first, second, *_ = columns = _columns(below, headings)
    if not (_is_header(columns, reading) if choices.header is None else choices.header):
        return _columns(table, [""] * len(headings))
    reading.header, last = reading.top, columns[-1]
    short = all(headings[:-1]) and not last.heading and first.topic not in _NAMES
    if short and last.numeric and not first.numeric and 3 * last.filled > second.filled:
        return _columns(below, ["", *headings[:-1]])  # R puts no heading over row names
    return columns


def _top(opening: pd.DataFrame) -> int:
    """Down to the first line with a rating, the one with most labels. A title has none."""
    labels: dict[int, int] = {}
    for line, row in zip(opening.index, opening.to_numpy(), strict=True):
        ratings = {cell for cell in row if (n := _number(cell)) is not None and n <= 100}
        labels[line] = len({cell for cell in row[1:] if not is_blank(cell)} - ratings)
        if ratings and not row[0].endswith(":"):
            break
    return max(labels, key=labels.__getitem__) if any(labels.values()) else max(labels)


def _is_header(columns: list[Column], reading: Reading) -> bool:
    """Whether the headings are unlike the cells below them. If only partly so, the user says."""
    names, *others = columns = [c for c in columns if c.heading or c.filled][:200] or columns
    if any(c.heading in c.words for c in columns):
        return False
    scores = [c for c in columns if c.numeric and (c.top < inf or not c.words)]
    tops = [(_number(c.heading), max(c.top, *c.numbers)) for c in scores if not is_blank(c.heading)]
    unlike = [number is None or number > top for number, top in tops]
    corner, *labels = headings = [c.heading for c in columns]
    whole = names.unique and (names.filled == len(names.cells) or not names.numeric)
    labelled = whole and len({*labels} - {""}) == len(labels)
    short = whole and not headings[-1]  # R leaves the corner out
    order = max(_order(headings[:-1] if short else headings), labelled * _order(labels))
    if (
        2 * sum(unlike) > len(unlike)
        or names.topic in (*_NAMES, "id", "extra")
        or any(c.topic == "user" and c.unique for c in others)
        or (labelled and names.numeric and _number(corner) is None)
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


def assign_roles(columns: list[Column], choices: Choices) -> None:
    names = dict(zip(distinct([c.name for c in columns]), columns, strict=True))
    for name, c in names.items():
        ids = c.sample and (c.topic in _NAMES or (c.place < 2 and c.sample[0].isdigit()))
        dates = not ids and all(map(_DATE.fullmatch, c.sample))
        c.name, c.role = name, "skip" if dates or c.topic == "extra" else ""
    by_name = {f"column {c.place + 1}": c for c in columns} | names
    for role in ("skip", "keep", "user", "item", "rating"):
        for name in map(clean_name, map(str, pd.Series(getattr(choices, role), dtype=object))):
            if name not in by_name:
                raise RefusalError(f"There is no column {name!r}. There are: {listed([*names])}.")
            by_name[name].role = role
    live = [c for c in columns if c.role != "skip"]
    aside = {c for c in live if c.order > 1 and len(live) > 3}
    aside |= {c for c in live[1:] if c.topic in ("id", "about")}
    keys = [c for c in live if c.role or c.topic in _NAMES or c not in aside]
    long = choices.layout == "long" or choices.rating or (choices.user and choices.item)
    if long or (not choices.layout and not choices.keep and _is_long(keys, columns[-1])):
        _assign_long(keys)
    else:
        _assign_wide(live, choices)


def _is_long(columns: list[Column], last: Column) -> bool:
    """Whether each row is one rating: by two signs of three, or else by the first two columns."""
    topics = {c.topic for c in columns}
    one_score = sum(c.top == 10 and c.topic not in _NAMES for c in columns) < 2
    if one_score + (topics >= {*_NAMES}) + bool(topics & {"rating", "counts"}) >= 2:
        return True
    if len(columns) < 2 or not (columns[0].full and columns[1].full):
        return False
    first, second, scores = columns[0], columns[1], [c for c in columns[2:] if c.numeric]
    if not second.numeric:
        return len(scores) == 1 or (first.repeats and (second.repeats or not second.heading))
    # All numbers. In a long table no user and item meet twice.
    users, items = first.cells[:200].tolist(), second.cells[:200].tolist()
    n, pairs = len(users), len({*zip(users, items, strict=True)})
    if pairs < 0.95 * n or not scores or any(number % 1 for number in second.numbers):
        return False
    are_ids = max(second.numbers) > scores[0].top >= max(scores[0].numbers)
    if are_ids and (first.repeats or (second.top == inf and not second.heading)):
        return True
    if scores[1:] or any(map(is_blank, users + items)):
        return False
    possible = len({*users}) * len({*items})
    crowded = pairs == n and perm(possible, n) / possible**n < 0.005  # the chance in a matrix
    in_turn = n > 3 and any(_order([id for id, _ in groupby(ids)]) > 1 for ids in (users, items))
    gaps = any(map(is_blank, scores[0].cells[:200]))
    dated = last.role == "skip" and last.full
    hinted = not last.heading and (dated or scores[0].top > second.top)
    if first.repeats and (crowded or in_turn or hinted or (first.top > second.top and not gaps)):
        return True
    if gaps or (first.unique or n < 12 if second.heading else first.top > 10 and first.unique):
        return False
    question = "Is each line a user, an item and a rating? Or is it a row of a matrix?"
    raise UnsettledError(question, layout={"One rating": "long", "A row of a matrix": "wide"})


def _assign_long(columns: list[Column]) -> None:
    for role in ("user", "item", "rating"):
        free = [c for c in columns if not c.role]
        fit = [c for c in columns if c.role == role]
        fit = fit or [c for c in free if c.topic.replace("counts", "rating") == role]
        fit = [c for c in fit if _LIKELIEST.fullmatch(c.heading)] or fit
        fit = fit or [c for c in free if c.topic not in (*_NAMES, "rating", "counts")]
        small = [c for c in fit if c.top == 10]
        if role == "rating" and not (small and small[0].name == "column 3"):
            fit = small or [c for c in fit if c.numeric] or fit
            if len(fit) > 1:
                question = "Which column holds the ratings?"
                raise UnsettledError(question, rating={c.name: c.name for c in fit[:8]})
        if fit:
            fit[0].role = role
        elif role != "rating":  # with no ratings, each row is a click
            raise RefusalError(f"No column is left for the {role}s.")


def _assign_wide(columns: list[Column], choices: Choices) -> None:
    free = [c for c in columns if not c.role]
    spread, most = Counter(word for c in free for word in c.words), sum(c.numeric for c in free)
    answers = {word for word in spread if spread[word] > max(most, 1)}  # such as "Good"
    named = any(c.role in _NAMES for c in columns)
    if not named and free and (names := _likely_names(free, answers)):
        names[0].role, named = "item" if names[0].topic == "item" else "user", True
    last = max((c.place for c in columns if c.heading), default=inf)
    free = [c for c in free if not c.role and c.place <= last and c.topic != "user"]
    scores = [c for c in free if c.numeric]
    top = median_low([c.top for c in scores] or [10])
    in_grid = 2 * sum(c.heading.endswith("]") for c in scores) > len(scores)
    for c in free:
        numbering = c.order > 1 and c is columns[0]
        apart = numbering or (in_grid and not c.heading.endswith("]"))
        if c.topic in ("id", "about") or (numbering and named and not c.heading):
            c.role = "skip" if c.order or c.top > 10 else ""
        elif (min(c.numbers) <= top and not apart) if c.numeric else c.words & answers:
            c.role = "keep"
    for c in free:
        if not c.role and (c.numbers or (scores and len(c.words) < 3 and not c.full)):
            at = c.cells.astype(bool).argmax()
            raise UnsettledError(
                f'"{c.name[:60]}" is unlike the other columns: line {c.lines[at]} has '
                f'"{c.cells[at][:40]}". Does the column hold ratings?',
                skip={"No, skip it": [*choices.skip, c.name]},
                keep={"Yes, keep it": [*choices.keep, c.name]},
                user={} if named else {"It holds the users": c.name},
            )


def _likely_names(columns: list[Column], answers: set[str]) -> list[Column]:
    """The columns that could say whose row it is, the likeliest first."""
    first, *rest = columns
    titled = [c for c in columns if c.topic == "user" or (c is first and c.topic == "item")]
    worded = [c for c in columns if not c.numeric and (c is first or c.unique)]
    worded = [c for c in worded if 2 * len(c.words & answers) <= len(c.words)]
    cornered = first.topic == "id" or (not first.heading and any(c.heading for c in rest))
    counted = [first] if cornered or first.holds_ids(rest) else []
    return sorted(titled, key=lambda c: (not c.unique, c.numeric)) + worded + counted

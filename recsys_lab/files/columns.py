"""What a column looks like."""

from math import inf
from statistics import median_low
from typing import Any

from .cells import is_blank, rating_in, topic_of

NAMES = ("user", "item")
AS_LONG = {"Each line is one rating": "long"}  # an answer, where a matrix makes little sense


def number_in(cell: str) -> float | None:
    return None if cell[:1] == "0" and cell[1:2].isdigit() else rating_in(cell)  # 007 is a name


def order_of(cells: list[str]) -> int:
    """0 unless they rise as ids do; 1 if ratings often would; 2 if seldom; 3 if hardly ever."""
    ids = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 20]
    if len(ids) < max(len(cells), 2) or ids != sorted({*ids}):
        return 0
    if ids[-1] < len(ids) + bool(ids[0]):  # they count up from 0 or 1
        return 2 if len(ids) < 5 else 3
    return 1 if len(ids) < 5 else 2 if len(ids) < 8 else 3


class Column:
    """Judged by its first few hundred different cells."""

    def __init__(self, lines: Any, place: int, cells: Any, heading: str) -> None:
        self.lines, self.place, self.cells = lines, place, cells
        self.heading, self.topic = heading, topic_of(heading)
        self.name, self.role = heading or f"column {place + 1}", ""
        given = [*filter(None, cells.tolist())]
        different = [*dict.fromkeys(opening := given[:100_000])]
        self.sample = [cell.strip() for cell in different[:300] if not is_blank(cell)]
        read = {cell: number_in(cell) for cell in self.sample}
        self.words = {cell for cell, number in read.items() if number is None}
        self.numbers = [number for number in read.values() if number is not None]
        self.numeric = bool(self.numbers) and len(self.words) <= len(self.numbers) + 2
        middle = median_low(self.numbers) if self.numeric else inf
        self.top = 10 if middle <= 10 else 100 if middle <= 100 else inf  # of the scale that fits
        self.filled, self.full = len(given), len(given) >= 0.8 * len(cells)
        self.repeats = len(different) <= 0.75 * len(opening)
        self.unique = self.full and not self.repeats
        self.like_ratings = self.top == 10 and (len(self.numbers) < self.filled or not self.full)
        self.order = order_of(self.sample) if self.full and different == opening else 0

    def holds_ids(self, rest: list["Column"]) -> bool:
        """Whether it is on a larger scale than the rest, or rises too steadily for ratings."""
        size = max(self.numbers, default=inf) if self.order and self.filled > 3 else self.top
        return self.order == 3 or (self.unique and all(size > c.top for c in rest if c.numeric))

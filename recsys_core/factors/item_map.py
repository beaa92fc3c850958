"""A factorization's items as places on a map, on which those that point the same way are alike."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..factorization import Factorization, factorize
from ..ratings import Ratings
from ..sparse.arrays import Floats, Ints, Mask, best_first
from ..working.expression import Cell, Expr, Given, Quantity, Sum, sqrt
from ..working.steps import Worked
from .newcomer import fit_newcomer

FACTORS, WELL_KNOWN = 12, 400
REG, BIAS_REG, STEPS = 13, 4, 24  # λ is for ratings with a standard deviation of 1


class Window(NamedTuple):
    """The part of the map that is in view."""

    left: float
    right: float
    bottom: float
    top: float

    def holds(self, points: Floats) -> Mask:
        low, high = (self.left, self.bottom), (self.right, self.top)
        return np.asarray(np.all((low <= points) & (points <= high), axis=-1))

    def zoomed(self, times: float, on: Floats | None = None) -> "Window":
        """Closer by this many times, with the point `on` in the middle if one is given."""
        ends = np.reshape(self, (2, 2))
        middle, half = ends.mean(axis=1) if on is None else on, np.ptp(ends, axis=1) / 2 / times
        return Window(*np.array([middle - half, middle + half]).T.ravel().round(5).tolist())

    def closer_than(self, other: "Window") -> float:
        return (other.right - other.left) / (self.right - self.left)

    def spread_over(self, points: Floats, across: int, up: int, most: int) -> Ints:
        """The first point in each square of a grid that holds no more than `most`, in order."""
        inside = np.flatnonzero(self.holds(points))
        size = (self.right - self.left) / across, (self.top - self.bottom) / up
        squares = (points[inside] - (self.left, self.bottom)) // size
        _, first, counts = np.unique(
            squares @ (1, across + 1), return_index=True, return_counts=True
        )
        return inside[np.sort(first[counts <= most])]


def window_round(points: Floats) -> Window:
    ends = np.array([points.min(axis=0), points.max(axis=0)]).T
    return Window(*(ends + np.array([-0.01, 0.01])).ravel().tolist()).zoomed(0.9)


class ItemMap:
    """Turning all the factors together changes no dot product, so the model cannot tell.

    They are turned so that the first tells the `known` items apart best, and the second next.
    """

    def __init__(self, model: Factorization, most: int = WELL_KNOWN) -> None:
        rows = model.ratings.by_item
        self.model = model
        self.known = rows.most_rated_first[: min(most, np.count_nonzero(rows.counts))]
        x = model.X[self.known]
        # By direction alone, or a few sequels that lie far out would take a factor for themselves.
        x = x / np.maximum(np.linalg.norm(x, axis=1, keepdims=True), 1e-100)
        x -= x.mean(axis=0)
        turn = np.linalg.eigh(x.T @ x)[1][:, ::-1]
        # Either end of a factor could be the positive one. Let the most rated item decide.
        self.turn = turn * np.where(model.X[self.known[0]] @ turn < 0, -1, 1)
        self.places = self._turned(model.X)  # items × factors

    def _turned(self, factors: Floats) -> Floats:
        """To two decimals, so that the working can be checked by hand."""
        return np.asarray((factors @ self.turn).round(2) + 0.0)

    def ends(self, factor: int, n: int) -> tuple[Ints, Ints]:
        """The known items that are lowest on a factor, and those that are highest."""
        values = self.places[self.known, factor]
        return self.known[best_first(-values, n)], self.known[best_first(values, n)]

    def landmark(self) -> int:
        """Of the ten best-known items, the one farthest out on the first two factors."""
        first = self.known[:10]
        return int(first[np.linalg.norm(self.places[first, :2], axis=1).argmax()])

    def nearest(self, item: int, n: int) -> dict[int, float]:
        """The known items with the highest cosines with this one."""
        others = self.known[self.known != item]
        lengths = np.linalg.norm(self.places[others], axis=1) * np.linalg.norm(self.places[item])
        cosines = self.places[others] @ self.places[item] / np.where(lengths, lengths, np.nan)
        return {int(others[at]): float(cosines[at]) for at in best_first(cosines, n)}

    def likeness(self, a: int, b: int) -> Worked:
        def length(vector: Expr, letter: str, item: int) -> Quantity:
            name = f"Length of {self.model.ratings.by_item.name(item)}"
            return sqrt(Sum(vector**2, "k")).named(rf"\|{letter}\|", name, "How far out it lies.")

        x, y = _vector("a", self.places[a], 0), _vector("b", self.places[b], 1)
        cosine = _dot(x, y, r"a \cdot b") / (length(x, "a", a) * length(y, "b", b))
        meaning = "Divide by the lengths, so that only the directions count. 1 is the same way."
        return Worked(cosine.named(r"\cos", "Cosine", meaning), reason="One of them has length 0.")

    def taste(self, stars: Mapping[int, float]) -> Floats:
        """The θ of a newcomer who gave these ratings."""
        items, ratings = np.array([*stars], np.intp), np.array([*stars.values()], float)
        return self._turned(fit_newcomer(self.model, items, ratings)["theta"])

    def appeal(self, taste: Floats, item: int) -> Worked:
        """What the factors add to a user's prediction for an item."""
        theta, x = _vector(r"\theta", taste, 0), _vector("x", self.places[item], 1)
        return Worked(_dot(theta, x, r"\theta \cdot x"))

    def suited_to(self, stars: Mapping[int, float], n: int) -> dict[int, float]:
        """The unrated known items with the most appeal."""
        others = np.setdiff1d(self.known, [*stars])
        appeal = self.places[others] @ self.taste(stars)
        return {int(others[at]): float(appeal[at]) for at in best_first(appeal, n)}


def _vector(letter: str, numbers: Floats, row: int) -> Given:
    return Given(f"{letter}_k", numbers, lambda k: [Cell("vectors", row, k)])


def _dot(x: Expr, y: Expr, symbol: str) -> Quantity:
    return Sum(x * y, "k").named(symbol, "Dot product", "Multiply factor by factor, and add.")


def item_map(r: Ratings) -> ItemMap:
    reg = REG * (float(r.by_user.values.std()) or 1) * min(len(r) / 100_000, 1) ** 0.25
    run = factorize(r, FACTORS, reg=reg, steps=STEPS, biases=True, method="als", bias_reg=BIAS_REG)
    return ItemMap(run)

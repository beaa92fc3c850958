"""A factorization run laid out for watching: every frame at once, and the cost as a landscape."""

from math import prod
from typing import NamedTuple

import numpy as np

from ..evaluation import rmse
from ..factorization import Descent, Factorization, Model
from ..sparse.arrays import Floats, Ints
from ..sparse.rows import Rows
from .expression import Quantity
from .sums import Groups, Index

Landscape = tuple[Floats, Floats, Floats]


class Parameter(NamedTuple):
    kind: str
    place: Index


class Frames:
    """The run at up to `most` of its steps, evenly spread, the first and the last included."""

    def __init__(self, run: Factorization, most: int) -> None:
        self.run = run
        self._last_landscape: dict[object, Landscape] = {}
        kept = sorted(run.kept)
        picks = np.unique(np.linspace(0, len(kept) - 1, min(most, len(kept))).round().astype(int))
        self.steps = [kept[pick] for pick in picks]
        # Each kind of parameter, with the frames along its last axis but one.
        self._stacks = {
            kind: np.stack([run.kept[step][kind] for step in self.steps], axis=-2)
            for kind in run.at()
        }

    def parameters(self, kind: str, rows: Ints) -> Floats:
        """Frames × factors × rows, or frames × rows for a bias."""
        return np.moveaxis(self._stacks[kind][..., rows], -2, 0)

    def path(self, parameter: Parameter) -> Floats:
        values: Floats = np.moveaxis(self._stacks[parameter.kind], -2, -1)[parameter.place]
        return values

    def predictions(self, users: Ints, items: Ints) -> Floats:
        """Frames × cells, before clipping."""
        # With the frames side by side as if they were more users and items, one pass does them all.
        together = {
            kind: one.reshape(*one.shape[:-2], prod(one.shape[-2:]))
            for kind, one in self._stacks.items()
        }
        r, frame = self.run.ratings, np.arange(len(self.steps))[:, np.newaxis]
        cells = (frame * len(r.users) + users).ravel(), (frame * len(r.items) + items).ravel()
        return Model(self.run.setup, together, *cells).prediction.value.reshape(len(frame), -1)

    def errors(self, users: Ints, items: Ints, true: Floats) -> Floats:
        return self.predictions(users, items) - true

    def rmse(self, ratings: Rows, most: int = 5_000) -> Quantity:
        """The RMSE at each frame, on these ratings or an even sample of them."""
        sample = ratings.keeping(slice(None, None, -(-len(ratings.values) // most)))
        guesses, frames = self.predictions(sample.row_of, sample.column_of), len(self.steps)
        by_frame = Groups(np.repeat(np.arange(frames), len(sample.values)), frames, "i,j")
        return rmse(guesses.ravel(), np.tile(sample.values, frames), by_frame)

    def landscape(self, across: Parameter, up: Parameter, n: int = 141) -> Landscape:
        """The cost on an n × n grid around the path of two parameters; the rest stay at their end.

        The cost is quadratic in any one parameter. So nine true costs fix the whole surface.
        """
        if known := self._last_landscape.get((across, up, n)):
            return known
        end = self.run.at()
        xs, ys = (_around(self.path(parameter), n) for parameter in (across, up))
        anchors = [0, n // 2, n - 1]

        def cost(x: float, y: float) -> float:
            moved = {kind: values.copy() for kind, values in end.items()}
            moved[across.kind][across.place], moved[up.kind][up.place] = x, y
            return float(Descent(self.run.setup, moved).cost.value)

        nine = np.array([[cost(x, y) for x in xs[anchors]] for y in ys[anchors]])
        powers = np.vander(np.linspace(-1, 1, n), 3)
        blend = powers @ np.linalg.inv(powers[anchors])
        surface = xs, ys, blend @ nine @ blend.T
        self._last_landscape = {(across, up, n): surface}
        return surface


def bounded(values: Floats) -> Floats:
    """The values of a run up to where it blows up, which is all that an axis can usefully hold."""
    sizes = np.abs(values).reshape(len(values), -1).max(axis=1)
    return values[: max(np.argmax(np.append(sizes > 30 + sizes[0], True)), 1)]


def _around(path: Floats, n: int) -> Floats:
    path = bounded(path)
    margin = max(0.35 * float(np.ptp(path)), 0.5)
    return np.linspace(path.min() - margin, path.max() + margin, n)

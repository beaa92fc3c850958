"""The record of a run: its costs, whether it failed, and its parameters at any step."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from math import ceil

import numpy as np

from ..sparse.arrays import Floats
from ..working.numbers import shown
from ..working.refusal import RefusalError
from .setup import Parameters, Setup

BLOWN_UP = 1e9  # times the starting cost
KEPT_NUMBERS = 1_000_000  # steps between the kept ones are worked out again when asked for
Moment = tuple[Parameters, list[float] | None]  # with cost, fit and penalty, if they come free


class Run:
    """A run. `cost[s]` is the cost after s steps; a step of ALS solves one side."""

    def __init__(self, setup: Setup, start: Parameters, steps: int) -> None:
        self.setup, self.ratings = setup, setup.ratings
        self.diverged_at: int | None = None
        self.kept: dict[int, Parameters] = {}
        stride = ceil((steps + 1) * sum(p.size for p in start.values()) / KEPT_NUMBERS)
        self._costs: list[list[float]] = []
        for step, (now, costs) in enumerate(islice(self._walk(start, 0), steps + 1)):
            if costs:  # ALS cannot diverge, so its costs wait until asked for
                if step and not costs[0] <= BLOWN_UP * self._costs[0][0]:  # NaN fails too
                    self.diverged_at = step
                    break
                self._costs.append(costs)
            self.last_step, last = step, now
            if step % stride == 0:
                self.kept[step] = last
        self.kept[self.last_step] = last
        self.X, self.Theta = last["x"].T, last["theta"].T  # items × factors, and users × factors

    def _walk(self, parameters: Parameters, first: int) -> Iterator[Moment]:
        """The model at step `first`, where it has these parameters, and at each later step."""
        raise NotImplementedError

    def _costs_of(self, parameters: Parameters) -> list[float]:
        raise NotImplementedError

    @cached_property
    def _curves(self) -> Floats:
        walk = islice(self._walk(self.kept[0], 0), self.last_step + 1)
        return np.array(self._costs or [self._costs_of(now) for now, _ in walk]).T

    cost = property(lambda self: self._curves[0])
    fit = property(lambda self: self._curves[1])
    penalty = property(lambda self: self._curves[2])

    def __repr__(self) -> str:
        return f"<Factorization: cost {shown(self.cost[-1])} after {self.last_step} steps>"

    @property
    def failed(self) -> bool:
        """Whether it blew up, or ended worse than it began. Such a run predicts nothing."""
        ended_worse = bool(self._costs) and self.cost[-1] > self.cost[0] * (1 + 1e-9)
        return self.diverged_at is not None or bool(ended_worse)

    @property
    def advice(self) -> str:
        """What went wrong with the run and what to change, if anything did."""
        if self.diverged_at is not None:
            return (
                f"The run diverged: the cost blew up at step {self.diverged_at}, so it stops just "
                "before. Make α smaller."
            )
        if self.failed:
            return "The cost rose, and ended above where it began. Make α smaller."
        if self._costs and np.any(np.diff(self.cost) > 1e-6 * self.cost[0]):
            return "The cost rose at some steps, so they overshot. A smaller α would be steadier."
        return ""

    def at(self, step: int | None = None) -> Parameters:
        """The parameters after this many steps; by default, the last."""
        step = self.last_step if step is None else step
        if not 0 <= step <= self.last_step:
            raise RefusalError(f"This run has steps 0 to {self.last_step}, not {step}.")
        if step in self.kept:
            return self.kept[step]
        nearest = max(kept for kept in self.kept if kept < step)
        return next(islice(self._walk(self.kept[nearest], nearest), step - nearest, None))[0]

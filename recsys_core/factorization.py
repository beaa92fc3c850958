"""Training a matrix factorization, and asking it questions afterwards."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, isfinite
from typing import Any

import numpy as np

from .prediction import clipped, within_scale
from .ratings import Ratings
from .similarities import check_count
from .sparse.arrays import Floats, Ints, Mask
from .sparse.batches import row_numbers
from .working.expression import Cell, Expr, Given, Quantity, Sum, Take, nodes_of
from .working.numbers import shown
from .working.refusal import RefusalError, refuses_unknown_options
from .working.steps import Worked
from .working.sums import Everything, FirstAxis, Groups

# "x" is factors × items and "theta" is factors × users. With biases, "b" has one number for each
# item and "c" one for each user.
Parameters = Mapping[str, Floats]
SYMBOLS = {"x": "x_k^{(i)}", "theta": r"\theta_k^{(j)}", "b": "b_i", "c": "c_j"}
OF_ITEMS = ("x", "b")

HALF = Given(r"\frac{1}{2}", 0.5)


@dataclass(frozen=True, eq=False)
class Problem:
    """What stays the same from step to step."""

    ratings: Ratings
    reg: float
    rate: float | None  # None gives each parameter a rate of its own
    biases: bool
    mean: float

    @cached_property
    def spread(self) -> float:
        """The typical size of what the factors must explain."""
        left = self.ratings.by_user.values - (self.mean if self.biases else 0)
        return float(np.sqrt(np.mean(left**2))) or 1.0

    @cached_property
    def groups(self) -> dict[str, Groups]:
        r, rows = self.ratings, self.ratings.by_user
        by_item = Groups(rows.column_of, len(r.items), "j:r(i,j)=1")
        by_user = Groups(rows.row_of, len(r.users), "i:r(i,j)=1", in_order=len(r) > 200)
        return {kind: by_item if kind in OF_ITEMS else by_user for kind in SYMBOLS}

    @cached_property
    def rates(self) -> dict[str, Given]:
        return {kind: Given(r"\alpha", self._rate(kind)) for kind in SYMBOLS}

    def _rate(self, kind: str) -> Any:
        if self.rate is not None:
            return self.rate
        # A gradient sums one term per rating. With one α for all, a user with 2,000 ratings
        # overshoots while a user with 20 barely moves. So divide by the number of terms.
        counts = np.maximum(self.groups[kind].sizes, 1)
        if kind in ("b", "c"):
            return 0.8 / (counts + self.reg)
        return (1.0 if self.biases else 0.4) / (counts * self.spread + self.reg)

    def parameter_name(self, kind: str, index: tuple[int, ...]) -> str:
        rows = self.ratings.by_item if kind in OF_ITEMS else self.ratings.by_user
        part = f"factor {index[0] + 1}" if len(index) == 2 else "the bias"
        return f"{part} of {rows.name(index[-1])}"


def _operand(kind: str, values: Floats) -> Given:
    def cells(*index: int) -> list[Cell]:
        return [Cell(kind, index[-1], index[0] if len(index) == 2 else 0)]

    return Given(SYMBOLS[kind], values, cells)


def predicted(problem: Problem, parameters: Parameters, users: Ints, items: Ints) -> Quantity:
    """θᵀx for each user and item in turn."""
    return _prediction(problem, _met(_operands(parameters), users, items), users, items)


def _operands(parameters: Parameters) -> dict[str, Given]:
    return {kind: _operand(kind, values) for kind, values in parameters.items()}


def _met(operands: Mapping[str, Given], users: Ints, items: Ints) -> dict[str, Expr]:
    """The parameters that meet in each cell."""
    return {
        kind: Take(given, items if kind in OF_ITEMS else users, keep=kind in ("x", "theta"))
        for kind, given in operands.items()
    }


def _prediction(problem: Problem, met: Mapping[str, Expr], users: Ints, items: Ints) -> Quantity:
    r = problem.ratings
    formula: Expr = Sum(met["theta"] * met["x"], FirstAxis(len(met["x"].args[0].value)))
    meaning = "Multiply the user's and the item's numbers, factor by factor, and add."
    if problem.biases:
        formula = Given(r"\mu", problem.mean) + met["b"] + met["c"] + formula
        meaning = "The mean rating, the item's bias, the user's bias, then the factors' products."
    return formula.named(
        r"\hat{y}_{ij}",
        lambda t: f"Prediction for {r.by_user.name(users[t])} on {r.by_item.name(items[t])}",
        meaning,
        "prediction",
    )


class Descent:
    """Everything that one step of gradient descent works out from its parameters."""

    def __init__(self, problem: Problem, parameters: Parameters) -> None:
        self.problem, self.parameters = problem, parameters
        r, rows = problem.ratings, problem.ratings.by_user
        users, items = rows.row_of, rows.column_of
        self.reg = Given(r"\lambda", problem.reg)
        self.operands = _operands(parameters)
        self.met = _met(self.operands, users, items)

        y = Given("y_{ij}", rows.values, lambda t: [rows.cell(users[t], items[t])])
        self.error = (_prediction(problem, self.met, users, items) - y).named(
            "e_{ij}",
            lambda t: f"Error for {rows.name(users[t])} on {r.by_item.name(items[t])}",
            "The prediction minus the true rating. Negative means too low.",
            "error",
        )
        self.fit = (HALF * Sum(self.error**2, Everything(users.shape, "r(i,j)=1"))).named(
            "F", "Fit", "Half the sum of the squared errors, over the known ratings only.", "fit"
        )
        first, *others = (
            Sum(p**2, Everything(p.value.shape, _ALL_OF[kind])) for kind, p in self.operands.items()
        )
        self.penalty = (self.reg / 2 * sum(others, first)).named(
            "P",
            "Penalty",
            "Large parameters cost extra. This guards against overfitting.",
            "penalty",
        )
        self.cost = (self.fit + self.penalty).named(
            "J", "Cost", "The number that gradient descent tries to make small.", "cost"
        )

    def gradient(self, kind: str) -> Quantity:
        problem = self.problem
        terms: Expr = self.error
        if kind == "x":
            terms = self.error * self.met["theta"]
        elif kind == "theta":
            terms = self.error * self.met["x"]
        return (Sum(terms, problem.groups[kind]) + self.reg * self.operands[kind]).named(
            "g",
            lambda *index: f"Gradient for {problem.parameter_name(kind, index)}",
            "The slope of the cost along this one parameter.",
            "gradient",
        )

    def update(self, kind: str) -> Quantity:
        problem = self.problem
        return (self.operands[kind] - problem.rates[kind] * self.gradient(kind)).named(
            r"\text{new }" + SYMBOLS[kind],
            lambda *index: f"New value of {problem.parameter_name(kind, index)}",
            "Take a small step downhill, against the slope.",
            "update",
        )

    @cached_property
    def _updates(self) -> dict[str, Quantity]:
        return {kind: self.update(kind) for kind in self.parameters}

    @cached_property
    def _nodes(self) -> list[Expr]:
        return nodes_of(self.cost, *self._updates.values())

    def advance(self) -> None:
        """Take one step. Every update uses the old values, and the formulas stay as they are."""
        self.parameters = {kind: update.value for kind, update in self._updates.items()}
        for kind, values in self.parameters.items():
            self.operands[kind].numbers = values
        for node in self._nodes:
            node.kept = None


_ALL_OF = {"x": "i,k", "theta": "j,k", "b": "i", "c": "j"}


REAL_DATA = 1_000  # from this many ratings on, the defaults suit real data and not a lecture table
BLOWN_UP = 1e9  # times the starting cost
NEWCOMER_REG = 1.0  # the training λ would flatten a user with only a few ratings
KEPT_NUMBERS = 1_000_000  # steps between the kept ones are worked out again when asked for


class Factorization:
    """A run of gradient descent. `cost[s]` is the cost after s steps."""

    def __init__(self, problem: Problem, start: Parameters, steps: int) -> None:
        self.problem = problem
        self.diverged_at: int | None = None
        self.kept: dict[int, Parameters] = {}
        stride = ceil((steps + 1) * sum(p.size for p in start.values()) / KEPT_NUMBERS)
        costs: list[tuple[float, float, float]] = []
        descent, last = Descent(problem, start), start
        for step in range(steps + 1):
            cost = float(descent.cost.value)
            if costs and not cost < BLOWN_UP * max(costs[0][0], 1):  # NaN fails this test too
                self.diverged_at = step
                break
            costs.append((cost, float(descent.fit.value), float(descent.penalty.value)))
            last = descent.parameters
            if step % stride == 0:
                self.kept[step] = last
            if step < steps:
                descent.advance()
        self.cost, self.fit, self.penalty = np.array(costs).T
        self.last_step = len(costs) - 1
        self.kept[self.last_step] = last

    def __repr__(self) -> str:
        return f"<Factorization: cost {shown(self.cost[-1])} after {self.last_step} steps>"

    @property
    def X(self) -> Floats:  # noqa: N802 - the lecture's name
        """Items × factors."""
        return self.at()["x"].T

    @property
    def Theta(self) -> Floats:  # noqa: N802 - the lecture's name
        """Users × factors."""
        return self.at()["theta"].T

    @property
    def advice(self) -> str:
        """What went wrong with the run and what to change, if anything did."""
        if self.diverged_at is not None:
            return (
                f"The run diverged: the cost blew up at step {self.diverged_at}, so it stops just "
                "before. Make α smaller."
            )
        if np.any(np.diff(self.cost) > 1e-6 * self.cost[0]):
            return "The cost rose at some steps, so they overshot. A smaller α would be steadier."
        return ""

    def at(self, step: int | None = None) -> Parameters:
        """The parameters after this many steps; by default, the last that were kept."""
        step = self.last_step if step is None else step
        if not 0 <= step <= self.last_step:
            raise RefusalError(f"This run has steps 0 to {self.last_step}, not {step}.")
        nearest = max(kept for kept in self.kept if kept <= step)
        if nearest == step:
            return self.kept[step]
        descent = Descent(self.problem, self.kept[nearest])
        for _ in range(nearest, step):
            descent.advance()
        return descent.parameters

    def descent(self, step: int | None = None) -> Descent:
        return Descent(self.problem, self.at(step))

    def predict(self, user: object, item: object) -> float:
        """The prediction, clipped to the scale. NaN after divergence."""
        return float(self.predict_many([user], [item])[0])

    def predict_many(self, users: Iterable[object], items: Iterable[object]) -> Floats:
        r = self.problem.ratings
        return self.predict_cells(row_numbers(r.by_user, users), row_numbers(r.by_item, items))

    def predict_cells(self, users: Ints, items: Ints) -> Floats:
        raw = predicted(self.problem, self.at(), users, items)
        # With biases, a user or an item without ratings falls back on the mean and the other bias.
        answers = (self.knows(users, items) | self.problem.biases) & (self.diverged_at is None)
        return np.where(answers, clipped(raw, self.problem.ratings.scale).value, np.nan)

    def knows(self, users: Ints, items: Ints) -> Mask:
        groups = self.problem.groups
        return (groups["theta"].sizes[users] > 0) & (groups["x"].sizes[items] > 0)

    def including(self, r: Ratings, user: int) -> tuple[Problem, Parameters]:
        """The model for `r`. A user who joined after training is fitted with the items held still.

        With X fixed the cost is ridge regression in that user's numbers, so it is solved outright.
        """
        problem, parameters = self.problem, dict(self.at())
        if user < len(problem.ratings.users):
            return problem, parameters
        rated, left = (
            r.by_user.column_of[r.by_user.span(user)],
            r.by_user.values[r.by_user.span(user)],
        )
        x = parameters["x"][:, rated]
        if problem.biases:
            x, left = (
                np.vstack([x, np.ones(len(rated))]),
                left - problem.mean - parameters["b"][rated],
            )
        fitted = np.linalg.lstsq(x @ x.T + NEWCOMER_REG * np.eye(len(x)), x @ left)[0]
        joined = len(r.users) - len(problem.ratings.users)
        for kind, own in (("theta", fitted[: len(parameters["x"])]), ("c", fitted[-1])):
            if kind in parameters:
                more = np.repeat(np.asarray(own)[..., np.newaxis], joined, axis=-1)
                parameters[kind] = np.concatenate([parameters[kind], more], axis=-1)
        return replace(problem, ratings=r), parameters

    def explain(self, user: object, item: object, step: int | None = None) -> Worked:
        """θᵀx for one cell, worked out."""
        r = self.problem.ratings
        users, items = row_numbers(r.by_user, [user]), row_numbers(r.by_item, [item])
        raw = predicted(self.problem, self.at(step), users, items)
        worked = Worked(within_scale(raw, (0,), r.scale), (0,))
        if step is None and self.diverged_at is not None:
            worked.value, worked.reason = np.nan, self.advice
        elif not self.knows(users, items)[0] and not self.problem.biases:
            unrated = user if not self.problem.groups["theta"].sizes[users[0]] else item
            worked.value = np.nan
            worked.reason = f"{unrated} has no ratings, so its factors have learnt nothing."
        return worked

    def _repr_markdown_(self) -> str:
        cost = Worked(self.descent().cost)
        working = "\n\n".join(step._repr_markdown_() for step in cost.steps[-3:])
        return f"After {self.last_step} steps. {self.advice}\n\n{working}"


@refuses_unknown_options
def factorize(
    r: Ratings,
    factors: int = 2,
    rate: float | None = None,
    reg: float | None = None,
    steps: int | None = None,
    seed: int = 0,
    biases: bool = False,
    start: tuple[Any, Any] | None = None,
) -> Factorization:
    """Fit θᵀx to the known ratings by full-batch gradient descent.

        J = ½ Σ (θᵀx − y)² + (λ/2) (Σ x² + Σ θ²)

    `rate` is α and `reg` is λ. Left out, they and `steps` suit the size of the data.
    `start` is (X, Theta): items × factors and users × factors.
    """
    real = len(r) >= REAL_DATA
    steps = (10 if real and biases else 300) if steps is None else steps
    reg = ((5.0 if biases else 2.0) if real else 0.1) if reg is None else reg
    check_count("factors", factors, 0 if biases else 1)
    check_count("steps", steps, 0)
    if not len(r):
        raise RefusalError("There are no ratings to learn from.")
    if not (isfinite(reg) and reg >= 0) or not (rate is None or (isfinite(rate) and rate > 0)):
        raise RefusalError(f"rate must be above 0 and reg 0 or more, not {rate} and {reg}.")

    problem = Problem(r, float(reg), rate, biases, float(r.by_user.values.mean()))
    parameters = _random_start(problem, factors, seed) if start is None else _given(r, start)
    if biases:
        parameters |= {"b": np.zeros(len(r.items)), "c": np.zeros(len(r.users))}
    return Factorization(problem, parameters, steps)


def steady_rate(r: Ratings) -> float:
    """A round α that suits a small table. More ratings in a row, or larger ones, need less."""
    busiest = max(r.by_user.counts.max(), r.by_item.counts.max(), 4)
    return float(f"{0.6 / (busiest * max(*map(abs, r.scale), 5)):.0e}")


def _random_start(problem: Problem, factors: int, seed: int) -> dict[str, Floats]:
    """Small random values, to two decimals so that the first step can be checked by hand."""
    random = np.random.RandomState(seed)  # its stream is frozen, so a link keeps its run
    size = 0.1 if len(problem.ratings) >= REAL_DATA else 0.3
    start = {}
    for kind in ("x", "theta"):
        counts = problem.groups[kind].sizes
        start[kind] = random.normal(0, size, (factors, len(counts))).round(2) * (counts > 0)
    return start


def _given(r: Ratings, start: tuple[Any, Any]) -> dict[str, Floats]:
    given = {kind: np.array(part, float) for kind, part in zip(("x", "theta"), start, strict=True)}
    factors = given["x"].shape[-1:]
    for kind, matrix in given.items():
        rows = len(r.items if kind in OF_ITEMS else r.users)
        if matrix.shape != (rows, *factors) or not np.all(np.abs(matrix) < 1e50):
            raise RefusalError(
                f"start must be (X, Theta): {len(r.items)} and {len(r.users)} rows of finite "
                "numbers, with one column for each factor."
            )
    return {kind: np.ascontiguousarray(matrix.T) for kind, matrix in given.items()}

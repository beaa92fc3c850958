"""The formulas of matrix factorization: prediction, cost, gradient and update."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .arrays import Floats, Ints
from .expression import Cell, Expr, Given, Quantity, Sum, Take, nodes_of
from .ratings import Ratings
from .sums import Everything, FirstAxis, Groups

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

"""Matrix factorization: a few numbers for each user and item, whose dot product is the rating."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

import numpy as np

from .factors.half_steps import equations_for, solve_side
from .factors.plan import planned
from .factors.run import Moment, Run
from .factors.setup import ANCHORS, OF_ITEMS, PARTNER, SUBSCRIPTS, SYMBOLS, Parameters, Setup
from .least_squares import LeastSquares
from .ratings import Ratings, Side
from .sparse.arrays import Floats, Ints, Mask
from .working.estimate import within_scale
from .working.expression import Cell, Expr, Given, Quantity, Sum, Take, nodes_of
from .working.refusal import refuses_unknown_options
from .working.steps import Worked, as_markdown
from .working.sums import FirstAxis, Groups


class Model:
    """Some parameters, and their `prediction` θᵀx for each of some users and items in turn."""

    def __init__(self, setup: Setup, parameters: Parameters, users: Ints, items: Ints) -> None:
        def operand(kind: str) -> Given:
            def cells(*index: int) -> list[Cell]:
                return [Cell(kind, index[-1], index[0] if len(index) == 2 else 0)]

            return Given(SYMBOLS[kind], parameters[kind], cells)

        self.setup, self.parameters = setup, parameters
        self.operands = {kind: operand(kind) for kind in parameters}
        self.met = met = {  # the parameters that meet in each cell
            kind: Take(given, items if kind in OF_ITEMS else users, keep=kind in PARTNER)
            for kind, given in self.operands.items()
        }
        formula: Expr = Sum(met["theta"] * met["x"], FirstAxis(len(parameters["x"])))
        meaning = "Multiply the user's and the item's numbers, factor by factor, and add."
        if setup.biases:
            offsets = Given(r"\mu", setup.mean) + met["b"] + met["c"]
            formula = offsets + formula if len(parameters["x"]) else offsets
            meaning = (
                "The mean rating, the item's bias, the user's bias, then the factors' products."
            )
        self.prediction = formula.named(
            r"\hat{y}_{ij}",
            lambda t: f"Prediction for {setup.ratings.cell_name(users[t], items[t])}",
            meaning,
            "prediction",
        )


class Descent(Model):
    """The model on the known ratings, and all that one step of gradient descent works out."""

    def __init__(self, setup: Setup, parameters: Parameters) -> None:
        r, rows = setup.ratings, setup.ratings.by_user
        users, items = rows.row_of, rows.column_of
        super().__init__(setup, parameters, users, items)
        self.by_item = Groups(items, len(r.items), "j:r(i,j)=1")
        self.by_user = Groups(users, len(r.users), "i:r(i,j)=1", in_order=len(r) > 200)

        y = Given("y_{ij}", rows.values, lambda t: [rows.cell(users[t], items[t])])
        meaning = "The prediction minus the true rating. Negative means too low."
        self.error = (self.prediction - y).named(
            "e_{ij}", lambda t: f"Error for {r.cell_name(users[t], items[t])}", meaning, "error"
        )
        meaning = "Half the sum of the squared errors, over the known ratings only."
        half = Given(r"\frac{1}{2}", 0.5)
        self.fit = (half * Sum(self.error**2, "r(i,j)=1")).named("F", "Fit", meaning, "fit")
        meaning = "Large parameters cost extra. This guards against overfitting."
        squares: dict[str, Expr] = {}  # added up for each λ
        self.pulled: dict[str, Expr] = dict(self.operands)  # what λ keeps small
        for kind, anchor in setup.anchors.items():
            self.pulled[kind] -= Given(ANCHORS[kind], anchor)
        for kind, p in self.pulled.items():
            same = "x" if kind in PARTNER or setup.bias_reg == setup.reg else "b"
            own = Sum(p**2, SUBSCRIPTS[kind])
            squares[same] = squares[same] + own if same in squares else own
        first, *others = (setup.reg_of(kind) / 2 * total for kind, total in squares.items())
        self.penalty = sum(others, first).named("P", "Penalty", meaning, "penalty")
        meaning = "The number that gradient descent tries to make small."
        self.cost = (self.fit + self.penalty).named("J", "Cost", meaning, "cost")

    @property
    def costs(self) -> list[float]:
        return [float(part.value) for part in (self.cost, self.fit, self.penalty)]

    def gradient(self, kind: str) -> Quantity:
        terms = self.error * self.met[PARTNER[kind]] if kind in PARTNER else self.error
        over, name = self.by_item if kind in OF_ITEMS else self.by_user, self.setup.parameter_name
        slope = Sum(terms, over) + self.setup.reg_of(kind) * self.pulled[kind]
        meaning = "The slope of the cost along this one parameter."
        return slope.named("g", lambda *at: f"Gradient for {name(kind, at)}", meaning, "gradient")

    def update(self, kind: str) -> Quantity:
        rate = Given(r"\alpha", self.setup.rate_of(kind, self.parameters))
        name = self.setup.parameter_name
        return (self.operands[kind] - rate * self.gradient(kind)).named(
            r"\text{new }" + SYMBOLS[kind],
            lambda *at: f"New value of {name(kind, at)}",
            "Take a small step downhill, against the slope.",
            "update",
        )

    def walk(self) -> Iterator["Descent"]:
        """Itself now, and after each step. Every update uses the old values."""
        updates = {kind: self.update(kind) for kind in self.parameters}
        nodes = nodes_of(self.cost, *updates.values())
        while True:
            yield self
            self.parameters = {kind: update.value for kind, update in updates.items()}
            for kind, values in self.parameters.items():  # the formulas stay; their numbers change
                self.operands[kind].numbers = values
            for node in nodes:
                node.kept = None
            if self.setup.rates_adapt:
                updates = {kind: self.update(kind) for kind in updates}


class Factorization(Run):
    """A model trained step by step, and its predictions."""

    def _walk(self, parameters: Parameters, first: int) -> Iterator[Moment]:
        if self.setup.method == "descent":
            yield from (
                (now.parameters, now.costs) for now in Descent(self.setup, parameters).walk()
            )
        for step in count(first):
            yield parameters, None
            parameters = solve_side(self.setup, parameters, self.setup.side_solved(step))

    def _costs_of(self, parameters: Parameters) -> list[float]:
        return Descent(self.setup, parameters).costs

    def descent(self, step: int | None = None) -> Descent:
        return Descent(self.setup, self.at(step))

    def least_squares(self, step: int, row: int, side: Side | None = None) -> LeastSquares:
        """What ALS solves after this step for one row of `side`: by default, the side due next."""
        return equations_for(self.setup, self.at(step), side or self.setup.side_solved(step), row)

    def predict(self, user: object, item: object) -> float:
        """The prediction, clipped to the scale. NaN if the run failed."""
        return float(self.predict_many([user], [item])[0])

    def predict_many(self, users: Iterable[object], items: Iterable[object]) -> Floats:
        return self.predict_cells(*self.ratings.cells(users, items))

    def predict_cells(self, users: Ints, items: Ints) -> Floats:
        raw = Model(self.setup, self.at(), users, items).prediction.value
        # With biases, a user or an item without ratings falls back on the mean and the other bias.
        if self.failed or not self.setup.biases:
            raw[self.failed | ~self.knows(users, items)] = np.nan
        return raw.clip(*self.ratings.scale)

    def knows(self, users: Ints, items: Ints) -> Mask:
        return (self.ratings.by_user.counts[users] > 0) & (self.ratings.by_item.counts[items] > 0)

    def explain(self, user: object, item: object, step: int | None = None) -> Worked:
        """θᵀx for one cell, worked out."""
        users, items = self.ratings.cells([user], [item])
        raw = Model(self.setup, self.at(step), users, items).prediction
        worked = Worked(within_scale(raw, self.ratings.scale), (0,))
        if step is None and self.failed:
            worked.value, worked.reason = np.nan, self.advice
        elif not self.knows(users, items)[0] and not self.setup.biases:
            unrated = item if self.ratings.by_user.counts[users[0]] else user
            reason = f"{unrated} has no ratings, so its factors have learnt nothing."
            worked.value, worked.reason = np.nan, reason
        return worked

    def _repr_markdown_(self) -> str:
        working = as_markdown(Worked(self.descent().cost).steps[-3:])
        return f"After {self.last_step} steps. {self.advice}\n\n{working}"


@refuses_unknown_options
def factorize(
    r: Ratings,
    factors: int | None = None,
    rate: float | None = None,
    reg: float | None = None,
    steps: int | None = None,
    seed: int = 0,
    biases: bool | None = None,
    start: tuple[Any, Any] | str | None = None,
    method: str = "descent",
    fixed: Side | None = None,
    bias_reg: float | None = None,
) -> Factorization:
    """Fit θᵀx to the known ratings by full-batch gradient descent, or with `method="als"`.

        J = ½ Σ (θᵀx − y)² + (λ/2) (Σ x² + Σ θ²)

    `rate` is α and `reg` is λ. Left out, they, `factors` and `steps` suit the data.
    So do `biases`: from 50 ratings up they are used, unless α, λ or the factors are given.
    `bias_reg` is the biases' own λ. `start` is (X, Theta): items × factors and users × factors;
    or "sketch", the default for real data, where λ also pulls each item's first factor towards its
    popularity, and each user's bias towards that of users who rate as much.
    The `fixed` side, "items" or "users", keeps its start.
    """
    options = factors, rate, reg, steps, seed, biases, start, method, fixed, bias_reg
    return Factorization(*planned(r, *options))

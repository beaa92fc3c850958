"""Matrix factorization: a few numbers for each user and item, whose dot product is the rating."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, islice
from math import ceil, isfinite
from typing import Any, NamedTuple

import numpy as np

from .least_squares import LeastSquares
from .ratings import REAL_DATA, Ratings, Side
from .sparse.arrays import Floats, Ints, Mask
from .sparse.ridge import blocks_of, ridge_rows
from .sparse.rows import Rows
from .sparse.sketch import sketch
from .working.estimate import within_scale
from .working.expression import Cell, Expr, Given, Quantity, Sum, Take, nodes_of
from .working.numbers import shown
from .working.refusal import (
    RefusalError,
    check_amount,
    check_choice,
    check_count,
    refuses_unknown_options,
)
from .working.steps import Worked, as_markdown
from .working.sums import FirstAxis, Groups, Index

# "x" is factors × items and "theta" is factors × users. With biases, "b" has one number for each
# item and "c" one for each user.
Parameters = Mapping[str, Floats]
SYMBOLS = {"x": "x_k^{(i)}", "theta": r"\theta_k^{(j)}", "b": "b_i", "c": "c_j"}
SUBSCRIPTS = {"x": "i,k", "theta": "j,k", "b": "i", "c": "j"}
OF_ITEMS = ("x", "b")
PARTNER = {"x": "theta", "theta": "x"}
KINDS = {"items": OF_ITEMS, "users": ("theta", "c")}
OTHER: dict[Side, Side] = {"users": "items", "items": "users"}

BLOWN_UP = 1e9  # times the starting cost
BIAS_REG = 4.0  # as if each user and item had this many more ratings, all of them ordinary
MANY_FACTORS = 20
HAND_SIZED = 50  # with fewer ratings, a table is an exercise, and is meant to be fitted closely
NO_CELLS = np.zeros(0, np.intp)
KEPT_NUMBERS = 1_000_000  # steps between the kept ones are worked out again when asked for


class Defaults(NamedTuple):
    reg: float
    steps: int


def unit_of(r: Ratings, biases: bool) -> float:
    """The size of what the factors must explain. It is about 1 for five stars."""
    return (float(r.by_user.values.std()) if biases else max(map(abs, r.scale)) / 5) or 1.0


def noise_level(r: Ratings) -> float:
    """The λ that removes any factor so weak that chance could have made it.

    Chance patterns grow with the spread of the ratings, and with the root of a row's length.
    """
    lengths = [(side.counts**2).sum() / max(len(r), 1) for side in r.sides("users")]
    return 0.45 * unit_of(r, biases=True) * float(np.sqrt(lengths).sum())


def defaults_for(purpose: str, r: Ratings) -> Defaults:
    """For "biases", "plain" or "watching". Without biases, a firm λ pulls ratings towards 0."""
    small, real = len(r) < HAND_SIZED, len(r) >= REAL_DATA
    if purpose == "biases":
        return Defaults(noise_level(r), 80)
    if purpose == "plain":
        if small:
            return Defaults(0.1 * unit_of(r, biases=False), 300)
        return Defaults(noise_level(r) / 7, 300) if real else Defaults(noise_level(r) / 3, 60)
    # A run to watch is short enough to follow, and its λ is a round number.
    share = 0.7 if real else 0.3
    return Defaults(0.1 if small else float(f"{share * noise_level(r):.0e}"), 60 if real else 80)


def steady_rate(r: Ratings) -> float:
    """A round α that suits a small table. More ratings in a row, or larger ones, need less."""
    busiest = max(r.by_user.counts.max(), r.by_item.counts.max(), 4)
    return float(f"{0.6 / (busiest * max(*map(abs, r.scale), 5)):.0e}")


@dataclass(frozen=True, eq=False)
class Setup:
    """What stays the same from step to step."""

    ratings: Ratings
    reg: float
    rate: float | None  # None gives each parameter a rate of its own
    biases: bool
    mean: float
    bias_reg: float
    method: str = "descent"
    fixed: Side | None = None  # the side that keeps its starting numbers

    def side_solved(self, step: int) -> Side:
        """The side that alternating least squares solves between this step and the next."""
        return OTHER[self.fixed or ("users" if step % 2 else "items")]

    def reg_of(self, kind: str) -> Given:
        if kind in PARTNER or self.bias_reg == self.reg:
            return Given(r"\lambda", self.reg)
        return Given(r"\lambda_b", self.bias_reg)

    def owners(self, kind: str) -> Rows:
        return self.ratings.by_item if kind in OF_ITEMS else self.ratings.by_user

    def rate_of(self, kind: str, parameters: Parameters) -> Any:
        if self.fixed and kind in KINDS[self.fixed]:
            return 0.0
        if self.rate is not None:
            return self.rate
        # A gradient sums one term per rating. With one α for all, a user with 2,000 ratings
        # overshoots while a user with 20 barely moves. So divide by the number of terms.
        rows = self.owners(kind)
        counts = np.maximum(rows.counts, 1)
        if kind not in PARTNER:
            return 0.8 / (counts + self.bias_reg)
        if self.fixed:  # typed factors may be of any size
            squares = (parameters[PARTNER[kind]] ** 2).sum(axis=0)[rows.column_of]
            steepness = np.bincount(rows.row_of, squares, len(rows)) + self.reg
            return 1 / np.where(steepness > 0, steepness, 1)
        to_explain = self.ratings.by_user.values - (self.mean if self.biases else 0)
        spread = float(np.sqrt(np.mean(to_explain**2))) or 1.0
        return (1.0 if self.biases else 0.4) / (counts * spread + self.reg)

    def parameter_name(self, kind: str, index: Index) -> str:
        part = f"factor {index[0] + 1}" if len(index) == 2 else "the bias"
        return f"{part} of {self.owners(kind).name(index[-1])}"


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
            formula = Given(r"\mu", setup.mean) + met["b"] + met["c"] + formula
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
        for kind, p in self.operands.items():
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
        slope = Sum(terms, over) + self.setup.reg_of(kind) * self.operands[kind]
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


def solve_side(setup: Setup, parameters: Parameters, side: Side) -> Parameters:
    """Half a sweep of alternating least squares: one side's best numbers, given the other's."""
    (own, own_bias), (held, held_bias) = KINDS[side], KINDS[OTHER[side]]
    r, features = setup.ratings, parameters[held]
    rows, offsets = r.sides(side)[0], np.zeros(features.shape[1])
    penalties = [setup.reg] * len(features) + [setup.bias_reg] * setup.biases
    if setup.biases:  # a bias is one more factor, on which the other side always has 1
        features, offsets = np.vstack([features, offsets + 1]), setup.mean + parameters[held_bias]
    blocks = r.remember(("blocks", side), lambda: blocks_of(rows))
    best = ridge_rows(blocks, len(rows), features, offsets, np.array(penalties))
    return {**parameters, **({own: best[:-1], own_bias: best[-1]} if setup.biases else {own: best})}


class Factorization:
    """A run. `cost[s]` is the cost after s steps; a step of ALS solves one side."""

    def __init__(self, setup: Setup, start: Parameters, steps: int) -> None:
        self.setup, self.ratings = setup, setup.ratings
        self.diverged_at: int | None = None
        self.kept: dict[int, Parameters] = {}
        stride = ceil((steps + 1) * sum(p.size for p in start.values()) / KEPT_NUMBERS)
        self._costs: list[list[float]] = []
        for step, now in enumerate(islice(self._walk(start, 0), steps + 1)):
            if isinstance(now, Descent):  # ALS cannot diverge, so its costs wait until asked for
                if step and not now.cost.value <= BLOWN_UP * self._costs[0][0]:  # NaN fails too
                    self.diverged_at = step
                    break
                self._costs.append(now.costs)
            self.last_step, last = step, now.parameters
            if step % stride == 0:
                self.kept[step] = last
        self.kept[self.last_step] = last
        self.X, self.Theta = last["x"].T, last["theta"].T  # items × factors, and users × factors

    def _walk(self, parameters: Parameters, first: int) -> Iterator[Model]:
        if self.setup.method == "descent":
            yield from Descent(self.setup, parameters).walk()
        for step in count(first):
            yield Model(self.setup, parameters, NO_CELLS, NO_CELLS)
            parameters = solve_side(self.setup, parameters, self.setup.side_solved(step))

    @cached_property
    def _curves(self) -> Floats:
        walk = islice(self._walk(self.kept[0], 0), self.last_step + 1)
        return np.array(self._costs or [Descent(self.setup, m.parameters).costs for m in walk]).T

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
        return next(
            islice(self._walk(self.kept[nearest], nearest), step - nearest, None)
        ).parameters

    def descent(self, step: int | None = None) -> Descent:
        return Descent(self.setup, self.at(step))

    def least_squares(self, step: int, row: int, side: Side | None = None) -> LeastSquares:
        """What ALS solves after this step for one row of `side`: by default, the side due next."""
        setup, side, now = self.setup, side or self.setup.side_solved(step), self.descent(step)
        (own, own_bias), (held, held_bias) = KINDS[side], KINDS[OTHER[side]]
        rows = self.ratings.sides(side)[0]
        (columns, ratings), letter = rows.rated(row), "ji"[side == "users"]
        best = solve_side(setup, now.parameters, side)

        def feature(kind: str, k: int) -> Given:
            numbers = np.atleast_2d(now.parameters[kind])[k, columns]
            symbol = SYMBOLS[kind].replace("_k", f"_{{{k + 1}}}")
            return Given(symbol, numbers, lambda t: [Cell(kind, int(columns[t]), k)])

        targets: Expr = Given("y_{ij}", ratings, lambda t: [rows.cell(row, columns[t])])
        places: list[tuple[str, Index]] = [(own, (k, row)) for k in range(len(best[own]))]
        features = [feature(held, k) for k in range(len(places))]
        if setup.biases:
            targets = targets - Given(r"\mu", setup.mean) - feature(held_bias, 0)
            places, features = [*places, (own_bias, (row,))], [*features, Given("1", ratings**0)]
        symbols = [SYMBOLS[kind].replace("_k", f"_{{{at[0] + 1}}}") for kind, at in places]
        return LeastSquares(
            features,
            targets,
            [setup.reg_of(kind) for kind, _ in places],
            [Given(s, best[kind][at]) for s, (kind, at) in zip(symbols, places, strict=True)],
            [(s, setup.parameter_name(*place)) for s, place in zip(symbols, places, strict=True)],
            f"{letter}:r(i,j)=1",
        )

    def predict(self, user: object, item: object) -> float:
        """The prediction, clipped to the scale. NaN if the run failed."""
        return float(self.predict_many([user], [item])[0])

    def predict_many(self, users: Iterable[object], items: Iterable[object]) -> Floats:
        return self.predict_cells(*self.ratings.cells(users, items))

    def predict_cells(self, users: Ints, items: Ints) -> Floats:
        raw = Model(self.setup, self.at(), users, items).prediction.value
        # With biases, a user or an item without ratings falls back on the mean and the other bias.
        answers = (self.knows(users, items) | self.setup.biases) & (not self.failed)
        return np.where(answers, raw.clip(*self.ratings.scale), np.nan)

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

    def for_user(self, r: Ratings, user: int) -> Model:
        """The model on every item for one user of `r`, matched by label. An unknown item is NaN."""
        trained, parameters = self.ratings, dict(self.at())
        at = items = np.arange(len(r.items))
        if r.items != trained.items:
            at = np.array([trained.by_item.row_of_label.get(item, -1) for item in r.items], np.intp)
            for kind in parameters.keys() & OF_ITEMS:
                parameters[kind] = np.where(at >= 0, parameters[kind][..., at], np.nan)
        row = trained.by_user.row_of_label.get(r.users[user])
        if row is None or not trained.by_user.counts[row]:
            columns, ratings = r.by_user.rated(user)
            known = at[columns] >= 0
            own = self.fit_newcomer(at[columns[known]], ratings[known])
        else:
            own = {kind: v[..., row] for kind, v in self.at().items() if kind not in OF_ITEMS}
        for kind, values in own.items():
            parameters[kind] = np.multiply.outer(values, np.arange(len(r.users)) == user)
        return Model(replace(self.setup, ratings=r), parameters, np.full_like(items, user), items)

    def fit_newcomer(self, items: Ints, ratings: Floats) -> Parameters:
        """With X held still the cost is ridge regression in θ, so it is solved outright."""
        x, biases = self.at()["x"][:, items], self.setup.biases
        # The training λ would flatten a user with only a few ratings.
        penalties = [unit_of(self.ratings, biases)] * len(x) + [1.0] * biases
        if biases:  # the user's bias is one more factor, on which every item has 1
            x = np.vstack([x, np.ones(len(items))])
            ratings = ratings - self.setup.mean - self.at()["b"][items]
        fitted: Any = np.linalg.solve(x @ x.T + np.diag(penalties), x @ ratings)
        return {"theta": fitted[:-1], "c": fitted[-1]} if biases else {"theta": fitted}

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
    biases: bool = False,
    start: tuple[Any, Any] | str | None = None,
    method: str = "descent",
    fixed: Side | None = None,
    bias_reg: float | None = None,
) -> Factorization:
    """Fit θᵀx to the known ratings by full-batch gradient descent, or with `method="als"`.

        J = ½ Σ (θᵀx − y)² + (λ/2) (Σ x² + Σ θ²)

    `rate` is α and `reg` is λ. Left out, they, `factors` and `steps` suit the data.
    `bias_reg` is the biases' own λ. `start` is (X, Theta): items × factors and users × factors;
    or "sketch", a head start for ALS. The `fixed` side, "items" or "users", keeps its start.
    """
    check_choice("method", method, ("descent", "als"))
    check_choice("fixed", fixed, (None, *KINDS))
    if not len(r):
        raise RefusalError("There are no ratings to learn from.")
    if factors is None:
        factors = MANY_FACTORS if biases and len(r) >= REAL_DATA else 2
    if bias_reg is None:
        bias_reg = BIAS_REG if reg is None else reg
    usual = defaults_for("biases" if biases else "plain", r)
    reg = usual.reg if reg is None else reg
    if steps is None:
        steps = usual.steps if method == "descent" else 4 if isinstance(start, str) else 12
    check_count("factors", factors, 0 if biases else 1)
    check_count("steps", steps, 0)
    check_amount("reg", reg)
    check_amount("bias_reg", bias_reg)
    if rate is not None and not (isfinite(rate) and rate > 0):
        raise RefusalError(f"rate must be above 0, not {rate}.")
    mean = float(r.by_user.values.mean())
    setup = Setup(r, float(reg), rate, biases, mean, float(bias_reg), method, fixed)
    if isinstance(start, str):
        if start != "sketch" or method != "als" or not biases or fixed:
            raise RefusalError('start must be (X, Theta), or "sketch" for ALS with biases.')
        return Factorization(setup, sketch(r, factors, bias_reg, seed), steps)
    x, theta = _random_start(setup, factors, seed) if start is None else _given_start(r, start)
    offsets = {"b": np.zeros(len(r.items)), "c": np.zeros(len(r.users))} if biases else {}
    return Factorization(setup, {"x": x, "theta": theta, **offsets}, steps)


def _random_start(setup: Setup, factors: int, seed: int) -> list[Floats]:
    """Small random values. With one α they have two decimals, to check the first step by hand."""
    r, random = setup.ratings, np.random.RandomState(seed)  # frozen, so a link keeps its run
    size = 0.1 if len(r) >= REAL_DATA else 0.3
    unit = 1 if setup.rate else unit_of(r, setup.biases) ** 0.5
    sides = r.sides("items")
    return [
        random.normal(0, size, (factors, len(s))).round(2) * unit * (s.counts > 0) for s in sides
    ]


def _given_start(r: Ratings, start: tuple[Any, Any]) -> list[Floats]:
    x, theta = (np.array(part, float) for part in start)
    shapes = [(len(side), *x.shape[-1:]) for side in r.sides("items")]
    if [x.shape, theta.shape] != shapes or not np.all(np.abs(np.vstack([x, theta])) < 1e50):
        raise RefusalError(
            f"start must be (X, Theta): {len(r.items)} and {len(r.users)} rows of finite "
            "numbers, with one column for each factor."
        )
    return [x.T.copy(), theta.T.copy()]

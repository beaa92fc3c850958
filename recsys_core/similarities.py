"""How alike two users, or two items, are.

A measure is one function of two lists of ratings, x and y. Its `@measure` line and its docstring
are all that the menus, links, pictures, formula sheet and slips know about it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import acos, degrees, isnan
from numbers import Real
from typing import Any, Literal, get_args

import numpy as np

from .baselines import of_damping
from .ratings import Ratings, Side
from .sparse.arrays import Floats, Ints
from .sparse.own_measure import applied
from .sparse.pairs import Pairs
from .sparse.vectors import Gap, Lists, Vector, column_mean, dot, in_both, length, mean, size, total
from .working.expression import Expr, Given, Quantity, denoised, finite, nodes_of, sqrt
from .working.refusal import (
    RefusalError,
    check_amount,
    check_choice,
    check_count,
    refuses_unknown_options,
)
from .working.steps import Worked


@dataclass(frozen=True)
class Measure:
    formula: Callable[..., Expr]  # its docstring is the meaning that students read
    title: str
    picture: Literal["scatter", "angle", "sets", "paths"] = "scatter"
    options: tuple[str, ...] = ()  # which of "missing", "mean" and "p" it has
    is_distance: bool = False  # then 0 is the most alike, and not 1
    power: float | None = None  # for the "paths" picture, unless p is an option
    reading: Callable[[float], str] | None = None  # what one value says; by default, the meaning
    if_flat: str = "give a length of 0."  # ends the sentence "The ratings of U1..."

    def __call__(self, *lists: Expr) -> Expr:
        return self.formula(*lists)

    @property
    def meaning(self) -> str:
        return " ".join((self.formula.__doc__ or "").split())


MEASURES: dict[str, Measure] = {}


def measure(title: str, **facts: Any) -> Callable[[Callable[..., Expr]], Measure]:
    """Declare a measure under its function's name. The facts are the fields of `Measure`."""
    return lambda formula: MEASURES.setdefault(formula.__name__, Measure(formula, title, **facts))


def _direction(value: float) -> str:
    how = "nearly the same way" if value > 0.9 else "in different directions"
    return f"The lists point {how}. 1 is the same direction, and 0 a right angle."


def _link(value: float) -> str:
    if value <= -0.5:
        return "Opposite tastes: where one is above its mean, the other is below."
    if value >= 0.5:
        return "Like tastes: they are above and below their means together."
    return "Only a weak link: one says little about the other."


@measure(
    "Cosine",
    picture="angle",
    options=("missing",),
    reading=_direction,
    if_flat="are all 0. A list of zero length has no direction.",
)
def cosine(x: Expr, y: Expr) -> Expr:
    """The cosine of the angle between the two lists. 1 means the same direction."""
    return denoised(dot(x, y) / (length(x) * length(y)))


@measure(
    "Pearson",
    options=("missing", "mean"),
    reading=_link,
    if_flat="don't vary from their mean, so Pearson would divide by 0.",
)
def pearson(x: Vector, y: Vector) -> Expr:
    """1 means they rise and fall together, 0 no straight-line link, −1 opposites."""
    return cosine(x - mean(x), y - mean(y))


@measure(
    "Adjusted cosine",
    options=("missing",),
    reading=_link,
    if_flat="equal each {column}'s mean, so nothing is left.",
)
def adjusted_cosine(x: Vector, y: Vector) -> Expr:
    """The cosine once each mean is taken off. It runs from −1 to 1."""
    return cosine(x - column_mean(x), y - column_mean(y))


@measure("Jaccard", picture="sets")
def jaccard(x: Vector, y: Vector) -> Expr:
    """The overlap, divided by all that is in either set. 1 means the same set, and 0 no overlap."""
    both = in_both(x, y)
    meaning = "Add the two sizes, then take off the overlap, which was counted twice."
    either = size(x) + size(y) - both
    return both / either.named(r"\lvert X \cup Y \rvert", "In either set", meaning, "either")


distance = partial(measure, is_distance=True, picture="paths", options=("missing",))


@distance("Euclidean distance", power=2)
def euclidean(x: Vector, y: Vector) -> Expr:
    """The straight line between the lists. It is a distance, so smaller means more alike."""
    return sqrt(_sum_of("squared gaps", (x - y) ** 2))


@distance("Manhattan distance", power=1)
def manhattan(x: Vector, y: Vector) -> Expr:
    """All the gaps added up. It is a distance, so smaller means more alike."""
    return total(abs(x - y))


@distance("Minkowski distance", options=("missing", "p"))
def minkowski(x: Vector, y: Vector, p: Expr) -> Expr:
    """A higher p stresses the largest gap. It is a distance, so smaller means more alike."""
    return _sum_of("powered gaps", abs(x - y) ** p) ** (1 / p)


def _sum_of(what: str, powers: Expr) -> Quantity:
    meaning = "A gap is the difference between two ratings. Large gaps count most."
    step = total(powers).named("G", f"Sum of {what}", meaning, "gaps")
    step.noise = 0  # a small gap to a high power is tiny, yet real
    step.spelt_out = True  # a prediction shows the distance without this step
    return step


Missing = Literal["skip", "zero"]
Means = Literal["shared", "all"]
Centring = bool | Literal["baseline"]
MeasureChoice = str | Measure | Callable[[Floats, Floats], Any]


@dataclass(frozen=True)
class Conventions:
    """The choices on which textbooks disagree, and their defaults. See `docs/conventions.md`."""

    measure: MeasureChoice = "cosine"
    missing: Missing = "skip"
    mean: Means = "shared"
    p: float = 3
    k: int | None = None
    centred: Centring = False
    keep_negative: bool = False
    min_shared: int = 2
    hide_known: bool = True
    damping: float = 0

    def __post_init__(self) -> None:
        if not callable(self.measure):
            check_choice("measure", self.measure, MEASURES)
        check_choice("missing", self.missing, get_args(Missing))
        check_choice("mean", self.mean, get_args(Means))
        if not (isinstance(self.p, Real) and 0 < self.p <= 100):
            raise RefusalError(f"p must be a number above 0 and at most 100, not {self.p!r}.")
        if self.k is not None:
            check_count("k", self.k, 1)
        check_count("min_shared", self.min_shared, 0)
        check_choice("centred", self.centred, (True, False, "baseline"))
        check_amount("damping", self.damping)
        for flag in ("keep_negative", "hide_known"):
            check_choice(flag, getattr(self, flag), (True, False))

    @property
    def declared(self) -> Measure:
        """The measure in force, whether it was named or is a student's own function."""
        own = self.measure
        if isinstance(own, str | Measure):
            return MEASURES[own] if isinstance(own, str) else own
        formula = applied(own, self.min_shared)
        return Measure(formula, "Your own measure", options=("missing",))

    @property
    def blanks_are_zero(self) -> bool:
        return "missing" in self.declared.options and self.missing == "zero"

    @property
    def shared_means(self) -> bool:
        return "mean" in self.declared.options and self.mean == "shared" and self.missing == "skip"

    def of_similarity(self) -> str:
        """The conventions that shape a similarity, in words."""
        options, text = self.declared.options, self.declared.title
        text += f" (p = {self.p:g})" if "p" in options else ""
        if self.declared.picture == "sets":
            return f"{text}, on who rated what."
        text += ", with blanks as 0" if self.blanks_are_zero else ", on shared ratings only"
        if "mean" in options:
            text += f"; means over {'the shared' if self.shared_means else 'all own'} ratings"
        return text + "."

    def of_prediction(self) -> str:
        weight = " Weight = 1/(1 + distance)." if self.declared.is_distance else ""
        centred = "Mean-centred average, each mean over all own ratings."
        if self.centred == "baseline":
            centred = f"Average of the leftovers from the baseline. {of_damping(self.damping)}"
        sign = "non-zero" if self.keep_negative else "positive"
        who = f"the {self.k} most similar" if self.k else "all"
        return (
            f"{self.of_similarity()}{weight} Neighbours: {who} with a {sign} similarity and "
            f"{self.min_shared} or more shared ratings. "
        ) + (centred if self.centred else "Plain weighted average.")


class Comparison:
    """One measure, applied to many pairs at once. In `weight`, larger always means more alike."""

    def __init__(self, pairs: Pairs, conventions: Conventions) -> None:
        self.pairs, self.conventions, declared = pairs, conventions, conventions.declared
        self.lists = Lists(pairs, conventions.blanks_are_zero, conventions.shared_means)
        p = [Given("p", float(conventions.p))] if "p" in declared.options else []
        formula = finite(declared(*self.lists.vectors(), *p))

        def of_pair(start: str) -> Callable[[int], str]:
            name = pairs.rows.name
            return lambda pair: f"{start} of {name(pairs.a[pair])} and {name(pairs.b[pair])}"

        sim = r"\mathrm{sim}(x,y)", of_pair("Similarity")
        if declared.is_distance:
            name = of_pair(declared.title)
            self.measure = formula.named("d(x,y)", name, declared.meaning, "distance")
            meaning = "A distance of 0 becomes 1, and a long distance becomes nearly 0."
            self.weight = (1 / (1 + self.measure)).named(*sim, meaning, "weight")
        else:
            self.measure = self.weight = formula.named(*sim, declared.meaning, "similarity")


class Similarity(Worked):
    """One pair of a comparison. A distance stays a distance, unless it is wanted `as_weight`."""

    def __init__(self, comparison: Comparison, pair: int, as_weight: bool = False) -> None:
        super().__init__(comparison.weight if as_weight else comparison.measure, (pair,))
        pairs = self.pairs = comparison.pairs
        self.comparison, self.pair, self.as_weight = comparison, pair, as_weight
        self.ratings, self.side, self.conventions = (
            pairs.ratings,
            pairs.side,
            comparison.conventions,
        )
        self.measure = self.conventions.declared
        self.a, self.b = int(pairs.a[pair]), int(pairs.b[pair])
        self.names = pairs.rows.name(self.a), pairs.rows.name(self.b)
        self.shared = int(pairs.shared_counts[pair])
        self.reason = self._why_undefined() if isnan(self.value) else ""

    def again(self, side: Side, conventions: Conventions) -> "Similarity":
        found = compare(self.ratings, side, self.a, self.b, conventions)
        return found.weight if self.as_weight else found

    @property
    def weight(self) -> "Similarity":
        """As a prediction uses it: a distance d becomes 1/(1 + d)."""
        return Similarity(self.comparison, self.pair, as_weight=True)

    @property
    def warning(self) -> str:
        if self.shared != 1 or self.reason or self.measure.picture == "sets":
            return ""
        return f"This rests on one shared {self.pairs.columns.noun}, which is too little to trust."

    @property
    def reading(self) -> str:
        """What this value says about the pair."""
        caveat, read = self.reason or self.warning, self.measure.reading
        return caveat or (read(self.value) if read else self.measure.meaning)

    @property
    def lengths(self) -> list[float]:
        return [step.value for step in self.steps if step.quantity.role == "length"]

    @property
    def angle(self) -> float:
        """In degrees, for the measures that are cosines."""
        is_cosine = self.lengths and not self.reason
        return degrees(acos(max(-1, min(1, self.value)))) if is_cosine else np.nan

    @property
    def gaps(self) -> list[Gap]:
        """x and y with their means taken off, if the measure does that."""
        return [node for node in nodes_of(self.quantity) if isinstance(node, Gap)][:2]

    def points(self) -> tuple[Ints, Floats, Floats]:
        """The positions compared, and both lists of numbers there as the measure sees them."""
        # A blank becomes 0 after any centring, so centred lists have points only where shared.
        entries = self.pairs.shared if self.gaps else self.comparison.lists.entries
        x, y = [gap.value for gap in self.gaps] or [side.values for side in entries]
        mine = entries[0].groups.of == self.pair
        return entries[0].columns[mine], x[mine], y[mine]

    def _why_undefined(self) -> str:
        column, skipping = self.pairs.columns.noun, not self.conventions.blanks_are_zero
        for row, name in zip((self.a, self.b), self.names, strict=True):
            if not self.pairs.rows.counts[row]:
                return f"{name} has no ratings."
        if skipping and not self.shared:
            return f"{self.names[0]} and {self.names[1]} share no rated {column}."
        if self.conventions.shared_means and self.shared == 1:
            return "They share only one rating, and one rating cannot vary."
        if flat := {name: 0 for name, x in zip(self.names, self.lengths, strict=False) if x == 0}:
            ratings = f"The {'shared ' * skipping}ratings of {' and '.join(flat)}"
            return f"{ratings} {self.measure.if_flat.format(column=column)}"
        if "p" in self.measure.options:
            return "The distance is too large to work out. Use another p."
        return f"{self.measure.title} gives no finite number for these ratings."


@refuses_unknown_options
def similarity(
    r: Ratings,
    a: object,
    b: object,
    between: Side = "users",
    measure: MeasureChoice = Conventions.measure,
    missing: Missing = Conventions.missing,
    mean: Means = Conventions.mean,
    p: float = Conventions.p,
) -> Similarity:
    """Compare two users, or two items, by a named measure or by your own f(x, y)."""
    rows, conventions = r.sides(between)[0], Conventions(measure, missing, mean, p, min_shared=0)
    return compare(r, between, rows.number(a), rows.number(b), conventions)


def compare(r: Ratings, side: Side, a: int, b: int, conventions: Conventions) -> Similarity:
    return Similarity(Comparison(Pairs.of_row(r, side, a, np.array([b])), conventions), 0)

"""How alike two users, or two items, are."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import acos, degrees, floor, isnan, log10
from numbers import Integral, Real

import numpy as np

from .ratings import Ratings, Rows, Scale, Side
from .sparse.arrays import Floats, Ints
from .sparse.pairs import Entries, Pairs
from .working.expression import Expr, Given, Over, Quantity, Settled, Sum, Wording, sqrt
from .working.notation import Latex
from .working.refusal import RefusalError, refuses_unknown_options
from .working.steps import Worked

MEASURES = {
    "cosine": "Cosine",
    "pearson": "Pearson",
    "adjusted_cosine": "Adjusted cosine",
    "jaccard": "Jaccard",
    "euclidean": "Euclidean distance",
    "manhattan": "Manhattan distance",
    "minkowski": "Minkowski distance",
}
DISTANCES = ("euclidean", "manhattan", "minkowski")
ANGLES = ("cosine", "pearson", "adjusted_cosine")


@dataclass(frozen=True)
class Conventions:
    measure: str = "cosine"
    missing: str = "skip"
    mean: str = "shared"
    p: float = 3
    k: int | None = None
    centred: bool = False
    keep_negative: bool = False
    min_shared: int = 2
    hide_known: bool = True

    def __post_init__(self) -> None:
        check_choice("measure", self.measure, tuple(MEASURES))
        check_choice("missing", self.missing, ("skip", "zero"))
        check_choice("mean", self.mean, ("shared", "all"))
        if not (isinstance(self.p, Real) and 0 < self.p <= 100):
            raise RefusalError(f"p must be a number above 0 and at most 100, not {self.p!r}.")
        if self.k is not None:
            check_count("k", self.k, 1)
        check_count("min_shared", self.min_shared, 0)
        for flag in ("centred", "keep_negative", "hide_known"):
            check_choice(flag, getattr(self, flag), (True, False))

    @property
    def is_distance(self) -> bool:
        return self.measure in DISTANCES

    @property
    def power(self) -> float:
        return {"euclidean": 2, "manhattan": 1}.get(self.measure, self.p)

    @property
    def shared_means(self) -> bool:
        return self.measure == "pearson" and self.mean == "shared" and self.missing == "skip"

    def of_similarity(self) -> str:
        """The conventions that shape a similarity, in words."""
        if self.measure == "jaccard":
            return "Jaccard, on who rated what."
        text = MEASURES[self.measure] + (
            f" (p = {self.p:g})" if self.measure == "minkowski" else ""
        )
        text += ", with blanks as 0" if self.missing == "zero" else ", on shared ratings only"
        if self.measure == "pearson":
            text += f"; means over {'the shared' if self.shared_means else 'all own'} ratings"
        return text + "."

    def of_prediction(self) -> str:
        centred = "Mean-centred average, each mean over all own ratings."
        average = centred if self.centred else "Plain weighted average."
        sign = "non-zero" if self.keep_negative else "positive"
        who = f"the {self.k} most similar" if self.k else "all"
        return (
            f"{self.of_similarity()}{' Weight = 1/(1 + distance).' if self.is_distance else ''} "
            f"Neighbours: {who} with a {sign} similarity and {self.min_shared} or more shared "
            f"ratings. {average}"
        )


def check_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise RefusalError(f"{name} must be one of {', '.join(map(str, choices))}; not {value!r}.")


def check_count(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise RefusalError(f"{name} must be a whole number of {least} or more, not {value!r}.")


def denoised(formula: Expr, size: float = 1) -> Expr:
    """Drop rounding error from numbers of this size, so that a row's cosine with itself is 1."""
    decimals = 13 - floor(log10(max(size or 1, 1e-200)))
    return Settled(formula, lambda values: np.round(values, decimals) + 0.0)


def gap(x: Expr, mean: Expr) -> Expr:
    """x − mean, without rounding error: 0.7 minus the mean of three 0.7s is not quite 0."""
    return Settled(x - mean, lambda gaps: gaps * (np.abs(gaps) > 1e-11 * np.abs(x.value)))


def middle_of(scale: Scale) -> float:
    """Where dislike turns to like. On a scale of one value, such as clicks, all are likes."""
    low, high = scale
    return (low + high) / 2 if low < high else low - 1


def liking(ratings: Expr, scale: Scale) -> Expr:
    return gap(ratings, Given("m", middle_of(scale)))


def mean(entries: Entries, term: str, symbol: str, meaning: str) -> Quantity:
    rows, groups, row_of = entries.table, entries.groups, entries.row_of_group
    return (Sum(entries.given(term), groups) / Given("n", groups.sizes)).named(
        symbol, lambda group: f"Mean of {rows.name(row_of[group])}", meaning, "mean"
    )


def own_mean(ratings: Ratings, rows: Rows, symbol: str) -> Quantity:
    """Each row's mean over all of its ratings."""
    meaning = f"The average of all the ratings of this {rows.noun}."
    return ratings.remember(
        ("mean", rows.noun, symbol), lambda: mean(Entries.all_of(rows), "r", symbol, meaning)
    )


def _whole(entry: Expr) -> str:
    """The symbol of a whole list, from the formula of one entry: xᵢ − m gives x − m."""
    return re.sub("_[if]", "", Latex(symbolic=True).write(entry.written(None)))


def length(x: Expr, over: Over, name: Wording) -> Quantity:
    meaning = "Square each number, add them up, and take the square root."
    return sqrt(Sum(x**2, over)).named(rf"\lVert {_whole(x)} \rVert", name, meaning, "length")


def dot_product(x: Expr, y: Expr, over: Over, meaning: str) -> Quantity:
    symbol = r" \cdot ".join(f"({name})" if " " in name else name for name in map(_whole, (x, y)))
    return Sum(x * y, over).named(symbol, "Dot product", meaning, "dot")


def cosine(dot: Expr, length_x: Expr, length_y: Expr) -> Expr:
    ratio = dot / (length_x * length_y)
    return denoised(Settled(ratio, lambda values: np.where(np.isinf(values), np.nan, values)))


def own_length(
    ratings: Ratings, side: Side, symbol: str, kind: str, centre: Callable[[Entries, str], Expr]
) -> Quantity:
    """Each row's length over all of its ratings. `kind` names what `centre` does to them."""
    rows = ratings.sides(side)[0]

    def lengths() -> Quantity:
        entries = Entries.all_of(rows)
        vector = centre(entries, symbol)
        return length(vector, entries.groups, lambda row: f"Length of {rows.name(row)}")

    return ratings.remember(("length", side, symbol, kind), lengths)


_ANGLE_MEANINGS = {
    "cosine": "The cosine of the angle between the two lists. 1 means the same direction.",
    "pearson": "1 means they rise and fall together, 0 no straight-line link, −1 opposites.",
    "adjusted_cosine": "The cosine once each mean is taken off. It runs from −1 to 1.",
}


class Comparison:
    """One measure, applied to some pairs."""

    def __init__(self, pairs: Pairs, conventions: Conventions) -> None:
        self.pairs, self.conventions = pairs, conventions
        self.centring = conventions.measure

    @cached_property
    def measure(self) -> Quantity:
        if self.conventions.is_distance:
            return self._distance()
        return self._jaccard() if self.conventions.measure == "jaccard" else self._angle()

    @cached_property
    def weight(self) -> Quantity:
        """The measure in the form that a prediction needs: larger means more alike."""
        if not self.conventions.is_distance:
            return self.measure
        meaning = "A distance of 0 becomes 1, and a long distance becomes nearly 0."
        return self._similarity(1 / (1 + self.measure), meaning, "weight")

    def vectors(self, entries: tuple[Entries, Entries]) -> tuple[Expr, Expr]:
        """The two lists of numbers as the measure sees them, centred if it centres."""
        return self._centred(entries[0], "x"), self._centred(entries[1], "y")

    @cached_property
    def _shared_vectors(self) -> tuple[Expr, Expr]:
        return self.vectors(self.pairs.shared)

    @cached_property
    def lengths(self) -> tuple[Expr, Expr]:
        pairs, rows = self.pairs, self.pairs.rows
        if self.conventions.missing == "zero":
            kind, ratings = self.centring, pairs.ratings
            return (
                own_length(ratings, pairs.side, "x", kind, self._centred)[pairs.a],
                own_length(ratings, pairs.side, "y", kind, self._centred)[pairs.b],
            )
        (x, y), groups, a, b = self._shared_vectors, pairs.shared[0].groups, pairs.a, pairs.b
        return (
            length(x, groups, lambda pair: f"Length of {rows.name(a[pair])}"),
            length(y, groups, lambda pair: f"Length of {rows.name(b[pair])}"),
        )

    def _centred(self, entries: Entries, symbol: str) -> Expr:
        term, bar = f"{symbol}_i", rf"\bar{{{symbol}}}"
        x, pairs = entries.given(term), self.pairs
        if self.conventions.shared_means:
            meaning = "The average of its ratings, counting shared positions only."
            return gap(x, mean(entries, term, bar, meaning)[entries.groups.of])
        if self.conventions.measure == "pearson":
            return gap(x, own_mean(pairs.ratings, pairs.rows, bar)[entries.rows])
        if self.conventions.measure == "adjusted_cosine":
            return gap(x, own_mean(pairs.ratings, pairs.columns, r"\bar{r}_i")[entries.columns])
        return x

    def _angle(self) -> Quantity:
        name = self.conventions.measure
        about_dot = (
            "Multiply the matching ratings and add them up."
            if name == "cosine"
            else "Take the means off, multiply the matching gaps, and add them up."
        )
        dot = dot_product(*self._shared_vectors, self.pairs.shared[0].groups, about_dot)
        return self._similarity(cosine(dot, *self.lengths), _ANGLE_MEANINGS[name])

    def _similarity(self, formula: Expr, meaning: str, role: str = "similarity") -> Quantity:
        name = _about("Similarity of", self.pairs)
        return formula.named(r"\mathrm{sim}(x,y)", name, meaning, role)

    def _jaccard(self) -> Quantity:
        pairs, rows = self.pairs, self.pairs.rows
        x, y = pairs.shared
        one = Given("1", np.ones(len(x.values)), lambda t: [x.cell(t), y.cell(t)])
        both = Sum(one, replace(x.groups, subscript=r"i \in X \cap Y")).named(
            r"\lvert X \cap Y \rvert",
            "In both sets",
            f"Count 1 for each {pairs.columns.noun} where both have a rating.",
            "both",
        )
        size_x, size_y = (
            Given(symbol, rows.counts[row_of], lambda g, r=row_of: rows.leading_cells(r[g]))
            for symbol, row_of in ((r"\lvert X \rvert", pairs.a), (r"\lvert Y \rvert", pairs.b))
        )
        either = (size_x + size_y - both).named(
            r"\lvert X \cup Y \rvert",
            "In either set",
            "Add the two sizes, then take off the overlap, which was counted twice.",
            "either",
        )
        meaning = "The share of the two sets that overlaps. The ratings' values play no part."
        return self._similarity(both / either, meaning)

    def _distance(self) -> Quantity:
        pairs, name = self.pairs, self.conventions.measure
        entries = pairs.either if self.conventions.missing == "zero" else pairs.shared
        (x, y), groups = self.vectors(entries), entries[0].groups
        if name == "manhattan":
            distance: Expr = Sum(abs(x - y), groups)
        else:
            p = Given("p", float(self.conventions.p))
            powers = (x - y) ** 2 if name == "euclidean" else abs(x - y) ** p
            total = Sum(powers, groups).named(
                "G",
                "Sum of squared gaps" if name == "euclidean" else "Sum of powered gaps",
                "A gap is the difference between two ratings. Large gaps count most.",
                "gaps",
            )
            total.noise = 0  # a small gap to a high power is tiny, yet real
            total.spelt_out = True  # a prediction shows the distance without this step
            distance = sqrt(total) if name == "euclidean" else total ** (1 / p)

        def undefined_if_empty(values: Floats) -> Floats:
            return np.where((groups.sizes > 0) & np.isfinite(values), values, np.nan)

        return Settled(distance, undefined_if_empty).named(
            "d(x,y)",
            _about(f"{MEASURES[name]} of", pairs),
            "0 means the same ratings. The larger the distance, the less alike they are.",
            "distance",
        )


class LikingComparison(Comparison):
    """Cosine of likes and dislikes, with blanks as 0. Sharing little then means being unalike."""

    def __init__(self, pairs: Pairs) -> None:
        super().__init__(pairs, Conventions(missing="zero"))
        self.centring = "liking"

    @classmethod
    def row_lengths(cls, r: Ratings, side: Side) -> Floats:
        everyone = np.arange(len(r.sides(side)[0]))
        return cls(Pairs.of_row(r, side, 0, everyone)).lengths[1].value

    def _centred(self, entries: Entries, symbol: str) -> Expr:
        return liking(entries.given(f"{symbol}_i"), self.pairs.ratings.scale)


def _about(start: str, pairs: Pairs) -> Callable[[int], str]:
    rows, a, b = pairs.rows, pairs.a, pairs.b
    return lambda pair: f"{start} {rows.name(a[pair])} and {rows.name(b[pair])}"


class Similarity(Worked):
    """One pair of a comparison. A distance is kept as a distance."""

    def __init__(self, comparison: Comparison, pair: int) -> None:
        super().__init__(comparison.measure, (pair,))
        pairs = comparison.pairs
        self.comparison, self.pair, self.conventions = comparison, pair, comparison.conventions
        self.a, self.b = int(pairs.a[pair]), int(pairs.b[pair])
        self.names = pairs.rows.name(self.a), pairs.rows.name(self.b)
        self.shared = int(pairs.shared_counts[pair])
        if isnan(self.value):
            self.reason = self._why_undefined()

    @property
    def weight(self) -> Worked:
        return Weight(self)

    @property
    def warning(self) -> str:
        if self.shared != 1 or self.reason or self.conventions.measure == "jaccard":
            return ""
        noun = self.comparison.pairs.columns.noun
        return f"This rests on one shared {noun}, which is too little to trust."

    @property
    def angle(self) -> float:
        """The angle between the two lists in degrees, for the measures that are cosines."""
        if self.conventions.measure not in ANGLES or self.reason:
            return np.nan
        return degrees(acos(max(-1, min(1, self.value))))

    def points(self) -> tuple[Ints, Floats, Floats]:
        """The positions compared, and both lists of numbers there as the measure sees them."""
        pairs = self.comparison.pairs
        # A blank becomes 0 after any centring, so centred lists have points only where shared.
        centred = self.conventions.measure in ("pearson", "adjusted_cosine")
        entries = pairs.shared if centred or self.conventions.missing == "skip" else pairs.either
        mine = entries[0].groups.of == self.pair
        x, y = self.comparison.vectors(entries)
        return entries[0].columns[mine], x.value[mine], y.value[mine]

    def _why_undefined(self) -> str:
        pairs, measure = self.comparison.pairs, self.conventions.measure
        for row, name in zip((self.a, self.b), self.names, strict=True):
            if not pairs.rows.counts[row]:
                return f"{name} has no ratings."
        skipping = self.conventions.missing == "skip"
        if skipping and not self.shared:
            return f"{self.names[0]} and {self.names[1]} share no rated {pairs.columns.noun}."
        if measure not in ANGLES:
            return "The distance is too large to work out. Use another p."
        if self.conventions.shared_means and self.shared == 1:
            return "They share only one rating, and one rating cannot vary."
        flat = " and ".join(
            dict.fromkeys(
                name
                for name, length in zip(self.names, self.comparison.lengths, strict=True)
                if length.value[self.pair] == 0
            )
        )
        ratings = f"The {'shared ' if skipping else ''}ratings of {flat}"
        if measure == "cosine":
            return f"{ratings} are all 0. A list of zero length has no direction."
        if measure == "adjusted_cosine":
            return f"{ratings} equal each {pairs.columns.noun}'s mean, so nothing is left."
        return f"{ratings} don't vary from their mean, so Pearson would divide by 0."


class Weight(Worked):
    """A similarity as a prediction uses it: a distance d becomes 1/(1 + d)."""

    def __init__(self, of: Similarity) -> None:
        super().__init__(of.comparison.weight, of.index, of.reason)
        self.of = of


@refuses_unknown_options
def similarity(
    r: Ratings,
    a: object,
    b: object,
    between: Side = "users",
    measure: str = "cosine",
    missing: str = "skip",
    mean: str = "shared",
    p: float = 3,
) -> Similarity:
    """Compare two users, or two items. `docs/conventions.md` explains each option."""
    rows = r.sides(between)[0]
    conventions = Conventions(measure, missing, mean, p)
    return compare(r, between, rows.number(a), rows.number(b), conventions)


def compare(r: Ratings, side: Side, a: int, b: int, conventions: Conventions) -> Similarity:
    return Similarity(Comparison(Pairs.of_row(r, side, a, np.array([b])), conventions), 0)


def all_pairs(r: Ratings, side: Side, rows: Sequence[int], conventions: Conventions) -> Floats:
    """The measure for every pair of a few distinct rows, as a square array."""
    values = np.empty((len(rows), len(rows)))
    for at, row in enumerate(rows):  # one at a time, so that long rows fit in memory
        pairs = Pairs.of_row(r, side, row, np.array(rows[at:]))
        measure = Comparison(pairs, conventions).measure
        values[at, at:] = values[at:, at] = measure.value[pairs.of_request]
    return values

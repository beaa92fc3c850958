"""The usual ways to get another number: other conventions, and slips in the arithmetic.

A slip is the real calculation with one thing changed, so it has a full working of its own.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, cast

import numpy as np

from ..prediction import SYMBOLS, Average, Prediction, TypedAverage
from ..ratings import Ratings, Side
from ..similarities import (
    ANGLES,
    DISTANCES,
    MEASURES,
    Comparison,
    Similarity,
    Weight,
    compare,
    mean,
)
from ..sparse.arrays import best_first
from ..sparse.pairs import Pairs
from ..working.expression import Expr, Quantity, constant, rewritten
from ..working.steps import Worked

Rework = Callable[[Worked], Worked | None]  # None: the slip cannot happen in this calculation
Rule = Callable[[Expr], Expr | None]


class Slip(NamedTuple):
    text: str
    rework: Rework


def _rewriting(rule: Rule) -> Rework:
    def rework(result: Worked) -> Worked | None:
        formula = result.average if isinstance(result, Average) else result.quantity
        changed = cast(Quantity, rewritten(formula, rule))
        if changed is formula:
            return None
        slipped = Worked(changed, result.index)
        slipped.folded = result.folded
        return slipped

    return rework


def _swap(op: str, change: Callable[..., Expr | None]) -> Rule:
    return lambda node: change(*node.args) if node.op == op else None


def _inside(role: str, rule: Rule) -> Rule:
    """Apply a rule within the steps of one role, and not in the earlier steps that they use."""

    def apply(node: Expr) -> Expr | None:
        if not (isinstance(node, Quantity) and node.role == role):
            return None
        body = rewritten(node.args[0], rule, enter_steps=False)
        return None if body is node.args[0] else node.rebuilt([body])

    return apply


def _within(role: str, op: str, change: Callable[..., Expr | None]) -> Rework:
    return _rewriting(_inside(role, _swap(op, change)))


def _either(*rules: Rule) -> Rule:
    return lambda node: next(filter(None, (rule(node) for rule in rules)), None)


_COUNTING = _inside("bottom", _swap("abs", lambda weight: constant(1)))
_UNWEIGHTED = _inside("top", _swap("multiply", lambda weight, rating: rating))
_NO_ROOT = _either(_swap("sqrt", lambda x: x), _inside("distance", _swap("power", lambda x, p: x)))
_NO_HALF = _either(
    _inside("fit", _swap("multiply", lambda half, total: total)),
    _inside("penalty", _swap("divide", lambda reg, two: reg)),
)


def _weight_of(result: Worked | None) -> Worked | None:
    return result.weight if isinstance(result, Similarity) else None


def _using(applies: Callable[[Any], bool] = lambda c: True, **changes: Any) -> Rework:
    """The same question under other conventions. A function flips or derives a value."""

    def rework(result: Worked) -> Worked | None:
        if isinstance(result, Weight):
            return _weight_of(rework(result.of))
        if not isinstance(result, Similarity | Prediction) or not applies(result.conventions):
            return None
        old = result.conventions
        new = replace(old, **{k: v(old) if callable(v) else v for k, v in changes.items()})
        if isinstance(result, Prediction):
            same = new == old
            return (
                None
                if same
                else Prediction(result.ratings, result.user, result.item, result.side, new)
            )
        pairs = result.comparison.pairs
        same = new.of_similarity() == old.of_similarity()
        return None if same else compare(pairs.ratings, pairs.side, result.a, result.b, new)

    return rework


def _blanks_as_zero(result: Worked) -> Worked | None:
    """Zeros written into the table first. For Pearson they then pull the means down too."""
    if not isinstance(result, Similarity) or not result.conventions.shared_means:
        return _using(lambda c: c.measure in ("cosine", *DISTANCES), missing="zero")(result)
    pairs = result.comparison.pairs
    two = np.zeros((2, len(pairs.columns)))
    for filled, row in zip(two, (result.a, result.b), strict=True):
        filled[pairs.rows.column_of[pairs.rows.span(row)]] = pairs.rows.values[pairs.rows.span(row)]
    if result.a == result.b:
        return None
    table = Ratings.from_matrix(two, result.names, scale=None)
    return compare(table, "users", 0, 1, result.conventions)


def _negatives(keep: bool) -> Rework:
    def rework(result: Worked) -> Worked | None:
        if isinstance(result, TypedAverage) and result.keep_negative != keep:
            return TypedAverage(result.weights.tolist(), result.votes.tolist(), keep, result.scale)
        return _using(keep_negative=keep)(result)

    return rework


def _negatives_without_abs(result: Worked) -> Worked | None:
    kept = _negatives(True)(result)
    return kept and SLIPS["no_absolute_value"].rework(kept)


def _everyone(result: Prediction) -> tuple[Any, Any]:
    """Every other row's weight, and its rating in the target's column (NaN if it has none)."""
    rows, columns = result.around.rows, result.around.columns
    others = np.delete(np.arange(len(rows)), result.row)
    pairs = Pairs.of_row(result.seen, result.side, result.row, others)
    weights = Comparison(pairs, result.conventions).weight.value
    ratings = np.full(len(rows), np.nan)
    ratings[columns.column_of[columns.span(result.column)]] = columns.values[
        columns.span(result.column)
    ]
    enough = pairs.shared_counts >= result.conventions.min_shared
    return np.where(enough, weights, np.nan), ratings[others]


def _k_before_filtering(result: Worked) -> Worked | None:
    if not isinstance(result, Prediction) or not result.conventions.k:
        return None
    weights, ratings = _everyone(result)
    left = int(np.sum(~np.isnan(ratings[best_first(weights, result.conventions.k)])))
    return _using(k=left)(result) if left else None


def _unrated_neighbours(result: Worked) -> Worked | None:
    if not isinstance(result, Prediction) or result.conventions.centred:
        return None
    weights, ratings = _everyone(result)
    near = np.sort(best_first(weights, result.conventions.k))
    votes, keep = np.nan_to_num(ratings[near]).tolist(), result.conventions.keep_negative
    return TypedAverage(weights[near].tolist(), votes, keep, (-np.inf, np.inf), result.side)


def _other_side(result: Worked) -> Worked | None:
    if isinstance(result, Weight):
        return _weight_of(_other_side(result.of))
    if isinstance(result, Prediction):
        side: Side = "items" if result.side == "users" else "users"
        return Prediction(result.ratings, result.user, result.item, side, result.conventions)
    if not isinstance(result, Similarity):
        return None
    pairs = result.comparison.pairs
    if max(result.a, result.b) >= len(pairs.columns):
        return None
    side = "items" if pairs.side == "users" else "users"
    return compare(pairs.ratings, side, result.a, result.b, result.conventions)


def _shared_centres(result: Worked) -> Worked | None:
    if not isinstance(result, Prediction) or not result.conventions.centred:
        return None
    pairs = result.around.pairs
    means = mean(pairs.shared[1], "r", SYMBOLS[result.side][4], "")[pairs.of_request[result.chosen]]
    return _within("top", "subtract", lambda rating, _: rating - means)(result)


def _as_weight(result: Worked) -> Worked | None:
    return (
        result.weight if isinstance(result, Similarity) and result.conventions.is_distance else None
    )


def _unclipped(result: Worked) -> Worked | None:
    if not isinstance(result, Average):
        return None
    raw = Worked(result.average, result.index)
    raw.folded = result.folded
    return raw


def _measure(name: str) -> Slip:
    def related(conventions: Any) -> bool:
        return (conventions.measure in DISTANCES) == (name in DISTANCES)

    return Slip(f"The measure was {MEASURES[name]}.", _using(related, measure=name))


def _top(k: int) -> Slip:
    def rework(result: Worked) -> Worked | None:
        some_left_out = isinstance(result, Prediction) and k < len(result.around.eligible)
        return _using(k=k)(result) if some_left_out else None

    return Slip(f"The number of neighbours was k = {k}.", rework)


OTHER_K = {f"k={k}": _top(k) for k in range(1, 6)}

# The commonest come first, and that is the order in which `diagnose` names them.
SLIPS: dict[str, Slip] = {
    "blanks_as_zero": Slip("Blanks were counted as zero ratings.", _blanks_as_zero),
    "lengths_over_all": Slip(
        "The lengths were taken over all ratings, not only the shared ones.",
        _using(lambda c: c.measure in ANGLES, missing="zero"),
    ),
    "shared_only": Slip("Only shared ratings were used, lengths too.", _using(missing="skip")),
    "other_mean": Slip(
        "Pearson's means were taken the other way: over all ratings, or over the shared ones only.",
        _using(
            lambda c: c.measure == "pearson" and c.missing == "skip",
            mean=lambda c: "all" if c.mean == "shared" else "shared",
        ),
    ),
    "cosine": Slip(
        "It is the plain cosine: no means were taken off.",
        _using(lambda c: c.measure not in DISTANCES, measure="cosine"),
    ),
    "no_square_root": Slip("The square root (or p-th root) was left out.", _rewriting(_NO_ROOT)),
    "no_absolute_value": Slip(
        "The absolute value was left out, so minus signs cancelled.",
        _rewriting(_swap("abs", lambda x: x)),
    ),
    "negatives_kept": Slip("Neighbours with a negative similarity were kept.", _negatives(True)),
    "negatives_dropped": Slip("Negative neighbours were left out.", _negatives(False)),
    "negatives_without_abs": Slip(
        "Negative neighbours were kept, and the total weight has no absolute value.",
        _negatives_without_abs,
    ),
    "plain_average": Slip(
        "It is a plain average: the similarities were not used as weights.",
        _rewriting(_either(_COUNTING, _UNWEIGHTED)),
    ),
    "divided_by_count": Slip(
        "The sum was divided by the count of neighbours, not by the total weight.",
        _rewriting(_COUNTING),
    ),
    "centred": Slip("The mean-centred formula was used, not the plain one.", _using(centred=True)),
    "not_centred": Slip(
        "The plain formula was used, with no mean-centring.", _using(centred=False)
    ),
    "shared_centres": Slip(
        "The neighbours' means were taken over the shared ratings only, not over all of theirs.",
        _shared_centres,
    ),
    "mean_not_added": Slip(
        "The mean was not added back at the end.", _within("prediction", "add", lambda _, gap: gap)
    ),
    "k_before_filtering": Slip(
        "The k most similar were chosen first, before dropping those without the rating.",
        _k_before_filtering,
    ),
    "all_neighbours": Slip("All neighbours were used, not only the top k.", _using(k=None)),
    "other_side": Slip("Users and items were swapped: rows for columns.", _other_side),
    "unrated_neighbours": Slip(
        "Those without the needed rating were kept as neighbours, with a rating of zero.",
        _unrated_neighbours,
    ),
    "known_seen": Slip(
        "The known rating was left in, so the similarities saw the answer.",
        _using(hide_known=False),
    ),
    "known_hidden": Slip("The known rating was hidden first.", _using(hide_known=True)),
    "one_shared": Slip("Neighbours with one shared rating were kept.", _using(min_shared=1)),
    "unclipped": Slip("The result was not clipped to the rating scale.", _unclipped),
    **{name: _measure(name) for name in MEASURES if name != "cosine"},
    "as_weight": Slip("The distance was turned into a similarity, 1/(1 + d).", _as_weight),
    "distance_as_weight": Slip(
        "The distance itself was used, not 1/(1 + d).",
        _within("weight", "divide", lambda one, below: below.args[1]),
    ),
    "lengths_added": Slip(
        "The two lengths were added, not multiplied.",
        _within("similarity", "multiply", lambda x, y: x + y),
    ),
    "no_squares": Slip("The numbers were not squared.", _rewriting(_swap("square", lambda x: x))),
    "overlap_twice": Slip(
        "The overlap was counted twice in the union.",
        _within("either", "subtract", lambda sizes, both: sizes),
    ),
    "log_base_ten": Slip(
        "The logarithm was base 10, not the natural one (ln).",
        _within("idf", "ln", lambda x: Expr("log10", x)),
    ),
    "no_logarithm": Slip("The logarithm was left out.", _within("idf", "ln", lambda x: x)),
    "idf_upside_down": Slip(
        "The IDF fraction was upside down.", _within("idf", "divide", lambda n, df: df / n)
    ),
    "raw_count": Slip(
        "The count was not divided by the document's length.",
        _within("tf", "divide", lambda count, words: count),
    ),
    "error_reversed": Slip(
        "The error was taken as rating minus prediction.",
        _within("error", "subtract", lambda guess, true: true - guess),
    ),
    "factors_added": Slip(
        "The factors were added, not multiplied.",
        _within("prediction", "multiply", lambda theta, x: theta + x),
    ),
    "no_half": Slip("The halves in the cost were left out.", _rewriting(_NO_HALF)),
    "no_penalty": Slip(
        "The penalty, the term with λ, was left out.",
        _rewriting(
            _either(*(_inside(role, _swap("add", lambda x, _: x)) for role in ("cost", "gradient")))
        ),
    ),
    "uphill": Slip(
        "The step was added, which goes uphill.", _within("update", "subtract", lambda x, d: x + d)
    ),
    "no_rate": Slip("The step was not scaled by α.", _within("update", "multiply", lambda _, g: g)),
    "head_share": Slip(
        "It is the share that the shelf meets, not the share that it misses.",
        _within("missed", "divide", lambda tail, total: total.args[0] / total),
    ),
    "tail_over_head": Slip(
        "The tail was divided by the head, not by the total.",
        _within("missed", "add", lambda head, tail: head),
    ),
}

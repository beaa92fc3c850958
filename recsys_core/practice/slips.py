"""The usual ways to get another number: other conventions, and slips in the arithmetic.

A slip is the real calculation with one thing changed, so it has a full working of its own.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from operator import add
from typing import Any, NamedTuple, cast

import numpy as np

from ..baselines import Baseline, global_mean, offsets
from ..prediction import SYMBOLS, Prediction, TypedAverage
from ..ratings import REAL_DATA, Ratings, Side
from ..similarities import MEASURES, Comparison, Similarity, compare
from ..sparse.arrays import Floats, best_first
from ..sparse.pairs import Entries, Pairs
from ..sparse.vectors import mean_of, own_mean
from ..working.estimate import Estimate
from ..working.expression import Expr, Given, Quantity, Sum, nodes_of, rewritten
from ..working.steps import Worked
from .small_test import Measured

Asked = Similarity | Prediction  # what can be asked again under other conventions
Rework = Callable[[Worked], Worked | None]  # None: the slip cannot happen in this calculation
Rule = Callable[[Expr], Expr | None]


class Slip(NamedTuple):
    text: str
    rework: Rework


def _swap(op: str, change: Callable[..., Expr | None], role: str = "") -> Rule:
    """Change each such operation: anywhere, or within the steps of one role."""

    def anywhere(node: Expr) -> Expr | None:
        return change(*node.args) if node.op == op else None

    def within(node: Expr) -> Expr | None:
        if node.role != role:
            return None
        body = rewritten(node.args[0], anywhere, enter_steps=False)
        return None if body is node.args[0] else node.rebuilt([body])

    return within if role else anywhere


def _rewriting(*rules: Rule) -> Rework:
    def rework(result: Worked) -> Worked | None:
        formula = result.unclipped if isinstance(result, Estimate) else result.quantity
        slipped = rewritten(formula, lambda n: next(filter(None, (r(n) for r in rules)), None))
        if slipped is formula:
            return None
        return Worked(cast(Quantity, slipped), result.index, folded=result.folded)

    return rework


def _within(role: str, op: str, change: Callable[..., Expr | None]) -> Rework:
    return _rewriting(_swap(op, change, role))


def _first(x: Expr, *others: Expr) -> Expr:
    return x


def _second(x: Expr, y: Expr) -> Expr:
    return y


def _lengths_added(x: Expr, y: Expr) -> Expr | None:
    return x + y if any(node.role == "length" for node in nodes_of(x)) else None


def _using(applies: Callable[[Asked], object] = bool, **changes: Any) -> Rework:
    """The same question under other conventions, where that changes anything."""

    def rework(result: Worked) -> Worked | None:
        if not isinstance(result, Asked) or not applies(result):
            return None
        old, new = result.conventions, replace(result.conventions, **changes)
        words = isinstance(result, Similarity) and new.of_similarity() == old.of_similarity()
        return None if words or new == old else result.again(result.side, new)

    return rework


def _also_of_a_baseline(applies: Callable[[Asked], object] = bool, **changes: Any) -> Rework:
    def rework(result: Worked) -> Worked | None:
        if not isinstance(result, Baseline):
            return _using(applies, **changes)(result)
        old: dict[str, Any] = {"damping": result.damping, "hide_known": result.hide_known}
        cell, new = (result.user, result.item), old | changes
        return None if new == old else Baseline(result.ratings, *cell, **new)

    return rework


def _measure_has(role: str, result: Asked) -> bool:
    comparison = result.comparison if isinstance(result, Similarity) else result.around.comparison
    return any(node.role == role for node in nodes_of(comparison.measure))


def _blanks_as_zero(result: Worked) -> Worked | None:
    """Zeros written into the table first. Where the means are shared, they pull those down too."""
    if isinstance(result, Baseline):
        return _baseline_of_zeros(result)
    if not isinstance(result, Similarity) or not result.conventions.shared_means:
        return _using(lambda asked: not _measure_has("mean", asked), missing="zero")(result)
    if result.a == result.b:
        return None
    two = result.pairs.rows.filled_in(np.array([result.a, result.b]), len(result.pairs.columns), 0)
    table = Ratings.from_matrix(two, result.names, scale=None)
    return compare(table, "users", 0, 1, result.conventions)


def _has_own_means(result: Asked) -> bool:
    rules = result.conventions
    return "mean" in rules.declared.options and not rules.blanks_are_zero


def _negatives(keep: bool, result: Worked) -> Worked | None:
    if isinstance(result, TypedAverage) and result.keep_negative != keep:
        return TypedAverage(result.weights, result.given, keep, result.scale)
    return _using(keep_negative=keep)(result)


def _negatives_without_abs(result: Worked) -> Worked | None:
    kept = _negatives(True, result)
    return kept and SLIPS["no_absolute_value"].rework(kept)


def _everyone(result: Prediction) -> tuple[Floats, Floats]:
    """Every other row's weight, and its rating in the target's column (NaN if it has none)."""
    rows, columns = result.around.rows, result.around.columns
    others = np.delete(np.arange(len(rows)), result.row)
    pairs = Pairs.of_row(result.seen, result.side, result.row, others)
    weights = Comparison(pairs, result.conventions).weight.value
    enough = pairs.shared_counts >= result.conventions.min_shared
    ratings = columns.filled_in(np.array([result.column]), len(rows))[0, others]
    return np.where(enough, weights, np.nan), ratings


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
    votes, keep = np.nan_to_num(ratings[near]), result.conventions.keep_negative
    return TypedAverage(weights[near], votes, keep, (-np.inf, np.inf), result.side)


def _other_side(result: Worked) -> Worked | None:
    if not isinstance(result, Asked):
        return None
    if isinstance(result, Similarity) and max(result.a, result.b) >= len(result.pairs.columns):
        return None
    return result.again("items" if result.side == "users" else "users", result.conventions)


def _shared_centres(result: Worked) -> Worked | None:
    if not isinstance(result, Prediction) or result.conventions.centred is not True:
        return None
    pairs, symbol = result.around.pairs, SYMBOLS[result.side].their_mean
    means = mean_of(pairs.shared[1], "r", symbol, "")[pairs.of_request[result.chosen]]
    return _within("top", "subtract", lambda rating, _: rating - means)(result)


def _baseline_of_zeros(result: Baseline) -> Baseline | None:
    r = result.seen
    if len(r.users) * len(r.items) > REAL_DATA:
        return None
    rows = r.by_user.filled_in(np.arange(len(r.users)), len(r.items), 0)
    filled = Ratings.from_matrix(rows, r.users, r.items, scale=None)
    return Baseline(filled, result.user, result.item, result.damping, hide_known=False)


def _replacing(step: Expr, formula: Expr, result: Worked) -> Worked | None:
    return _rewriting(lambda node: step.rebuilt([formula]) if node is step else None)(result)


def _mean_of_means(result: Worked) -> Worked | None:
    if not isinstance(result, Baseline):
        return None
    r = result.seen
    raters = np.flatnonzero(r.by_user.counts)
    means = Sum(own_mean(r, r.by_user, r"\bar{r}_u")[raters], "u")
    return _replacing(global_mean(r), means / Given("n", len(raters)), result)


def _in_turn(first: Side, result: Worked) -> Worked | None:
    """The second offset averages what the first leaves over, as Koren and LensKit have it."""
    if not isinstance(result, Baseline):
        return None
    r, (before, rows) = result.seen, result.seen.sides(first)
    earlier, later = (offsets(r, one, one.noun[0], result.damping) for one in (before, rows))
    own, count = Entries.all_of(rows), Given("n", rows.counts)
    left_over = Sum(own.given("r") - global_mean(r) - earlier[rows.column_of], own.groups)
    below = count + Given(r"\beta", result.damping) if result.damping else count
    return _replacing(later, left_over / below, result)


def _layers(inner: Callable[..., Expr], outer: Callable[..., Expr]) -> Rework:
    """Change the two additions in (μ + b_u) + b_i."""

    def rule(node: Expr) -> Expr | None:
        if node.role != "baseline":
            return None
        first, second = (n for n in nodes_of(node.args[0], enter_steps=False) if n.op == "add")
        return node.rebuilt([outer(inner(*first.args), second.args[1])])

    return _rewriting(rule)


def _as_weight(result: Worked) -> Worked | None:
    is_distance = result.quantity.role == "distance"
    return result.weight if isinstance(result, Similarity) and is_distance else None


def _unclipped(result: Worked) -> Worked | None:
    if not isinstance(result, Estimate):
        return None
    return Worked(result.unclipped, result.index, folded=result.folded)


def _twin(of_errors: bool, result: Worked) -> Worked | None:
    fits = isinstance(result, Measured) and of_errors == (result.steps[0].quantity.role == "mse")
    return getattr(result, "twin", None) if fits else None


def _measure(name: str, text: str = "") -> Slip:
    def related(result: Asked) -> bool:
        return result.conventions.declared.is_distance == MEASURES[name].is_distance

    return Slip(text or f"The measure was {MEASURES[name].title}.", _using(related, measure=name))


def _top(k: int) -> Slip:
    def leaves_some_out(result: Asked) -> bool:
        return isinstance(result, Prediction) and k < len(result.around.eligible)

    return Slip(f"The number of neighbours was k = {k}.", _using(leaves_some_out, k=k))


_COUNTING = _swap("abs", lambda weight: Given("1", np.ones_like(weight.value)), "bottom")
OTHER_K = {f"k={k}": _top(k) for k in range(1, 6)}

# The commonest come first, and that is the order in which `diagnose` names them.
SLIPS: dict[str, Slip] = {
    "blanks_as_zero": Slip("Blanks were counted as zero ratings.", _blanks_as_zero),
    "other_mean": Slip(
        "The means were taken over all ratings, not only the shared ones.",
        _using(_has_own_means, mean="all"),
    ),
    "lengths_over_all": Slip(
        "The lengths were taken over all ratings, not only the shared ones.",
        _using(partial(_measure_has, "length"), missing="zero"),
    ),
    "shared_only": Slip("Only shared ratings were used, lengths too.", _using(missing="skip")),
    "shared_mean": Slip(
        "The means were taken over the shared ratings only.", _using(_has_own_means, mean="shared")
    ),
    "cosine": _measure("cosine", "It is the plain cosine of the ratings, with no means taken off."),
    "no_square_root": Slip(
        "The square root (or p-th root) was left out.",
        _rewriting(_swap("sqrt", _first), _swap("power", _first, "distance")),
    ),
    "no_absolute_value": Slip(
        "The absolute value was left out, so minus signs cancelled.",
        _rewriting(_swap("abs", _first)),
    ),
    "negatives_kept": Slip(
        "Neighbours with a negative similarity were kept.", partial(_negatives, True)
    ),
    "negatives_dropped": Slip("Negative neighbours were left out.", partial(_negatives, False)),
    "negatives_without_abs": Slip(
        "Negative neighbours were kept, and the total weight has no absolute value.",
        _negatives_without_abs,
    ),
    "plain_average": Slip(
        "It is a plain average: the similarities were not used as weights.",
        _rewriting(_COUNTING, _swap("multiply", _second, "top")),
    ),
    "divided_by_count": Slip(
        "The sum was divided by the count of neighbours, not by the total weight.",
        _rewriting(_COUNTING),
    ),
    "centred": Slip("The mean-centred formula was used.", _using(centred=True)),
    "not_centred": Slip(
        "The plain formula was used, with no mean-centring.", _using(centred=False)
    ),
    "shared_centres": Slip(
        "The neighbours' means were taken over the shared ratings only, not over all of theirs.",
        _shared_centres,
    ),
    "mean_not_added": Slip(
        "The mean was not added back at the end.", _within("prediction", "add", _second)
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
        "The known rating was left in, so the working saw the answer.",
        _also_of_a_baseline(hide_known=False),
    ),
    "known_hidden": Slip(
        "The known rating was hidden first.", _also_of_a_baseline(hide_known=True)
    ),
    "one_shared": Slip("Neighbours with one shared rating were kept.", _using(min_shared=1)),
    "unclipped": Slip("The result was not clipped to the rating scale.", _unclipped),
}
SLIPS |= {name: _measure(name) for name in MEASURES if name not in SLIPS}
SLIPS |= {
    "as_weight": Slip("The distance was turned into a similarity, 1/(1 + d).", _as_weight),
    "distance_as_weight": Slip(
        "The distance itself was used, not 1/(1 + d).",
        _within("weight", "divide", lambda one, below: below.args[1]),
    ),
    "lengths_added": Slip(
        "The two lengths were added, not multiplied.",
        _within("similarity", "multiply", _lengths_added),
    ),
    "no_squares": Slip("The numbers were not squared.", _rewriting(_swap("square", _first))),
    "overlap_twice": Slip(
        "The overlap was counted twice in the union.", _within("either", "subtract", _first)
    ),
    "log_base_ten": Slip(
        "The logarithm was base 10, not the natural one (ln).",
        _within("idf", "ln", lambda x: Expr("log10", x)),
    ),
    "no_logarithm": Slip("The logarithm was left out.", _within("idf", "ln", _first)),
    "idf_upside_down": Slip(
        "The IDF fraction was upside down.", _within("idf", "divide", lambda n, df: df / n)
    ),
    "raw_count": Slip(
        "The count was not divided by the document's length.", _within("tf", "divide", _first)
    ),
    "error_reversed": Slip(
        "The error was taken as rating minus prediction.",
        _within("error", "subtract", lambda guess, true: true - guess),
    ),
    "factors_added": Slip(
        "The factors were added, not multiplied.", _within("prediction", "multiply", add)
    ),
    "no_half": Slip(
        "The halves in the cost were left out.",
        _rewriting(_swap("multiply", _second, "fit"), _swap("divide", _first, "penalty")),
    ),
    "no_penalty": Slip(
        "The penalty, the term with λ, was left out.",
        _rewriting(_swap("add", _first, "cost"), _swap("add", _first, "gradient")),
    ),
    "uphill": Slip("The step was added, which goes uphill.", _within("update", "subtract", add)),
    "no_rate": Slip("The step was not scaled by α.", _within("update", "multiply", _second)),
    "means_as_offsets": Slip(
        "μ was not taken off to make the offsets.", _within("offset", "subtract", _first)
    ),
    "offsets_reversed": Slip(
        "The offsets were taken the wrong way round: μ minus the mean.",
        _within("offset", "subtract", lambda own, mean: mean - own),
    ),
    "mean_of_means": Slip(
        "μ was taken as the mean of the users' means, not of all the ratings.", _mean_of_means
    ),
    "offsets_averaged": Slip(
        "The two offsets were averaged, not added.",
        _within("baseline", "add", lambda x, y: x + y / 2),
    ),
    "offsets_alone": Slip("μ was not added to the offsets.", _layers(_second, add)),
    "no_user_offset": Slip("The user's offset was left out.", _layers(_first, add)),
    "no_item_offset": Slip("The item's offset was left out.", _layers(add, _first)),
    "items_first": Slip(
        "The items' offsets were taken off the user's ratings first, as some books do.",
        partial(_in_turn, "items"),
    ),
    "users_first": Slip(
        "The users' offsets were taken off the item's ratings first, as some books do.",
        partial(_in_turn, "users"),
    ),
    "no_damping": Slip(
        "The offsets were not damped: β was left out.",
        _also_of_a_baseline(lambda asked: asked.conventions.centred == "baseline", damping=0),
    ),
    "mae": Slip("It is the MAE: the misses were averaged without squaring.", partial(_twin, True)),
    "not_averaged": Slip("The squares were not divided by n.", _within("mse", "divide", _first)),
    "other_divisor": Slip(
        "Precision and recall were swapped. Precision divides by the length of the list, and "
        "recall by the number of likes.",
        partial(_twin, False),
    ),
    "head_share": Slip(
        "It is the share that the shelf meets, not the share that it misses.",
        _within("missed", "divide", lambda tail, total: total.args[0] / total),
    ),
    "tail_over_head": Slip(
        "The tail was divided by the head, not by the total.", _within("missed", "add", _first)
    ),
}

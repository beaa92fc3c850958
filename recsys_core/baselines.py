"""A prediction that knows nothing of taste: b = μ + b_u + b_i.

μ is the mean of all ratings. An offset is how far one user's, or one item's, mean is from it.
"""

from collections.abc import Sequence
from math import isnan

import numpy as np

from .ratings import Ratings
from .sparse.arrays import Floats, Ints
from .sparse.pairs import Entries
from .sparse.rows import Rows
from .sparse.vectors import Gap, own_mean
from .working.estimate import Estimate
from .working.expression import Given, Quantity, Sum, denoised
from .working.numbers import shown
from .working.refusal import check_amount, check_choice, refuses_unknown_options

OFFSET_MEANS = {
    "user": "Above 0 is a generous user, and below 0 a harsh one.",
    "item": "Above 0 is an item that people like more than most.",
}


def global_mean(r: Ratings) -> Quantity:
    total = Sum(Entries.all_of(r.by_user).given("r"), r"\mathrm{all}")
    meaning = "The best guess if nothing is known of the user or the item."
    mean = (total / Given("n", len(r))).named(r"\mu", "Mean of all ratings", meaning, "global")
    return r.remember("global mean", lambda: mean)


def offsets(r: Ratings, rows: Rows, letter: str, damping: float) -> Quantity:
    """Each row's mean gap from μ. Damping adds β gaps of 0, so a few ratings move it little."""
    mean, own, meaning = global_mean(r), Entries.all_of(rows, letter), OFFSET_MEANS[rows.noun]
    if damping:
        n, total = Given("n", rows.counts), Sum(own.given("r"), own.groups)
        offset = Gap(total, n * mean) / (n + Given(r"\beta", float(damping)))
    else:
        offset = Gap(own_mean(r, rows, rf"\bar{{r}}_{letter}"), mean)
    named = offset.named(f"b_{letter}", lambda g: f"Offset of {rows.name(g)}", meaning, "offset")
    return r.remember(("offsets", rows.noun, letter, damping), lambda: named)


def baselines(
    r: Ratings, cells: Sequence[Ints], damping: float = 0, letters: str = "ui"
) -> Quantity:
    """The baseline of each (user, item) in turn. `letters` is what the formula calls them."""
    users, items = cells
    of_user = offsets(r, r.by_user, letters[0], damping)[users]
    of_item = offsets(r, r.by_item, letters[1], damping)[items]
    layers = denoised(global_mean(r) + of_user + of_item, max(map(abs, r.scale)))

    def name(t: int) -> str:
        return f"Baseline for {r.cell_name(users[t], items[t])}"

    meaning = "Start from the mean, then add the user's offset and the item's."
    return layers.named(f"b_{{{letters}}}", name, meaning, "baseline")


def of_damping(damping: float) -> str:
    if not damping:
        return "Each offset is a mean minus μ, with no damping."
    return f"Each offset is (Σr − nμ)/(n + β), with damping β = {shown(damping)}."


class Baseline(Estimate):
    def __init__(self, r: Ratings, user: int, item: int, damping: float, hide_known: bool) -> None:
        self.ratings, self.user, self.item = r, user, item
        self.damping, self.hide_known, self.known = damping, hide_known, r.by_user.get(user, item)
        self.seen = seen = r.without(user, item) if hide_known else r
        super().__init__(baselines(seen, (np.array([user]), np.array([item])), damping), seen.scale)
        self.mean = float(global_mean(seen).value)
        self.user_offsets = offsets(seen, seen.by_user, "u", damping).value
        self.item_offsets = offsets(seen, seen.by_item, "i", damping).value
        self.reason = self._why_undefined() if isnan(self.value) else ""

    def layers(self, users: Ints, items: Ints) -> list[Floats]:
        """A piece of the table six ways: μ + b_u + b_i = baselines, + leftovers = ratings."""
        table = self.seen.block(users, items)
        cells = np.repeat(users, len(items)), np.tile(items, len(users))
        usual = baselines(self.seen, cells, self.damping).value.reshape(table.shape)
        left_over = Gap(Given("r", table), Given("b", usual)).value
        parts = self.mean, self.user_offsets[users, np.newaxis], self.item_offsets[items]
        return [np.broadcast_to(part, table.shape) for part in (*parts, usual, left_over, table)]

    def _why_undefined(self) -> str:
        users, items = self.seen.by_user, self.seen.by_item
        other = "" if isnan(self.known) else "other "
        if not len(self.seen):
            return f"There are no {other}ratings to take a mean of."
        name = items.name(self.item) if users.counts[self.user] else users.name(self.user)
        return f"{name} has no {other}ratings, and so no mean. With damping, the offset is 0."


@refuses_unknown_options
def baseline(
    r: Ratings, user: object, item: object, damping: float = 0, hide_known: bool = True
) -> Baseline:
    """Predict a rating as the mean, plus the user's offset, plus the item's."""
    check_amount("damping", damping)
    check_choice("hide_known", hide_known, (True, False))
    return Baseline(r, r.by_user.number(user), r.by_item.number(item), damping, hide_known)

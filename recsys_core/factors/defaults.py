"""The settings that suit a table, whatever its scale and size."""

from typing import NamedTuple

import numpy as np

from ..ratings import HAND_SIZED, REAL_DATA, Ratings

BIAS_REG = 4.0  # as if each user and item had this many more ratings, all of them ordinary
MANY_FACTORS = 20
STEPS = {("als", False): 12, ("als", True): 5, ("descent", True): 20}  # True is from a sketch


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


def bias_reg_for(r: Ratings) -> float:
    """`BIAS_REG`, or less where users and items differ so much that one rating says a lot.

    The best damping is the variance of the noise over the variance of the true offsets.
    """
    if len(r) < REAL_DATA:  # too few to tell
        return BIAS_REG
    total, within = float(r.by_user.values.var()), []
    for rows in r.sides("users"):
        means = rows.totals(rows.values) / np.maximum(rows.counts, 1)
        gaps = rows.values - np.repeat(means, rows.counts)
        if (free := len(r) - np.count_nonzero(rows.counts)) >= HAND_SIZED:
            within.append(float(gaps @ gaps) / free)
    offsets = total - float(np.mean(within or total))
    if offsets <= 1e-9 * total:
        return BIAS_REG
    return float(np.clip(np.ceil((total - 2 * offsets) / offsets), 2, BIAS_REG))


def defaults_for(purpose: str, r: Ratings) -> Defaults:
    """For "biases", "plain", "watching" or "watching biases". A plain λ pulls ratings to 0."""
    small, real = len(r) < HAND_SIZED, len(r) >= REAL_DATA
    if purpose == "biases":  # short rows vary more than their average length says, hence the floor
        return Defaults(noise_level(r) + 0.7 * unit_of(r, biases=True), 80)
    if purpose == "plain":
        if small:
            return Defaults(0.1 * unit_of(r, biases=False), 300)
        return Defaults(noise_level(r) / 7, 300) if real else Defaults(noise_level(r) / 3, 60)
    # A run to watch is short enough to follow, and its λ is a round number.
    if purpose == "watching biases" and not small:
        reg = noise_level(r) + 1.5 * unit_of(r, biases=True) if real else 0.9 * noise_level(r)
        return Defaults(float(f"{reg:.2g}"), 60 if real else 80)
    share = 0.7 if real else 0.3
    return Defaults(0.1 if small else float(f"{share * noise_level(r):.0e}"), 60 if real else 80)


def steady_rate(r: Ratings) -> float:
    """A round α that suits a small table. More ratings in a row, or larger ones, need less."""
    busiest = max(r.by_user.counts.max(), r.by_item.counts.max(), 4)
    return float(f"{0.6 / (busiest * max(*map(abs, r.scale), 5)):.0e}")

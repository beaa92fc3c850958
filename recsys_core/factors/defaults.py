"""The settings that suit a table, whatever its scale and size."""

from typing import NamedTuple

import numpy as np

from ..ratings import REAL_DATA, Ratings

BIAS_REG = 4.0  # as if each user and item had this many more ratings, all of them ordinary
MANY_FACTORS = 20
HAND_SIZED = 50  # with fewer ratings, a table is an exercise, and is meant to be fitted closely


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

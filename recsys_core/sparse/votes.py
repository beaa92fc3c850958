"""A shortcut round the item-based list formula. Tests hold it to the explained scores."""

from collections.abc import Callable

import numpy as np

from ..content import liking, liking_scale
from ..ratings import Ratings
from ..working.expression import Given
from .arrays import Floats, Ints


def all_item_votes(
    r: Ratings, rated: Ints, likes: Floats
) -> tuple[Floats, Callable[[int], Floats]]:
    """The item-based score of every item, and the votes that add up to any one of them.

    A cosine is a dot product of unit vectors, so Σ_j cos(i, j) × liking_j is the dot product of
    item i's unit vector with Σ_j liking_j × (item j's unit vector): two passes over the ratings.
    """
    items = r.by_item

    def unit_vectors() -> tuple[Floats, Floats]:
        entries = liking(Given("r", items.values), liking_scale(r)).value
        lengths = np.sqrt(np.bincount(items.row_of, entries**2, len(items)))
        return entries / np.where(lengths > 0, lengths, 1)[items.row_of], lengths

    units, lengths = r.remember("unit item vectors", unit_vectors)
    positions = items.positions(rated)
    terms = units[positions] * np.repeat(likes, items.counts[rated])
    taste = np.bincount(items.column_of[positions], terms, len(r.users))
    scores = np.bincount(items.row_of, units * taste.take(items.column_of), len(items))
    voter = np.repeat(np.arange(len(rated)), items.counts[rated])

    def votes_for(item: int) -> Floats:
        own = np.zeros(len(r.users))
        own[items.rated(item)[0]] = units[items.starts[item] : items.starts[item + 1]]
        votes = np.bincount(voter, terms * own[items.column_of[positions]], len(rated))
        return np.where(lengths[rated] > 0, votes, np.nan)

    return np.where(lengths > 0, scores, np.nan), votes_for

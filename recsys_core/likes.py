"""Factors of who likes what. A like is 1, and every other cell is 0, blanks included.

A model of ratings learns only from what people chose to rate. This one learns from the choosing,
so it makes better lists, and it works on plays and clicks, where nobody says what they dislike.
"""

from dataclasses import replace

import numpy as np

from .ratings import Ratings
from .sparse.arrays import Floats
from .sparse.ridge import blocks_of, weighted_sums

FACTORS, SWEEPS = 96, 5


class LikeFactors:
    """ALS on ½ Σ (θᵀx − like)² + (λ/2) (Σ x² + Σ θ²), over all cells.

    Every row has a value in every column, so all rows of a side share one matrix of equations.
    """

    def __init__(self, r: Ratings) -> None:
        liked = r.keeping(r.likes(r.by_user.values))
        rows, self.items = liked.by_user, r.items
        # Someone who likes everything says less with each like.
        weights = rows.counts[rows.row_of].astype(float) ** -0.25
        users, items = replace(liked, by_user=replace(rows, values=weights)).sides("users")
        # Nearly what chance alone would give the strongest factor. Weaker ones shrink to 0.
        used = [max(np.count_nonzero(side.counts), 1) for side in (users, items)]
        self.reg = 0.8 * float(np.sqrt((weights**2).sum() / used).sum()) or 1.0
        factors = min(FACTORS, len(users), len(items))
        self.x: Floats = np.random.RandomState(0).normal(
            0, len(items) ** -0.5, (len(items), factors)
        )
        by_user, by_item = blocks_of(users), blocks_of(items)
        for _ in range(SWEEPS):
            theta = weighted_sums(by_user, len(users), self.x) @ self._inverse(self.x)
            self.x = weighted_sums(by_item, len(items), theta) @ self._inverse(theta)
        self.inverse = self._inverse(self.x)

    def _inverse(self, held: Floats) -> Floats:
        return np.linalg.inv(held.T @ held + self.reg * np.eye(held.shape[1])).astype(float)

    def of_items(self, r: Ratings) -> Floats:
        """Items × factors for the items of `r`, matched by label. An unknown item has zeros."""
        if r.items == self.items:
            return self.x
        place_of = {item: place for place, item in enumerate(self.items)}
        at = np.array([place_of.get(item, -1) for item in r.items], np.intp)
        return np.where(at[:, None] >= 0, self.x[at], 0)

"""A head start for ALS: the main directions in the most rated items, which are nearly dense."""

import numpy as np

from ..ratings import Ratings
from .arrays import Floats

MOST_ITEMS, MOST_CELLS = 600, 4_000_000
ROUNDS = 4


def sketch(r: Ratings, factors: int, damping: float, seed: int) -> dict[str, Floats]:
    """Damped mean offsets as biases, and a rough SVD of what they leave as item factors."""
    users, items = r.sides("users")
    gaps = items.values - items.values.mean()
    b = np.bincount(items.row_of, gaps, len(items)) / np.maximum(items.counts + damping, 1)
    gaps -= np.repeat(b, items.counts)
    c = np.bincount(items.column_of, gaps, len(users)) / np.maximum(users.counts + damping, 1)
    x, theta = np.zeros((factors, len(items))), np.zeros((factors, len(users)))
    start = {"x": x, "theta": theta, "b": b, "c": c}
    if not factors:
        return start

    head = items.most_rated_first[: max(min(MOST_ITEMS, MOST_CELLS // len(users)), factors)]
    at, unit = items.positions(head), float(gaps.std()) or 1.0
    raters, left_over = items.column_of[at], np.zeros((len(head), len(users)), np.float32)
    left_over[np.repeat(np.arange(len(head)), items.counts[head]), raters] = (
        gaps[at] - c[raters]
    ) / unit
    directions = np.random.RandomState(seed).normal(size=(len(head), factors)).astype(np.float32)
    for _ in range(ROUNDS):  # each round turns them towards the strongest ones
        strengths = directions.T @ left_over
        directions = np.linalg.qr(left_over @ strengths.T)[0]
    sizes = np.sqrt(unit * np.linalg.norm(directions.T @ left_over, axis=1).astype(float))
    x[: len(sizes), head] = (directions * sizes).T
    return start

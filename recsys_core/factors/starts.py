"""Where a run begins: at random, at given factors, or from a sketch of the answer."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..ratings import REAL_DATA, Ratings
from ..sparse.arrays import Floats
from ..working.refusal import RefusalError
from .defaults import unit_of
from .half_steps import best_biases, solve_side
from .setup import Parameters, Setup

MOST_ITEMS, MOST_CELLS = 600, 4_000_000
ROUNDS = 4
POPULARITY = 0.3
SLOPE_REG = 20  # users who all rated about as much show no trend


def random_start(setup: Setup, factors: int, seed: int) -> list[Floats]:
    """Small random values. With one α they have two decimals, to check the first step by hand."""
    r, random = setup.ratings, np.random.RandomState(seed)  # frozen, so a link keeps its run
    size = 0.1 if len(r) >= REAL_DATA else 0.3
    unit = 1 if setup.rate else unit_of(r, setup.biases) ** 0.5
    sides = r.sides("items")
    return [
        random.normal(0, size, (factors, len(s))).round(2) * unit * (s.counts > 0) for s in sides
    ]


def given_start(r: Ratings, start: tuple[Any, Any]) -> list[Floats]:
    x, theta = (np.array(part, float) for part in start)
    shapes = [(len(side), *x.shape[-1:]) for side in r.sides("items")]
    if [x.shape, theta.shape] != shapes or not np.all(np.abs(np.vstack([x, theta])) < 1e50):
        raise RefusalError(
            f"start must be (X, Theta): {len(r.items)} and {len(r.users)} rows of finite "
            "numbers, with one column for each factor."
        )
    return [x.T.copy(), theta.T.copy()]


def _popularity(r: Ratings, factors: int) -> Floats:
    """An item's first factor is pulled towards how well known it is, and the others towards 0.

    A user's first factor is then their taste for hits, which even a little-rated item can use.
    """
    counts, anchor = r.by_item.counts, np.zeros((factors, len(r.items)))
    usual = counts @ counts / len(r)
    anchor[0] = POPULARITY * unit_of(r, biases=True) ** 0.5 * np.log((counts + 0.5) / (usual + 0.5))
    return anchor


def _usual_biases(setup: Setup, item_biases: Floats) -> Floats:
    """People who rate a lot are often harsher. So fit a line to their biases against ln n.

    It is read at n + 1, as the rating to be predicted is one more.
    """
    users = setup.ratings.by_user
    biases = best_biases(setup, users, item_biases)
    n = np.maximum(users.counts, 1)
    trust = users.counts / (n + setup.bias_reg)  # the share of a mean gap that damping leaves
    middle = trust @ np.log(n) / trust.sum()
    along = np.log(n) - middle
    slope = along @ biases / (trust @ along**2 + SLOPE_REG)
    return np.asarray(slope * (np.log(users.counts + 1) - middle))


def sketch(setup: Setup, factors: int, seed: int) -> tuple[Setup, Parameters]:
    """The setup with its anchors, damped mean offsets as biases, and factors from what they leave.

    The users' factors are fitted to the items', unless that is the run's own first step.
    """
    (users, items), mean = setup.ratings.sides("users"), setup.mean
    b = _rough_item_biases(setup)
    x, theta = np.zeros((factors, len(items))), np.zeros((factors, len(users)))
    if not factors:  # the first step finds the users' biases
        return setup, {"x": x, "theta": theta, "b": b, "c": np.zeros(len(users))}
    # Where ratings are too few to show a taste, their number still says something.
    anchors = {"x": _popularity(setup.ratings, factors), "c": _usual_biases(setup, b)}
    setup = replace(setup, anchors=anchors)
    c = best_biases(setup, users, b)
    gaps = items.values - mean - b.take(items.row_of) - c.take(items.column_of)
    # The anchor joins the weakest factor. Alone it is 0 in a full table, and would stay so.
    x = anchors["x"] + _strongest_factors(setup.ratings, gaps, factors, seed)[::-1]
    start = {"x": x, "theta": theta, "b": b, "c": c}
    return setup, solve_side(setup, start, "users") if setup.method == "descent" else start


def _rough_item_biases(setup: Setup) -> Floats:
    """Damped twice as hard, as the users' biases are still part of the noise."""
    rows, counts = setup.ratings.by_user, setup.ratings.by_item.counts
    gaps = np.bincount(rows.column_of, rows.values - setup.mean, len(counts))
    return gaps / (counts + (2 * setup.bias_reg or 1e-300))


def _strongest_factors(r: Ratings, gaps: Floats, factors: int, seed: int) -> Floats:
    """A rough SVD of the gaps, given by item, over the most rated items. The others get 0."""
    users, items = r.sides("users")
    head = items.most_rated_first[: max(min(MOST_ITEMS, MOST_CELLS // len(users)), factors)]
    at, unit = items.positions(head), float(gaps.std()) or 1.0
    table = np.zeros((len(head), len(users)), np.float32)
    lines = np.repeat(np.arange(len(head)), items.counts[head])
    table[lines, items.column_of[at]] = gaps[at] / unit
    directions = np.random.RandomState(seed).normal(size=(len(head), factors)).astype(np.float32)
    for _ in range(ROUNDS):  # each round turns them towards the strongest ones
        directions = np.linalg.qr(table @ (directions.T @ table).T)[0]
    sizes = np.sqrt(unit * np.linalg.norm(directions.T @ table, axis=1).astype(float))
    x = np.zeros((factors, len(items)))
    x[: len(sizes), head] = (directions * sizes).T
    return x

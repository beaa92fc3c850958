"""Ratings to time things on."""

from pathlib import Path

import numpy as np


def invented(users, items, count=1_000_000, seed=0):
    """Invented ratings with a long tail, as (users, items, values). No cell is rated twice."""
    random = np.random.default_rng(seed)
    activity, appeal = random.lognormal(0, 0.9, users), 1 / (np.arange(items) + 30) ** 0.9
    cells = np.zeros(0, np.int64)
    while len(cells) < count:
        user_of = random.choice(users, count // 4, p=activity / activity.sum())
        item_of = random.choice(items, count // 4, p=appeal / appeal.sum())
        cells = np.union1d(cells, user_of * items + item_of)
    user_of, item_of = np.divmod(np.sort(random.permutation(cells)[:count]), items)
    taste = random.normal(0, 0.4, users)[user_of] + random.normal(0, 0.5, items)[item_of]
    return user_of, item_of, np.clip(np.rint(3.5 + taste + random.normal(0, 0.8, count)), 1, 5)


def triples_in(path):
    """A file whose lines start with a user's number, an item's and a rating, by "," or "::"."""
    lines = Path(path).read_text().replace("::", ",").splitlines()
    *ids, values = np.loadtxt(
        lines, delimiter=",", usecols=(0, 1, 2), skiprows=int(lines[0][0].isalpha())
    ).T
    return [*(np.unique_inverse(own)[1] for own in ids), values]


def split(triples, seed=0):
    held = np.random.default_rng(seed).random(len(triples[0])) < 0.2
    return [part[~held] for part in triples], [part[held] for part in triples]


def filled(users, items, seed=0):
    """A table with four cells in five rated, such as a survey's, as (users, items, values)."""
    random = np.random.default_rng(seed)
    user_of, item_of = np.nonzero(random.random((users, items)) < 0.8)
    return user_of, item_of, random.integers(1, 6, len(user_of)).astype(float)

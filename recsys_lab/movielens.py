"""The bundled MovieLens ratings: one read-only copy for all visitors."""

from functools import cache

import numpy as np

from recsys_core import Ratings
from recsys_core.sparse.inputs import article_first

from .paths import ASSETS

CREDIT = "MovieLens ratings: GroupLens Research (Harper and Konstan 2015), for research use."
ENOUGH_TO_BE_REAL = 200  # with fewer ratings than this, lists and tests use MovieLens


@cache
def movielens() -> Ratings:
    with np.load(ASSETS / "movielens" / "ratings.npz") as saved:
        titles, tags = (saved[name].tobytes().decode().split("\n") for name in ("titles", "genres"))
        cells = saved["user"].astype(int), saved["film"].astype(int), saved["half_stars"] / 2
    users = [f"U{number + 1}" for number in range(cells[0].max() + 1)]
    genres: list[list[str]] = [film.split("|") if film else [] for film in tags]
    return Ratings.from_indices(users, [*map(article_first, titles)], *cells, (0.5, 5), genres)

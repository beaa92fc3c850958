"""The bundled MovieLens ratings: one read-only copy for all visitors."""

from functools import cache

import numpy as np

from recsys_core import Ratings

from .paths import ASSETS

CREDIT = "MovieLens ratings: GroupLens Research (Harper and Konstan 2015), for research use."
ENOUGH_TO_BE_REAL = 200  # with fewer ratings than this, lists and tests use MovieLens


@cache
def movielens() -> Ratings:
    with np.load(ASSETS / "movielens" / "ratings.npz") as saved:
        titles, genres = (
            saved[name].tobytes().decode().split("\n") for name in ("titles", "genres")
        )
        user_of = saved["user"].astype(np.intp)
        return Ratings.from_indices(
            [f"U{number + 1}" for number in range(user_of.max() + 1)],
            titles,
            user_of,
            saved["film"].astype(np.intp),
            saved["half_stars"] / 2,
            (0.5, 5),
            [film.split("|") if film else [] for film in genres],
        )

"""The class's ratings as data, and what they say about one of its members."""

from functools import lru_cache

import numpy as np

from recsys_core import Ratings
from recsys_core.prediction import Prediction
from recsys_core.similarities import Conventions
from recsys_core.sparse.batches import most_alike

from ..widgets.layout import card, fold, note
from ..widgets.markup import Content
from ..widgets.parts import cells_used
from ..widgets.working import headline, step_list
from . import rooms

SCALE = (1, 5)
_RULES = Conventions("pearson", k=5, centred=True, min_shared=3)


def class_ratings(room: rooms.Room) -> Ratings | None:
    given: dict[str, dict[str, int]] = {}
    for name, item, stars in rooms.ratings(room):
        given.setdefault(name, {})[item] = stars
    items = [item for item in room.items if any(item in own for own in given.values())]
    rows = [[own.get(item) for item in items] for own in given.values()]
    return Ratings.from_matrix(rows, list(given), items, SCALE) if given else None


@lru_cache(maxsize=8)
def _final_ratings(code: str, revision: int) -> Ratings | None:
    room = rooms.with_code(code)
    return class_ratings(room) if room else None


def about_me(room: rooms.Room, me: str) -> Content:
    """My nearest classmate, and a prediction: of a blank if I left one, or else of a rating."""
    r = _final_ratings(room.code, room.revision)
    if r is None or me not in r.users:
        return note("You rated nothing, so there is nothing to go on. That is the cold start.")
    by_popularity = [r.items[item] for item in r.by_item.most_rated_first]
    items = sorted(by_popularity, key=lambda item: not np.isnan(r.get(me, item)))
    guesses = (
        Prediction(r, r.by_user.number(me), r.by_item.number(item), "users", _RULES)
        for item in items
    )
    guess = next((one for one in guesses if not one.reason), None)
    alike = most_alike(r, "users", r.by_user.number(me), _RULES)
    if guess is None or alike is None:
        return note("Nobody rates like you yet. That takes three shared ratings that vary.")
    true = r.get(me, r.items[guess.item])
    why = "From your five nearest classmates, or as many as there are."
    why += "" if np.isnan(true) else f" You gave it {true:g}, which was hidden first."
    return [
        card(
            None,
            headline(
                f"Your nearest classmate: {alike.names[1]}",
                alike.value,
                "Pearson similarity: 1 is the same taste.",
            ),
            cells_used(alike),
            fold("The working", step_list(alike.steps), style=""),
        ),
        card(
            None,
            headline(f"You on {r.items[guess.item]}", guess.value, why, 2),
            fold("The working", step_list(guess.steps), style=""),
        ),
    ]

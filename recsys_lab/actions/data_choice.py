"""The actions that change which ratings the lessons use."""

from dataclasses import replace

from recsys_core import Ratings, RefusalError
from recsys_core.ratings import Scale
from recsys_core.working.numbers import shown

from ..lessons import example_changes
from ..state.settings import SELECTIONS, TRAINING, defaults
from ..state.table import table_of
from ..state.visitor import Visitor
from .choosing import apply
from .dispatch import action, rework

_FRESH = defaults(*SELECTIONS, *TRAINING, "use_lists", "use_neighbours", "suggestion", "shelf")
# The small matrix leaves the link with the other data chosen, and is kept if it is the user's own.
_LARGE = _FRESH | defaults("table", "example")


@action
def use_data(visitor: Visitor, name: str) -> None:
    chosen = {
        "movielens": _LARGE | {"data": "movielens", "demand": "movielens", "use_genres": True},
        "upload": _LARGE | {"data": "upload", "demand": "data"},
    }.get(name) or _FRESH | {"demand": "data"} | example_changes(name, visitor.page or "")
    apply(visitor, chosen)


def use_ratings(visitor: Visitor, ratings: Ratings, name: str) -> None:
    changes = {"demand": "data", "use_genres": bool(ratings.genres), "clicks": 0}
    if table := table_of(ratings):
        rework(visitor, **_FRESH | changes | {"data": "table", "example": "own", "table": table})
        visitor.pasted_table = table
        visitor.faults.clear()
    else:
        visitor.upload, visitor.upload_name = ratings, name
        apply(visitor, _LARGE | changes | {"data": "upload"})


def _usual_scale(r: Ratings) -> Scale:
    """Ratings from 2 to 4 were most likely given out of 5."""
    low, high = r.scale
    if low < 0:
        return low, max(high, low + 1)
    top = next((top for top in (1, 5, 7, 10, 100) if high <= top), high)
    return min(low, 1 if top > 1 else 0), top


def scaled(r: Ratings, low: float | None = None, high: float | None = None) -> Ratings:
    usual = _usual_scale(r)
    low = usual[0] if low is None else low
    high = usual[1] if high is None else high
    if low > r.scale[0] or high < r.scale[1] or low >= high:
        span = f"{shown(r.scale[0])} to {shown(r.scale[1])}"
        raise RefusalError(f"The ratings run from {span}, so the scale must cover that.")
    return replace(r, stated_scale=(low, high))

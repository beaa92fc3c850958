"""The actions that change which ratings the lessons use."""

from recsys_core import Ratings, RefusalError

from ..lessons import example_changes
from ..state import uploads
from ..state.settings import SELECTIONS, TRAINING, defaults
from ..state.table import table_of
from ..state.visitor import Visitor
from .choosing import apply
from .dispatch import action, rework

_FRESH = defaults(
    *SELECTIONS, *TRAINING, "use_lists", "use_neighbours", "suggestion", "shelf", "upload"
)
# The small matrix leaves the link with the other data chosen, and is kept if it is the user's own.
_LARGE = _FRESH | defaults("table", "example")


@action
def use_data(visitor: Visitor, name: str) -> None:
    chosen = {
        "movielens": _LARGE | {"data": "movielens", "demand": "movielens", "use_genres": True}
    }.get(name) or _FRESH | {"demand": "data"} | example_changes(name, visitor.page or "")
    apply(visitor, chosen)


def use_ratings(visitor: Visitor, ratings: Ratings, name: str) -> None:
    changes = {"demand": "data", "use_genres": False, "clicks": 0}
    if not ratings.implicit and (table := table_of(ratings)):
        rework(visitor, **_FRESH | changes | {"data": "table", "example": "own", "table": table})
        visitor.pasted_table = table
        visitor.faults.clear()
    else:
        key = uploads.secret()[:8]
        uploads.keep(visitor.browser, key, uploads.Upload(name, ratings))
        use_upload(visitor, key)


def use_upload(visitor: Visitor, key: str) -> None:
    if not (upload := uploads.upload(visitor.browser, key)):
        raise RefusalError("That upload is no longer here. Upload the file again.")
    chosen = {"data": "upload", "upload": key, "demand": "data"}
    apply(visitor, _LARGE | chosen | {"use_genres": bool(upload.ratings.genres)})

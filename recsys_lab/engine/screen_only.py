"""The settings that one screen needs. A link that is handed out must carry no other work."""

from ..state.settings import DEFAULT, Settings, defaults
from .view import View

# By page, the groups of settings that it reads. "source" is the chosen ratings.
_MATRIX = "source", "rules", "prediction"
_USES = {
    "": ("stars", "films_page"),
    "learn": ("learn",),
    "long-tail": ("long_tail",),
    "similarity": (*_MATRIX, "similarity"),
    "user-based": _MATRIX,
    "item-based": _MATRIX,
    "content-based": ("content", "cell"),
    "baseline": _MATRIX,
    "factorization": ("source", "factorization", "cell"),
    "film-map": ("film_map", "stars"),
    "cold-start": ("cold_start",),
    "compare": ("compare",),
    "quiz": ("quiz",),
    "recap": (),
    "teach": ("worksheets",),
    "data": ("source",),
}


def _shows_chosen_data(view: View) -> bool:
    """For the pages that may show MovieLens, or an example of their own, instead."""
    state, page = view.settings, view.page
    if page == "long-tail":
        return state.long_tail.demand == "data"
    if page == "content-based":
        return state.content.use_genres and bool(view.ratings.genres)
    tests = page in ("film-map", "compare") or (page == "cold-start" and state.cold_start.newcomer)
    return tests and view.real_data[0] is view.ratings


def screen_only(view: View) -> Settings:
    """A page of an instructor's own may read any calculator's settings."""
    state, page = view.settings, view.page
    if page not in _USES:
        return state.changed(**defaults("learn", "quiz", "worksheets"))
    names = {*defaults("display", *_USES[page])}
    if _shows_chosen_data(view):
        names |= {*defaults("source")}
    if not view.editable:
        names -= {"table", "example"}
    return DEFAULT.changed(**{name: state[name] for name in names})

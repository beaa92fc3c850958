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
_ON_REAL_DATA = "film-map", "cold-start", "compare", "content-based"


def screen_only(view: View) -> Settings:
    """A page of an instructor's own may read any calculator's settings."""
    state, page = view.settings, view.page
    if page not in _USES:
        return state.changed(**defaults("learn", "quiz", "worksheets"))
    names = {*defaults("display", *_USES[page])}
    on_real_data = page in _ON_REAL_DATA and view.real_data[0] is view.ratings
    if on_real_data or (page == "long-tail" and state.long_tail.demand == "data"):
        names |= {*defaults("source")}
    if not view.editable:
        names -= {"table", "example"}
    return DEFAULT.changed(**{name: state[name] for name in names})

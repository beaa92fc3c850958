"""You as the new user: your stars, and each method's list for you."""

from collections.abc import Callable
from typing import Any, NamedTuple

from recsys_core import Ratings, recommend
from recsys_core.likes import LikeFactors
from recsys_core.recommendation import LIST_METHODS, list_model
from recsys_core.working.suggestions import Suggestion, Suggestions

from .. import ui
from ..files.cells import distinct
from ..widgets.stars import star_row
from .selection import to_rate, well_known

TEXT = ui.text_of("cold-start")
LENGTH = 5  # of each list


class Newcomer(NamedTuple):
    ratings: Ratings  # with you as the last user
    stars: dict[int, float]
    lists: dict[str, Suggestions | None]  # None while the model trains
    opened: Suggestion | None


def own_stars(view: ui.View, r: Ratings) -> dict[int, float]:
    """Those of your ratings that fit these data, the latest last."""
    low, high = r.scale
    stars = ((r.by_item.find(name), n) for name, n in view.settings.cold_start.stars)
    return {item: n for item, n in stars if item is not None and low <= n <= high}


def result(
    view: ui.View, methods: tuple[str, ...] = tuple(TEXT["methods"]), base: Ratings | None = None
) -> Newcomer:
    state, base = view.settings.cold_start, base or view.real_data[0]
    given = own_stars(view, base)
    mine = {base.items[item]: n for item, n in given.items()}
    view.tables["data"] = [("item", "rating"), *mine.items()]
    you = "You" if "You" not in base.users else distinct([*base.users, "You"])[-1]
    r = base.with_user(you, mine)
    fit: Callable[[Ratings], Any] = LikeFactors if base.implicit else list_model
    model = view.worked_out(base, fit, keep=1) if "factorization" in methods else None

    def suggest(method: str) -> Suggestions | None:
        if method in ("content", "hybrid") and not r.genres:
            return Suggestions([], TEXT["no_genres"])
        if method == "factorization" and model is None:
            return None
        least = well_known(r) if method == "content" else 0
        return recommend(r, you, LENGTH, method, min_ratings=least, model=model, fallback=False)

    lists = {name: suggest(name) for name in [*methods, *["predicted"] * state.rank_by_prediction]}
    method, item = state.suggestion or ("", 0)
    opened = next((one for one in lists.get(method) or () if one.column == item), None)
    if opened:
        view.pace(opened.working, decimals=2)
    return Newcomer(r, given, lists, opened)


def stars(view: ui.View, you: Newcomer) -> ui.Content:
    """A few varied items to rate, and a search for any other."""
    base = view.real_data[0]

    def row(item: int) -> ui.Html:
        return star_row(base, item, you.stars.get(item))

    offered = dict.fromkeys([*to_rate(base), *you.stars])
    return [list(map(row, offered)), ui.search_box(view, "Another", base, base.by_item, row)]


def suggestions(view: ui.View, you: Newcomer, method: str) -> ui.Html:
    found = you.lists[method]
    if found is None:
        return ui.card(LIST_METHODS[method], ui.progress_bar("Learning the items’ factors…"))

    def entry(one: Suggestion) -> ui.Html:
        name, changes = ui.tag("bdi", one.item), {"suggestion": (method, one.column)}
        choose = ui.inline(name, changes, pressed=one is you.opened)
        share = max(one.score / found[0].score, 0) if found[0].score > 0 else 0
        look = {"style": f"--share:{share:.2f}", "title": f"{one.item}. {(why := one.why)}"}
        return ui.tag("li", choose, ui.tag("small", why), **look)

    listed = ui.tag("ol.plain", map(entry, found), data_list=method)
    body = listed if found else ui.note(found.reason)
    how = ui.small(TEXT["methods"].get(method))
    return ui.card(LIST_METHODS[method], how, body, style=method)


def working(view: ui.View, you: Newcomer) -> ui.Html:
    """The score of the suggestion that is open, beside the ratings that it uses."""
    one, (method, item) = you.opened, view.settings.cold_start.suggestion or ("", 0)
    if one is None:
        return ui.small("Pick any suggestion to see its working.")
    cell, last = you.ratings.by_user.cell(len(you.ratings.users) - 1, item), one.steps[-1]
    used = [cell, *sorted(c for number in last.numbers for c in number.cells), *sorted(last.cells)]
    roles = ui.Roles({cell[1:]: "target"}, {cell.row: "target"}, legend={"target": "suggested"})
    title = ui.tag("h2", f"{LIST_METHODS[method]}: the working")
    top = ui.row(title, ui.changer("Close", {"suggestion": None}), style="spread")
    score = ui.answer(view, f"Score of {one.item}", one.score, one.why, 2), ui.paced_steps(view)
    body = ui.beside(score, ui.ratings_slice(you.ratings, roles, used))
    return ui.tag("div.card", top, body, data_arrive=True, data_key=f"{method}{item}", tabindex=-1)

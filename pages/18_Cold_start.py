"""What to do with a user who has just arrived."""

import streamlit as st

from recsys_core import Ratings
from recsys_core.prediction import Prediction
from recsys_core.recommendation import METHODS, Suggestions, list_model, recommend, varied_items
from recsys_core.similarities import Conventions, compare, middle_of
from recsys_core.working.numbers import counted, shown
from recsys_lab.calculators.selection import well_known
from recsys_lab.engine.bridge import calculator
from recsys_lab.engine.view import View
from recsys_lab.files.cells import distinct
from recsys_lab.state.table import ratings_of
from recsys_lab.widgets import controls, conventions
from recsys_lab.widgets.layout import card, columns, grid, note, presets, progress_bar, small
from recsys_lab.widgets.markup import Content, Html, tag
from recsys_lab.widgets.matrix import Roles, editor, ratings_slice
from recsys_lab.widgets.picker import search_box
from recsys_lab.widgets.ratings_card import data_button, edit_buttons
from recsys_lab.widgets.stars import star_row
from recsys_lab.widgets.working import answer, paced_steps

PARTS = {False: "1 The lecture’s new user", True: "2 You are the new user"}
LIST_LENGTH = 5
REMEDIES = card(
    "Four remedies",
    tag(
        "ol.plain",
        tag("li", tag("b", "Popular items"), " need no ratings from the new user."),
        tag("li", tag("b", "Content-based"), " suggestions work from one liked item."),
        tag("li", tag("b", "A hybrid"), " mixes in other evidence, such as age or region."),
        tag("li", tag("b", "Ask"), " for a few varied ratings at sign-up."),
    ),
)
HOW = {
    "popular": "The most rated. The same for everyone.",
    "content": "Genres like those that you liked.",
    "hybrid": "Genre match × popularity.",
    "users": "What the 30 most similar users liked.",
    "items": "Rated like the ones that you liked.",
    "factorization": "Your factors, fitted to your ratings.",
}


def lesson(view: View) -> Content:
    part = _newcomer(view) if view.settings.cold_start.newcomer else _lectures_user(view)
    return [presets(view), controls.tabs(view, "newcomer", PARTS, "Parts"), part]


def _lectures_user(view: View) -> Content:
    r = ratings_of(view.settings.cold_start.with_u5)
    new = len(r.users) - 1
    blanks = [i for i in range(len(r.items)) if r.by_user.find(new, i) is None]
    item = (
        view.settings.cold_start.blank_item
        if view.settings.cold_start.blank_item in blanks
        else [*blanks, 0][0]
    )
    name, lenient = r.users[new], Conventions(min_shared=1)
    by_items, by_users = (
        Prediction(r, new, item, "items", lenient),
        Prediction(r, new, item, "users", Conventions()),
    )
    view.pace(by_items, about=item)
    view.tables["data"] = r
    lone = by_items.seen.by_user.counts[new] == 1

    roles = Roles({(new, item): "target"}, {new: "target"}, legend={"target": "to predict"})
    inputs = card(
        f"{name} has rated {counted(int(r.by_user.counts[new]), 'item')}",
        editor(view, "with_u5", roles, pick=lambda _, column: {"blank_item": column}),
        edit_buttons(view, "with_u5"),
        controls.labelled(
            "Predict",
            controls.menu(
                ((i, r.items[i]) for i in blanks or [item]), item, "choose", "blank_item"
            ),
        ),
        lone and small(f"Try giving {name} a second rating, and watch both methods come to life."),
    )
    lone_meaning = (
        "With one rated item, the similarity cancels. Every prediction is just that one rating."
    )
    working = [
        answer(
            view,
            f"Item-based: {name} on {r.items[item]}",
            by_items.value,
            by_items.reason
            or (lone_meaning if lone else "With more ratings, the similarities start to matter."),
            2,
        ),
        conventions.in_force(lenient.of_prediction()),
        paced_steps(view),
        view.spoiler(
            grid(
                "Item-based predictions",
                ["Every blank", *(r.items[i] for i in blanks)],
                [
                    [
                        name,
                        *(shown(Prediction(r, new, i, "items", lenient).value, 2) for i in blanks),
                    ]
                ],
            )
        ),
    ]
    pairs = [
        [
            compare(by_users.seen, "users", new, other, Conventions(measure))
            for measure in ("cosine", "pearson")
        ]
        for other in range(min(new, 8))
    ]
    rows = [
        [cosine.names[1], str(cosine.shared), shown(cosine.value), shown(pearson.value)]
        for cosine, pearson in pairs
    ]
    user_based = card(
        f"User-based: {name} on {r.items[item]}",
        grid("Similarities of the new user", ["With", "Shared", "Cosine", "Pearson"], rows),
        tag(
            "p",
            by_users.reason
            or f"Now there are neighbours, and the prediction is {shown(by_users.value, 2)}.",
        ),
        lone
        and small(
            "On one shared rating, cosine is 1 whatever the two ratings are, and Pearson "
            "divides by 0."
        ),
    )
    onward = controls.changer("Be the new user →", {"newcomer": True}, style="primary")
    return columns(inputs, working, [view.spoiler(user_based), REMEDIES, controls.row(onward)])


def _newcomer(view: View) -> Content:
    base, name = view.real_data
    low, high = base.scale
    known = base.remember("item places", lambda: {item: i for i, item in enumerate(base.items)})
    mine = {
        known[item]: r
        for item, r in view.settings.cold_start.stars
        if item in known and low <= r <= high
    }
    you = "You" if "You" not in base.users else distinct([*base.users, "You"])[-1]
    r = base.with_user(you, {base.items[item]: stars for item, stars in mine.items()})
    model = view.worked_out(base, list_model, keep=1)

    lists: dict[str, Suggestions | None] = {}
    for method in [*HOW, *["predicted"] * view.settings.cold_start.rank_by_prediction]:
        if method in ("content", "hybrid") and not r.genres:
            lists[method] = Suggestions(
                [], "This needs genres. Upload a titles file that has them."
            )
        elif method == "factorization" and model is None:
            lists[method] = None
        else:
            least = well_known(r) if method == "content" else 0
            lists[method] = recommend(
                r, you, LIST_LENGTH, method, min_ratings=least, model=model, fallback=False
            )

    view.tables["data"] = [("item", "rating"), *((base.items[i], r) for i, r in mine.items())]
    offered = dict.fromkeys([*varied_items(base), *mine])
    rating = card(
        "Rate a few that you know",
        data_button(view, name),
        small(f"Above {shown(middle_of(base.scale))}, the middle of this scale, counts as a like."),
        [star_row(base, item, mine.get(item)) for item in offered],
        search_box(
            view, "Another", base, base.by_item, lambda item: star_row(base, item, mine.get(item))
        ),
        edit_buttons(view, "stars"),
    )
    working = _opened(view, r, lists)
    cards = tag("div.lists", (_list(view, method, lists[method]) for method in HOW))
    naive = card(
        "Why not rank by predicted rating?",
        tag(
            "p",
            "An average hides how many voted. If one neighbour gave an obscure film a 5, its "
            "prediction is 5. "
            "Hundreds of such films tie at the top. The user-based list adds votes up instead, "
            "so many fans beat one.",
        ),
        controls.checkbox(view, "rank_by_prediction", "Show me that list"),
        view.settings.cold_start.rank_by_prediction
        and _list(view, "predicted", lists["predicted"]),
    )
    return tag(
        "div.sidebar",
        tag("section", rating, aria_label="Your ratings"),
        tag("section.stack", tag("div", working), cards, naive, aria_label="Suggestions"),
    )


def _list(view: View, method: str, suggestions: Suggestions | None) -> Html:
    if suggestions is None:
        return card(METHODS[method], progress_bar("Learning the items’ factors…"))
    entries = (
        tag(
            "li",
            controls.changer(
                tag("bdi", one.item),
                {"suggestion": (method, one.column)},
                style="plain",
                pressed=view.settings.cold_start.suggestion == (method, one.column),
            ),
            tag("small", one.why),
        )
        for one in suggestions
    )
    body = tag("ol.plain", entries, data_list=method) if suggestions else note(suggestions.reason)
    return card(METHODS[method], small(HOW.get(method)), body)


def _opened(view: View, r: Ratings, lists: dict[str, Suggestions | None]) -> Content:
    method, item = view.settings.cold_start.suggestion or ("", 0)
    one = next((one for one in lists.get(method) or () if one.column == item), None)
    if one is None:
        return small("Pick any suggestion to see its working.")
    view.pace(one.working)
    you = r.by_user.cell(len(r.users) - 1, item)
    used = [
        you,
        *sorted(c for n in one.steps[-1].numbers for c in n.cells),
        *sorted(one.steps[-1].cells),
    ]
    roles = Roles({you[1:]: "target"}, {you.row: "target"}, legend={"target": "suggested"})
    return tag(
        "div.card",
        tag(
            "div.row.spread",
            tag("h2", f"{METHODS[method]}: the working"),
            controls.changer("Close", {"suggestion": None}),
        ),
        tag(
            "div.beside",
            tag(
                "div",
                answer(view, ["Score of ", one.item], one.score, one.why, 2),
                paced_steps(view),
            ),
            tag("div", ratings_slice(r, roles, used)),
        ),
        data_arrive=True,
        data_key=f"{method}{item}",
        tabindex=-1,
    )


with st.container(key="heading", horizontal=True):
    st.title("Cold start", anchor=False, width="content")
    st.caption(
        "A new user has rated almost nothing, so there is almost nothing to compare. This is the "
        "cold start. See why both neighbour methods fail, then be the new user yourself."
    )
calculator(lesson)

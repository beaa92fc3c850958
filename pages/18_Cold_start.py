"""What to do with a user who has just arrived."""

import streamlit as st

from recsys_core.working.numbers import counted
from recsys_lab import ui
from recsys_lab.calculators import cold_start, newcomer

TEXT = ui.text_of("cold-start")
PARTS = {False: "1 The lecture’s new user", True: "2 You are the new user"}


def lesson(view: ui.View) -> ui.Content:
    part = you_are_new(view) if view.settings.cold_start.newcomer else lectures_user(view)
    return [ui.presets(view, ui.tabs(view, "newcomer", PARTS, "Parts")), part]


def lectures_user(view: ui.View) -> ui.Content:
    found = cold_start.result(view)
    r, name = found.ratings, found.ratings.users[found.user]
    blanks = {item: r.items[item] for item in cold_start.blanks(view) or [found.item]}
    inputs = ui.inputs(
        ui.titled(f"{name} has rated {counted(int(r.by_user.counts[found.user]), 'item')}"),
        cold_start.matrix(view, found),
        ui.edit_buttons(view, "with_u5"),
        ui.select(view, "blank_item", "Predict", blanks, found.item),
        cold_start.has_one_rating(found) and ui.small(TEXT["try"].format(name=name)),
    )
    working = cold_start.answer(view, found), cold_start.steps(view, found)
    ways = (ui.tag("li", ui.tag("b", way), " ", how) for way, how in TEXT["remedies"].items())
    onward = ui.row(ui.changer("Be the new user →", {"newcomer": True}, style="primary"))
    remedies = ui.card("Four remedies", ui.tag("ol.plain", ways), onward)
    more = [cold_start.more_pictures(view, found), remedies]
    return ui.desk(cold_start.picture(view, found), inputs, *working, more)


def you_are_new(view: ui.View) -> ui.Content:
    you = newcomer.result(view)
    rating = ui.card(
        "Rate a few that you know",
        ui.data_button(view, view.real_data[1]),
        ui.small(you.ratings.like_means),
        newcomer.stars(view, you),
        ui.edit_buttons(view, "stars"),
    )
    cards = (newcomer.suggestions(view, you, method) for method in TEXT["methods"])
    lists = ui.tag("div.lists", cards, tabindex=0, role="group", aria_label="A list by each method")
    by_prediction = ui.card(
        "Why not rank by predicted rating?",
        ui.tag("p", TEXT["by_prediction"]),
        ui.checkbox(view, "rank_by_prediction", "Show me that list"),
        "predicted" in you.lists and newcomer.suggestions(view, you, "predicted"),
    )
    opened = ui.tag("div", newcomer.working(view, you))
    side = ui.tag("section", rating, aria_label="Your ratings")
    results = ui.tag("section.stack", opened, lists, by_prediction, aria_label="Suggestions")
    return ui.tag("div.sidebar.newcomer", side, results)


with st.container(key="heading", horizontal=True):
    st.title("Cold start", anchor=False, width="content")
    st.caption(TEXT["intro"])
ui.calculator(lesson)

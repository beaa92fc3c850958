"""Predict a rating from what you have watched."""

import streamlit as st

from recsys_core.prediction import Prediction
from recsys_core.similarities import Conventions
from recsys_core.working.numbers import shown
from recsys_lab import ui
from recsys_lab.calculators import prediction
from recsys_lab.calculators.selection import is_lecture

TEXT = ui.text_of("item-based")


def lesson(view: ui.View) -> ui.Content:
    found = prediction.result(view, "items")
    both = view.spoiler(side_by_side(view, found))
    return [ui.presets(view), prediction.desk(view, found, handout(view, found), both)]


def handout(view: ui.View, found: Prediction) -> ui.Content:
    as_printed = is_lecture(view) and view.settings.rules.conventions() == Conventions()
    if not as_printed or (found.user, found.item) != (0, 0):
        return None
    if found.conventions.hide_known:
        return ui.handout(TEXT["handout"]["hidden"])
    hide = ui.inline("Hide it first, for the honest 2.18", {"see_known": False})
    return ui.handout(TEXT["handout"]["seen"], hide)


def side_by_side(view: ui.View, by_items: Prediction) -> ui.Content:
    cell, rules = (by_items.user, by_items.item), by_items.conventions
    by_users = Prediction(by_items.ratings, *cell, "users", rules)
    same = prediction.aimed_at(*cell) | {"see_known": not rules.hide_known, "use_neighbours": False}
    there = ui.tag("a", shown(by_users.value, 2), href=view.link("user-based", **same))
    rows = [["This cell", there, ui.tag("b", shown(by_items.value, 2))], *TEXT["comparison"]]
    table = ui.grid("The two side by side", ["", "User-based", "Item-based"], rows, "wordy")
    return ui.card("User-based or item-based?", table, ui.small(by_users.reason))


with st.container(key="heading", horizontal=True):
    st.title("Item-based", anchor=False, width="content")
    st.caption(TEXT["intro"])
ui.calculator(lesson)

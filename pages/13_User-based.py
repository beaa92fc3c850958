"""Predict a rating from people like you."""

import streamlit as st

from recsys_core.similarities import Conventions
from recsys_lab import ui
from recsys_lab.calculators import prediction
from recsys_lab.calculators.selection import is_lecture
from recsys_lab.lessons import example_changes

TEXT = ui.text_of("user-based")


def lesson(view: ui.View) -> ui.Content:
    typed = view.settings.prediction.use_neighbours
    return [ui.presets(view), typed_neighbours(view) if typed else from_the_matrix(view)]


def from_the_matrix(view: ui.View) -> ui.Content:
    found = prediction.result(view, "users")
    problem_1 = is_lecture(view) and (found.user, found.item) == (0, 2)
    return prediction.desk(view, found, problem_1 and handout(view))


def typed_neighbours(view: ui.View) -> ui.Content:
    found = prediction.typed_result(view)
    inputs = ui.inputs(
        ui.titled("Typed neighbours"),
        prediction.matrix(view, found),
        ui.small("Type each neighbour’s similarity, and their rating of the item."),
        ui.edit_buttons(view, "neighbours"),
        ui.checkbox(view, "keep_negative", "Keep negative neighbours"),
        ui.row(ui.changer("Back to the matrix", {"use_neighbours": False})),
        ui.fold("More options", ui.scale_fields(view)),
    )
    steps = [prediction.steps(view, found), ui.why_different(view, found)]
    return ui.desk(prediction.picture(view, found), inputs, prediction.answer(view, found), steps)


def handout(view: ui.View) -> ui.Content:
    rules, text = view.settings.rules, TEXT["handout"]
    if rules.conventions(keep_negative=False) == Conventions():
        pearson = ui.inline("See what Pearson gives", {"measure": "pearson"})
        return ui.handout(text["cosine"], pearson)
    if rules.conventions(keep_negative=False, centred=False) != Conventions("pearson"):
        return None
    start = example_changes("lecture") | {"measure": "pearson"}
    first, second, third = (ui.inline(way, start | how) for way, how in text["ways"].items())
    return ui.handout(text["pearson"], first, "; ", second, "; and ", third, ".")


with st.container(key="heading", horizontal=True):
    st.title("User-based", anchor=False, width="content")
    st.caption(TEXT["intro"])
ui.calculator(lesson)

"""Predict from the mean and two offsets."""

import streamlit as st

from recsys_lab import ui
from recsys_lab.calculators import baseline


def lesson(view: ui.View) -> ui.Content:
    found = baseline.result(view)
    inputs = ui.ratings_inputs(view, baseline.matrix(view, found), baseline.controls(view, found))
    working = [baseline.steps(view, found), ui.why_different(view, found)]
    more = [baseline.trust(view), baseline.best_items(view), baseline.neighbours(view, found)]
    picture, answer = baseline.picture(view, found), baseline.answer(view, found)
    return [ui.presets(view), ui.desk(picture, inputs, answer, working, more)]


with st.container(key="heading", horizontal=True):
    st.title("Baseline", anchor=False, width="content")
    st.caption(ui.text_of("baseline")["intro"])
ui.calculator(lesson)

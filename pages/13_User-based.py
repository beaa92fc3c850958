"""Predict a rating from people like you."""

from dataclasses import replace

import streamlit as st

from recsys_core.prediction import Prediction, TypedAverage
from recsys_core.similarities import Conventions
from recsys_lab.actions.data_choice import example_changes
from recsys_lab.calculators.prediction import (
    clicks_to,
    prediction_lesson,
    raw_and_clipped,
    strongest_pull,
)
from recsys_lab.calculators.selection import chosen_cell, is_lecture
from recsys_lab.charts.prediction import pull_chart
from recsys_lab.engine.bridge import calculator
from recsys_lab.engine.view import View
from recsys_lab.files.exports import grid_lines
from recsys_lab.widgets import controls, conventions
from recsys_lab.widgets.layout import card, columns, fold, handout, presets, small
from recsys_lab.widgets.markup import Content
from recsys_lab.widgets.matrix import Roles, editor
from recsys_lab.widgets.parts import figure
from recsys_lab.widgets.ratings_card import edit_buttons, extender, scale_fields
from recsys_lab.widgets.why_different import why_different
from recsys_lab.widgets.working import answer, paced_steps

LECTURE = example_changes("lecture")
TRIES = {
    "Problem 1": LECTURE,
    "Pearson, with negative neighbours": LECTURE | {"measure": "pearson", "keep_negative": True},
    "Type the similarities": {"use_neighbours": True},
}


def lesson(view: View) -> Content:
    state = view.settings
    if state.prediction.use_neighbours:
        return [presets(view, TRIES), _typed_neighbours(view)]
    user, item = chosen_cell(view, view.ratings)
    result = Prediction(
        view.ratings,
        user,
        item,
        "users",
        state.rules.conventions(hide_known=not state.prediction.see_known),
    )
    notes = is_lecture(view) and (user, item) == (0, 2) and _handout(view)
    return [presets(view, TRIES), prediction_lesson(view, result, strongest_pull(result), notes)]


def _handout(view: View) -> Content:
    rules = view.settings.rules.conventions()
    if replace(rules, keep_negative=False) == Conventions():
        return handout(
            "The lecture defines user similarity as Pearson, but its 0.965, 0.423 and 0.658 are "
            "cosines, as here. It rounds them first, so it gets 8.726 over 2.046. ",
            controls.changer("See what Pearson gives", {"measure": "pearson"}, style="plain"),
        )
    ways = {
        "the printed formula predicts −0.54, off the scale": {
            "keep_negative": True,
            "centred": False,
        },
        "positive neighbours alone give 5": {"keep_negative": False, "centred": False},
        "mean-centring all three gives 3.14": {"keep_negative": True, "centred": True},
    }
    first, second, third = (
        controls.changer(text, LECTURE | {"measure": "pearson"} | changes, style="plain")
        for text, changes in ways.items()
    )
    pearson = replace(rules, keep_negative=False, centred=False) == Conventions("pearson")
    return pearson and handout(
        "The lecture’s 4.26 comes from cosines. Pearson gives 1, −0.866 and −0.982. Then ",
        first,
        "; ",
        second,
        "; and ",
        third,
        ".",
    )


def _typed_neighbours(view: View) -> Content:
    """The lecture's second calculator."""
    state, table = view.settings, view.settings.prediction.neighbours
    scale = state.source.table.low, state.source.table.high
    result = TypedAverage(
        table.column(0), table.column(-1), state.rules.keep_negative, scale, names=table.users
    )
    view.pace(result, reveals=clicks_to(result))
    view.tables["data"] = grid_lines("", table.users, table.items, table.rows)
    roles = Roles(
        {(int(row), 1): "neighbour" for row in result.chosen}, legend={"neighbour": "counts"}
    )
    inputs = card(
        "Typed neighbours",
        small("Type each neighbour’s similarity, and their rating of the item."),
        editor(view, "neighbours", roles, "typed", named_columns=True),
        edit_buttons(view, "neighbours", extender("neighbours", "Neighbour", 0, "Neighbour ")),
        controls.checkbox(view, "keep_negative", "Keep negative neighbours"),
        controls.row(controls.changer("Back to the matrix", {"use_neighbours": False})),
        fold("More options", scale_fields(view), style="rare"),
    )
    negatives = "kept" if state.rules.keep_negative else "left out"
    working = [
        answer(
            view,
            "Prediction",
            raw_and_clipped(result),
            result.reason or "The average rating, weighted by similarity.",
            2,
        ),
        conventions.in_force(f"Plain weighted average. Negative neighbours are {negatives}."),
        paced_steps(view),
        why_different(view, result),
    ]
    return columns(inputs, working, figure(view, pull_chart(result, view.hidden)))


with st.container(key="heading", horizontal=True):
    st.title("User-based", anchor=False, width="content")
    st.caption(
        "Find the users who rate as you do: your neighbours. Then average their ratings of the "
        "item, so that the most similar count most."
    )
calculator(lesson)

"""Predict a rating from what you have watched."""

import streamlit as st

from recsys_core.prediction import Prediction
from recsys_core.similarities import Conventions
from recsys_core.working.numbers import shown
from recsys_lab.actions.data_choice import example_changes
from recsys_lab.calculators.prediction import prediction_lesson
from recsys_lab.calculators.selection import chosen_cell, is_lecture, is_what_if
from recsys_lab.engine.bridge import calculator
from recsys_lab.engine.view import View
from recsys_lab.widgets import controls
from recsys_lab.widgets.layout import card, grid, handout, presets, small
from recsys_lab.widgets.markup import Content, tag

PROBLEM_3 = example_changes("lecture")
TRIES = {
    "Problem 3, as in the lecture": PROBLEM_3,
    "Hide the true rating first": PROBLEM_3 | {"see_known": False},
    "A larger example, from Stanford’s CS246": example_changes("stanford"),
}
COMPARISON = [
    ["Suits", "Fewer users than items", "Fewer items than users"],
    ["Over time", "Shifts as tastes shift", "Steadier"],
    ["Many blanks", "Copes badly", "Copes better"],
    ["Explains by", "People like you", "What you watched"],
]


def lesson(view: View) -> Content:
    state, r = view.settings, view.ratings
    user, item = chosen_cell(view, r)
    # Only the lecture's own problem starts with the answer in view. Any other cell hides it.
    problem_3 = is_what_if(view) and state.prediction.cell is None
    peek = problem_3 if state.prediction.see_known is None else state.prediction.see_known
    result = Prediction(r, user, item, "items", state.rules.conventions(hide_known=not peek))
    as_printed = is_lecture(view) and state.rules.conventions() == Conventions()
    notes = as_printed and (user, item) == (0, 0) and _handout(peek)
    both = _side_by_side(view, result)
    return [presets(view, TRIES), prediction_lesson(view, result, _because(result), notes, both)]


def _because(result: Prediction) -> str:
    watched = [f"{pull.name} (rated {shown(pull.rating)})" for pull in result.pulls(2)]
    more = f", and {len(result.chosen) - 2:,} more" if len(result.chosen) > 2 else ""
    user = result.ratings.by_user.name(result.user)
    return f"To {user}: “Because you watched {' and '.join(watched)}{more}.”"


def _handout(peek: bool) -> Content:
    if peek:
        return handout(
            "Problem 3 predicts a rating that its similarities have already seen, so it is not a "
            "fair test. ",
            controls.changer(
                "Hide it first, for the honest 2.18", {"see_known": False}, style="plain"
            ),
        )
    return handout(
        "The lecture gets 2.25, because its similarities, 0.9215 and 0.5567, use the very rating "
        "being predicted. With it hidden they are 0.9899 and 0.683."
    )


def _side_by_side(view: View, by_items: Prediction) -> Content:
    cell = by_items.user, by_items.item
    by_users = Prediction(by_items.ratings, *cell, "users", by_items.conventions)
    there = view.link(
        "user-based",
        cell=cell,
        see_known=not by_items.conventions.hide_known,
        opened=None,
        use_neighbours=False,
    )
    answers = [
        "This cell",
        tag("a", shown(by_users.value, 2), href=there),
        tag("b", shown(by_items.value, 2)),
    ]
    table = grid(
        "User-based against item-based",
        ["", "User-based", "Item-based"],
        [answers, *COMPARISON],
        "wordy",
    )
    return card("User-based or item-based?", table, by_users.reason and small(by_users.reason))


with st.container(key="heading", horizontal=True):
    st.title("Item-based", anchor=False, width="content")
    st.caption(
        "The same idea from the other side. The neighbours are now items that people rate like "
        "this one. Average your own ratings of them."
    )
calculator(lesson)

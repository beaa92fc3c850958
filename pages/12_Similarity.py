"""Put a number on how alike two users or items are."""

from dataclasses import replace

import streamlit as st

from recsys_core.similarities import Similarity, compare
from recsys_lab.actions.data_choice import example_changes
from recsys_lab.calculators.selection import chosen_pair, is_lecture
from recsys_lab.charts.similarity import similarity_chart
from recsys_lab.engine.bridge import calculator
from recsys_lab.engine.view import View
from recsys_lab.state.table import ratings_of
from recsys_lab.widgets import controls, conventions
from recsys_lab.widgets.all_pairs import all_measures, heatmap
from recsys_lab.widgets.layout import card, columns, fold, handout, presets, small
from recsys_lab.widgets.markup import Content, tag
from recsys_lab.widgets.matrix import editor
from recsys_lab.widgets.parts import figure, roles_in
from recsys_lab.widgets.picker import picker
from recsys_lab.widgets.ratings_card import edit_buttons, extender, ratings_card, scale_fields
from recsys_lab.widgets.why_different import why_different
from recsys_lab.widgets.working import answer, paced_steps

LECTURE = example_changes("lecture")
TRIES = {
    "Problem 2: M1 and M2": LECTURE,
    "The Pearson exercise": LECTURE
    | {"between": "users", "pair": (0, 2), "pair_measure": "pearson"},
    "Type two lists": {"use_lists": True},
}


def lesson(view: View) -> Content:
    state = view.settings
    rules = replace(state.rules.conventions(), measure=state.similarity.pair_measure)
    if state.similarity.use_lists:
        found = compare(
            ratings_of(state.similarity.lists),
            "items",
            0,
            len(state.similarity.lists.items) - 1,
            rules,
        )
    else:
        a, b = chosen_pair(view, view.ratings.sides(state.similarity.between)[0])
        found = compare(view.ratings, state.similarity.between, a, b, rules)
    view.pace(found, found.weight.steps, reveals=len(found.steps))
    view.tables["data"] = found.comparison.pairs.ratings

    working = [
        answer(view, found.last_step.name, found.value, found.reason or _meaning(found)),
        conventions.in_force(
            f"{found.conventions.of_similarity()} x is {found.names[0]} and y is {found.names[1]}."
        ),
        paced_steps(view),
        tag("div", view.spoiler(_handout(view, found))),
        why_different(view, found),
    ]
    plots = [
        figure(view, similarity_chart(found, view.hidden)),
        view.spoiler(all_measures(view, found)),
    ]
    inputs = [
        _inputs(view, found),
        not state.similarity.use_lists and view.spoiler(heatmap(view, found)),
    ]
    return [presets(view, TRIES), columns(inputs, working, plots)]


def _inputs(view: View, found: Similarity) -> Content:
    pairs = found.comparison.pairs
    rows, r, a, b = pairs.rows, pairs.ratings, found.a, found.b
    _, roles, used = roles_in(found)
    more = fold(
        "More options",
        conventions.similarity_options(view),
        not view.settings.similarity.use_lists and scale_fields(view),
        style="rare",
    )
    if view.settings.similarity.use_lists:
        return card(
            "Two typed lists",
            small("Type each user’s ratings of items A and B. Any numbers will do."),
            editor(view, "lists", roles, named_columns=True),
            edit_buttons(view, "lists", extender("lists", "User", 0, "U")),
            controls.row(
                conventions.measure_menu(view),
                controls.changer("Back to the matrix", {"use_lists": False}),
            ),
            conventions.power_slider(view),
            more,
        )
    sides = [({"between": side, "pair": None}, side.title()) for side in ("users", "items")]
    current = {"between": pairs.side, "pair": None}
    chooser = controls.row(
        controls.labelled("Compare", controls.menu(sides, current, "choose_changes", "side")),
        picker(view, "x", r, rows, a, lambda row: {"pair": (row, b)}),
        picker(view, "y", r, rows, b, lambda row: {"pair": (a, row)}),
        conventions.measure_menu(view),
    )
    return ratings_card(view, roles, used, chooser, conventions.power_slider(view), more)


def _meaning(found: Similarity) -> str:
    if found.warning:
        return found.warning
    if found.conventions.is_distance:
        return "This is a distance, so smaller means more alike."
    if found.conventions.measure == "jaccard":
        return "1 would mean the same set of ratings, and 0 no overlap at all."
    if found.conventions.measure == "cosine":
        how = "nearly the same way" if found.value > 0.9 else "in different directions"
        return f"The lists point {how}. 1 is the same direction, and 0 a right angle."
    if found.value <= -0.5:
        return "Opposite tastes: where one is above its mean, the other is below."
    if found.value >= 0.5:
        return "Like tastes: they are above and below their means together."
    return "Only a weak link: one says little about the other."


def _handout(view: View, found: Similarity) -> Content:
    if not found.conventions.shared_means:
        return None
    exercise = (
        is_lecture(view)
        and not view.settings.similarity.use_lists
        and set(found.names) == {"U1", "U3"}
    )
    return handout(
        exercise and "The lecture prints −0.865 because it rounds early. The value is −0.866. ",
        "The study note’s Pearson formula leaves out the squares under the roots. They belong "
        "there.",
    )


with st.container(key="heading", horizontal=True):
    st.title("Similarity", anchor=False, width="content")
    st.caption(
        "Two items are alike if people give them like ratings. Two users are alike if they rate "
        "the same items alike. A similarity turns two lists of ratings, x and y, into one number."
    )
calculator(lesson)

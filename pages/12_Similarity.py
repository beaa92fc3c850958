"""Put a number on how alike two users or items are."""

import streamlit as st

from recsys_core.similarities import Similarity
from recsys_lab import ui
from recsys_lab.calculators import similarity
from recsys_lab.calculators.selection import is_lecture

TEXT = ui.text_of("similarity")


def lesson(view: ui.View) -> ui.Content:
    found = similarity.result(view)
    notes = [ui.tag("div", view.spoiler(handout(view, found))), ui.why_different(view, found)]
    picture = [similarity.picture(view, found), similarity.lists(view, found)]
    working = similarity.answer(view, found), [similarity.steps(view, found), notes]
    more = similarity.more_pictures(view, found)
    return [ui.presets(view), ui.desk(picture, inputs(view, found), *working, more)]


def inputs(view: ui.View, found: Similarity) -> ui.Content:
    matrix, typed = similarity.matrix(view, found), view.settings.similarity.use_lists
    measure, power = ui.measure_menu(view, "pair_measure"), ui.power_slider(view, "pair_measure")
    options = ui.similarity_options(view, "pair_measure")
    more = ui.fold("More options", options, not typed and ui.scale_fields(view))
    if typed:
        how = ui.small("Type each user’s ratings of items A and B. Any numbers will do.")
        back = ui.changer("Back to the matrix", {"use_lists": False})
        controls = ui.edit_buttons(view, "lists"), how, ui.row(measure, back), power, more
        return ui.inputs(ui.titled("Two typed lists"), matrix, controls)
    r, rows, a, b = view.ratings, found.pairs.rows, found.a, found.b
    chooser = ui.row(
        ui.select(view, "between", "Compare", {"users": "Users", "items": "Items"}, pair=None),
        ui.picker(view, "x", r, rows, a, lambda row: {"pair": (row, b)}),
        ui.picker(view, "y", r, rows, b, lambda row: {"pair": (a, row)}),
        measure,
    )
    return ui.ratings_inputs(view, matrix, chooser, power, more)


def handout(view: ui.View, found: Similarity) -> ui.Content:
    lecture = is_lecture(view) and not view.settings.similarity.use_lists
    pair = found.pairs.side, {found.a, found.b}
    exercise = lecture and pair == ("users", {0, 2}) and TEXT["handout"]["exercise"]
    return found.conventions.shared_means and ui.handout(exercise, TEXT["handout"]["squares"])


with st.container(key="heading", horizontal=True):
    st.title("Similarity", anchor=False, width="content")
    st.caption(TEXT["intro"])
ui.calculator(lesson)

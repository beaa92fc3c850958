"""Test six methods on ratings they have not seen."""

import streamlit as st

from recsys_core.evaluation import K
from recsys_lab import ui
from recsys_lab.calculators import compare
from recsys_lab.state.work import key_of

TEXT = ui.text_of("compare")
METHODS = [[text.format(k=K) for text in line] for line in TEXT["methods"]]
HOW = ui.grid("Methods", ["Method", "Predicts", "Ranks"], METHODS, "wordy")


def lesson(view: ui.View) -> ui.Content:
    reports, (r, name) = compare.result(view), view.real_data
    too_small = r is not view.ratings and key_of("table", view.settings)
    seed = ui.number(view, "split_seed", "Seed of the split")
    results = ui.card(
        None,
        ui.row(ui.data_button(view, name), seed, style="spread"),
        too_small and ui.note("Your matrix is too small to test on, so this is MovieLens."),
        compare.answer(view, reports),
        ui.fold("How each method predicts and ranks", HOW),
    )
    trial = [compare.matrix(view, reports), ui.edit_buttons(view, "trial"), ui.small(TEXT["trial"])]
    working = ui.tag("div.sidebar", ui.tag("div.stack.pinned", trial), compare.steps(view, reports))
    example = ui.card("Each measure, on five invented ratings", working)
    charts = ui.beside(compare.picture(view, reports), compare.more_pictures(view, reports))
    parts = [results, charts, example]
    if view.projector:  # the measures are taught first, and the results are the last reveal
        parts = [example, ui.tag("div", results, data_current=not view.hidden), charts]
    return [ui.presets(view), ui.tag("div.stack", parts)]


with st.container(key="heading", horizontal=True):
    st.title("Compare", anchor=False, width="content")
    st.caption(TEXT["intro"])
ui.calculator(lesson)

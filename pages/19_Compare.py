"""Test the methods on ratings they have not seen."""

import streamlit as st

from recsys_core.sparse.contestants import METHODS, K
from recsys_lab import ui
from recsys_lab.calculators import compare
from recsys_lab.state.work import key_of

TEXT = ui.text_of("compare")
WAYS = [[METHODS[m], *(text.format(k=K) for text in how)] for m, how in TEXT["methods"].items()]
HOW = ui.grid("Methods", ["Method", "Predicts", "Ranks"], WAYS, "wordy")


def lesson(view: ui.View) -> ui.Content:
    contest, (r, name) = compare.result(view), view.real_data
    too_small = r is not view.ratings and key_of("table", view.settings)
    lead = [compare.verdict(view, contest), compare.picture(view, contest)]
    seed = ui.number(view, "split_seed", "Seed of the first split")
    figures = ui.card(
        None,
        compare.results(view, contest),
        ui.row(seed),
        ui.fold("How each method predicts and ranks", HOW),
    )
    trial = [compare.matrix(view, contest), ui.edit_buttons(view, "trial"), ui.small(TEXT["trial"])]
    trial.append(ui.row(ui.number(view, "list_length", "Length of the list")))
    working = ui.tag("div.sidebar", ui.tag("div.stack.pinned", trial), compare.steps(view, contest))
    step = view.leading
    asked = ui.answer(view, step.name, step.value, step.meaning) if step else None
    example = ui.card("Each measure, on a few invented ratings", asked, working)
    charts = compare.more_pictures(view, contest)
    parts = [example, lead, figures, charts] if asked else [lead, figures, example, charts]
    if view.projector:  # the measures are taught first, and the results are the last reveal
        parts = [example, ui.tag("div.stack", lead, data_current=not view.hidden), figures, charts]
    note = too_small and ui.note("Your matrix is too small to test on, so this is MovieLens.")
    return [ui.presets(view, ui.data_button(view, name)), ui.tag("div.stack", note, parts)]


with st.container(key="heading", horizontal=True):
    st.title("Compare", anchor=False, width="content")
    st.caption(TEXT["intro"])
ui.calculator(lesson)

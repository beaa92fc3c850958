"""Why recommenders matter: most items are niche."""

import streamlit as st

from recsys_core.long_tail import power_law
from recsys_core.working.numbers import digits_of
from recsys_core.working.steps import Worked
from recsys_lab import ui
from recsys_lab.calculators import long_tail
from recsys_lab.movielens import CREDIT, movielens

TEXT = ui.text_of("long-tail")


def lesson(view: ui.View) -> ui.Content:
    missed = long_tail.result(view)
    shelf, items = missed.shelf, len(missed.demand)
    typed = ui.number(view, "shelf", "Or type n", str(shelf))
    source = ui.select(view, "demand", "Demand comes from", TEXT["sources"], shelf=None)
    inputs = ui.inputs(
        ui.titled("The shop"),
        None,
        ui.slider(view, "shelf", "Items on the shelf, n", 1, items, now=shelf),
        ui.row(typed, source, ui.checkbox(view, "log_axes", "Log axes")),
        ui.tag("div.stack", source_controls(view)),
    )
    top = ui.card("The top of the chart", long_tail.matrix(view, missed), style="rare")
    working = long_tail.answer(view, missed), long_tail.steps(view, missed)
    more = [long_tail.more_pictures(view, missed), top]
    return [ui.presets(view), ui.desk(long_tail.picture(view, missed), inputs, *working, more)]


def source_controls(view: ui.View) -> ui.Content:
    state = view.settings.long_tail
    if state.demand == "typed":
        label, sales = "Sales of each item, with spaces between", map(digits_of, state.sales)
        box = ui.field(view, label, " ".join(sales), "type_sales", style="full")
        return [box, ui.edit_buttons(view, "sales")]
    if state.demand == "law":
        return [
            ui.slider(view, "exponent", "Steepness, s", 0, 2, 0.05),
            ui.slider(view, "catalogue", "Items in the catalogue", 10, 20_000, 10),
            ui.step_list(Worked(power_law(state.catalogue, state.exponent), (1,)).steps),
        ]
    credit = (state.demand == "movielens" or view.ratings is movielens()) and CREDIT
    about = ui.small("The number of ratings stands in for demand. ", credit)
    return [state.demand == "data" and ui.data_button(view), about]


with st.container(key="heading", horizontal=True):
    st.title("Long tail", anchor=False, width="content")
    st.caption(TEXT["intro"])
ui.calculator(lesson)

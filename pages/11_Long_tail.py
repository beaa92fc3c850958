"""Why recommenders matter: most items are niche."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from recsys_core.long_tail import MissedShare, by_popularity, power_law
from recsys_core.sparse.arrays import Floats
from recsys_core.working.numbers import counted, digits_of, percent, shown
from recsys_core.working.steps import Worked
from recsys_lab.charts.long_tail import demand_chart, numbered, share_chart
from recsys_lab.engine.bridge import calculator
from recsys_lab.engine.view import View
from recsys_lab.movielens import CREDIT, movielens
from recsys_lab.widgets import controls
from recsys_lab.widgets.layout import card, columns, grid, presets, small
from recsys_lab.widgets.markup import Content, tag
from recsys_lab.widgets.mathml import cell_key
from recsys_lab.widgets.parts import figure
from recsys_lab.widgets.ratings_card import data_button, edit_buttons
from recsys_lab.widgets.working import answer, paced_steps, step_list

TRIES = {
    "A small shop": {"demand": "movielens", "shelf": 100, "log_axes": False},
    "Hits rule": {"demand": "law", "exponent": 1.5, "shelf": 100, "log_axes": True},
    "Tastes vary": {"demand": "law", "exponent": 0.5, "shelf": 100, "log_axes": True},
}
SOURCES = {
    "movielens": "MovieLens",
    "law": "A power law",
    "data": "Your data",
    "typed": "Typed sales",
}


def lesson(view: View) -> Content:
    demand, unit, name_at, settings = _demand(view)
    shelf = view.settings.long_tail.shelf
    if not shelf or shelf > len(demand):
        shelf = min(500, max(len(demand) // 4, 1))
    missed = MissedShare(demand, shelf)
    view.pace(missed, missed.steps)
    if view.visitor.panel == "share":
        view.tables["data"] = [
            ("item", unit.lower()),
            *((name_at(p), d) for p, d in enumerate(demand)),
        ]
    top = (
        [
            tag("bdi", name_at(place)),
            tag("span", shown(demand[place], 1), data_cell=cell_key("demand", place, 0)),
        ]
        for place in range(min(len(demand), 6))
    )
    inputs = [
        card(
            None,
            controls.labelled(
                "Demand comes from",
                controls.menu(
                    (({"demand": name, "shelf": None}, title) for name, title in SOURCES.items()),
                    {"demand": view.settings.long_tail.demand, "shelf": None},
                    "choose_changes",
                    "demand",
                ),
            ),
            controls.slider(
                view, "shelf", "Items on the shelf, n", 1, len(demand), value=missed.shelf
            ),
            controls.row(
                controls.number(view, "shelf", "Or type n", str(shelf)),
                controls.checkbox(view, "log_axes", "Log axes"),
            ),
            tag("div.stack", settings),
        ),
        card(
            "The top of the chart",
            grid("The most popular items", ["Item", unit], top, "wordy"),
            style="rare",
        ),
    ]
    meaning = (
        f"The shelf holds {missed.shelf:,} of {counted(len(demand), 'item')}. "
        "This is the share of demand for items that it does not stock."
    )
    rough = "≈ " if not missed.reason else ""
    working = [
        answer(view, "Demand missed", rough + percent(missed.value), missed.reason or meaning),
        paced_steps(view),
    ]
    log = view.settings.long_tail.log_axes
    plots = [
        figure(view, demand_chart(missed, unit, name_at, log)),
        not view.hidden and figure(view, share_chart(missed, log)),
    ]
    return [presets(view, TRIES), columns(inputs, working, plots, "wide-plots")]


def _demand(view: View) -> tuple[Floats, str, Callable[[int], str], Content]:
    """The demand by rank, its unit, the name at each rank, and the controls for this source."""
    state = view.settings.long_tail
    if state.demand in ("movielens", "data"):
        r = movielens() if state.demand == "movielens" else view.ratings
        order, counts = by_popularity(r)
        about = small(
            "The number of ratings stands in for demand. ", CREDIT if r is movielens() else None
        )
        return (
            counts,
            "Ratings",
            lambda place: r.items[order[place]],
            [state.demand == "data" and data_button(view), about],
        )

    if state.demand == "typed":
        typed = " ".join(map(digits_of, state.sales))
        box = controls.field(
            view, "Sales of each item, with spaces between", typed, "type_sales", style="full"
        )
        return (
            np.sort(state.sales)[::-1].astype(float),
            "Sales",
            numbered,
            [box, edit_buttons(view, "sales")],
        )
    law = power_law(state.catalogue, state.exponent)
    settings = [
        controls.slider(view, "exponent", "Steepness, s", 0, 2, 0.05),
        controls.slider(view, "catalogue", "Items in the catalogue", 10, 20_000, 10),
        step_list(Worked(law, (1,)).steps),
    ]
    return law.value, "Sales", numbered, settings


with st.container(key="heading", horizontal=True):
    st.title("Long tail", anchor=False, width="content")
    st.caption(
        "A few hits are the head; the many niche items are the tail. A shop’s shelf holds only "
        "the head. An online catalogue earns from the tail too, if a recommender helps people "
        "find it."
    )
calculator(lesson)

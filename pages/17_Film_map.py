"""See real films placed by their factors, and find yourself among them."""

import streamlit as st

from recsys_core.factors.item_map import FACTORS
from recsys_lab import ui
from recsys_lab.calculators import film_map
from recsys_lab.movielens import CREDIT, movielens

TEXT = ui.text_of("film-map")
AXES = {factor: f"Factor {factor + 1}" for factor in range(FACTORS)}


def lesson(view: ui.View) -> ui.Content:
    found = film_map.result(view)
    if found is None:
        return ui.progress_bar("Learning the films’ factors…")
    r, name = view.real_data
    genres = {"": "Main genres"} | {genre: genre for genre in film_map.genres_of(r)}
    inputs = ui.inputs(
        ui.data_button(view, name),
        None,
        film_map.search(view, found),
        ui.tag("h2", TEXT["rate"]),
        ui.tag("div.to-rate", film_map.stars(found)),
        ui.edit_buttons(view, "stars"),
        ui.row(
            len(genres) > 1 and ui.select(view, "genre", "Colour", genres),
            ui.select(view, "across", "Across", AXES, window=None),
            ui.select(view, "up", "Up", AXES, window=None),
        ),
    )
    working = [film_map.neighbours(view, found), film_map.steps(view, found)]
    picture = [film_map.picture(view, found), film_map.zoom_buttons(found)]
    parts = picture, inputs, film_map.answer(view, found), working
    desk = ui.desk(*parts, film_map.ends(found))
    return [ui.tag("div.atlas", desk), ui.small(r is movielens() and CREDIT)]


with st.container(key="heading", horizontal=True):
    st.title("Film map", anchor=False, width="content")
    st.caption(TEXT["intro"])
ui.calculator(lesson)

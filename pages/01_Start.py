"""Rate three films, and watch a recommender work."""

import streamlit as st

from recsys_core.working.suggestions import Suggestion
from recsys_lab import ui
from recsys_lab.calculators import newcomer
from recsys_lab.calculators.selection import to_rate
from recsys_lab.hosting.network import join_address, join_addresses, qr_code
from recsys_lab.learn import library
from recsys_lab.learn.library import to_scene
from recsys_lab.movielens import CREDIT, movielens
from recsys_lab.widgets.stars import star_row

SLOTS = 3


def lesson(view: ui.View) -> ui.Content:
    films, page = movielens(), view.settings.cold_start.films_page
    you, known = newcomer.result(view, ("items", "popular"), films), to_rate(films, 8 * SLOTS)
    rating = ui.card(
        "Rate three films that you know",
        (star_row(films, film, you.stars.get(film)) for film in known[page * SLOTS :][:SLOTS]),
        ui.tag("p", ui.inline("Show me three others", {"films_page": (page + 1) % 8})),
        style="rate",
    )

    method = "items" if you.lists["items"] else "popular"
    found = list(you.lists[method] or ())

    def entry(one: Suggestion) -> ui.Html:
        working = view.link(
            "cold-start", newcomer=True, suggestion=(method, one.column), data="movielens"
        )
        length = f"--score:{max(one.score, 0) / found[0].score:.2f}" if found[0].score > 0 else None
        name = ui.tag("a", one.item, href=working)
        return ui.tag("li", name, ui.tag("span", one.why), style=length, data_key=one.item)

    title = "Picked for you" if method == "items" else "Until you like something, you get the hits"
    picks = ui.card(
        title, ui.tag("ol", map(entry, found), aria_live="polite"), style=f"picks.{method}"
    )
    return [
        ui.tag("div.welcome", rating, picks, _way_in(view, bool(you.stars)), _join_card(view)),
        ui.small(CREDIT),
    ]


def _way_in(view: ui.View, curious: bool) -> ui.Content:
    place = library.last_place(view.visitor)
    text = (
        "Continue the course →"
        if place
        else "How did it know? Take the course →"
        if curious
        else "Take the course →"
    )
    return ui.tag(
        "div.way-in",
        ui.tag(
            "a.button.primary", text, href=view.link("learn", **to_scene(place or library.FIRST))
        ),
        ui.tag("p", "One picture at a time. Every number opens into its working."),
    )


def _join_card(view: ui.View) -> ui.Content:
    join, offered = join_address(view.visitor.join, view.origin), join_addresses()
    menu = ui.menu(zip(offered, offered, strict=True), join, "choose_join")
    chooser = len(offered) > 1 and ui.labelled("Phones can’t join? Try another", menu, "full")
    return join and ui.card(
        "Join this class", qr_code(join), ui.tag("p", ui.tag("b", join)), chooser, style="join"
    )


with st.container(key="hero"):
    st.title("How does it know what you’ll like?", anchor=False)
    st.write(
        "This is a real recommender, working from 100,004 real ratings. Try it, then see inside."
    )
ui.calculator(lesson)

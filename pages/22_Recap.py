"""The whole course, and every formula on one sheet."""

import streamlit as st

from recsys_lab import ui
from recsys_lab.ui import Html, card, tag
from recsys_lab.widgets.formula_sheet import sheet_card

TEXT = ui.text_of("recap")


def lesson(view: ui.View) -> ui.Content:
    def node(name: str, text: str, ways: str = "") -> Html:
        return tag("li.node", tag("b", name), tag("span", text), ways and tag("small", ways))

    def linked(title: str, lines: dict[str, str]) -> Html:
        links = (tag("li", tag("a", text, href=view.link(page))) for page, text in lines.items())
        return card(title, tag("ul.plain", links))

    def kinds(within: str) -> Html:
        boxes = (
            tag(
                "li",
                tag("a.node", tag("b", name), tag("span", text), href=view.link(page)),
                kinds(name),
            )
            for name, (parent, page, text) in TEXT["kinds"].items()
            if parent == within
        )
        listed = list(boxes)
        return tag("ul" if within else "ul.tree", listed) if listed else Html()

    topics = tag("ul.course", (node(name, *about) for name, about in TEXT["course"].items()))
    stages = tag("ol.cycle", (node(*stage) for stage in TEXT["cycle"].items()))
    advice = linked("Takeaways", TEXT["takeaways"]), linked("Common pitfalls", TEXT["pitfalls"])
    maps = (
        card("The course map", topics),
        card("The kinds of recommender", kinds("")),
        card("The project cycle", stages),
    )
    return tag(
        "div.stack", tag("div.stack.screen-only", maps, tag("div.beside", advice)), sheet_card()
    )


with st.container(key="heading", horizontal=True):
    st.title("Recap", anchor=False, width="content")
    st.caption(TEXT["intro"])
ui.calculator(lesson)

"""The whole course, and every formula on one sheet."""

import re
import tomllib
from functools import cache

import streamlit as st

from recsys_core.practice.formula_sheet import Entry, formula_sheet
from recsys_lab import ui
from recsys_lab.paths import ASSETS
from recsys_lab.ui import Html, card, tag
from recsys_lab.widgets.mathml import formula

TEXT = ui.text_of("recap")
SYMBOLS = tomllib.loads((ASSETS / "symbols.toml").read_text(encoding="utf-8"))
# The longest symbol wins, and other commands are stepped over, so that \frac holds no f.
_KNOWN = "|".join(map(re.escape, sorted(SYMBOLS, key=len, reverse=True)))
_SYMBOL = re.compile(_KNOWN + r"|\\(?:mathrm|text){[^}]+}|\\[a-zA-Z]+")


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
    return tag("div.stack", tag("div.stack.screen-only", maps, tag("div.beside", advice)), _sheet())


@cache
def _sheet() -> Html:
    def entry(one: Entry) -> Html:
        formulas = (tag("div", formula(step.formula)) for step in one.steps)
        return tag("div.entry", tag("b", one.title), formulas)

    sheet = formula_sheet().items()
    parts = ([tag("h3", part), _legend(entries), map(entry, entries)] for part, entries in sheet)
    printing = tag("button.screen-only", "Print the sheet", type="button", data_print=True)
    top = tag("div.row.spread", tag("h2", "The formula sheet"), printing)
    return card(None, top, tag("div.sheet", parts))


def _legend(entries: list[Entry]) -> Html:
    """What each symbol in these formulas means."""
    used = _SYMBOL.findall(" ".join(step.formula for entry in entries for step in entry.steps))
    meanings = (tag("span", formula(s), f" {text}. ") for s, text in SYMBOLS.items() if s in used)
    return tag("p.small.entry.symbols", meanings)


with st.container(key="heading", horizontal=True):
    st.title("Recap", anchor=False, width="content")
    st.caption(TEXT["intro"])
ui.calculator(lesson)

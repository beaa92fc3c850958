"""The shape that every lesson shares."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from ..engine.view import View
from ..paths import ASSETS
from .controls import changer
from .markup import Content, Html, tag


def presets(view: View, tries: Mapping[str, Mapping[str, Any]] | None = None) -> Html:
    chips = [
        changer(text, {"clicks": 0, **changes}, style="chip")
        for text, changes in (tries or {}).items()
    ]
    return tag("div.tries", chips and tag("span", "Try"), chips, _new_words(view.page))


@cache
def _new_words(page: str) -> Content:
    words = json.loads((ASSETS / "words.json").read_bytes()).get(page)
    entries = (tag("div", tag("dt", word), tag("dd", text)) for word, text in (words or {}).items())
    return fold("New words", tag("dl", entries), style="rare.glossary") if words else None


def columns(inputs: Content, working: Content, plots: Content, style: str = "") -> Html:
    """Inputs on one side, the working beside them, then the plots. On a phone they stack."""
    return tag(
        f"div.columns.{style}",
        tag("section.inputs", inputs, aria_label="Inputs"),
        tag("section.working", working, aria_label="Working"),
        tag("section.plots", plots, aria_label="Pictures"),
    )


def card(title: Content, *content: Content, style: str = "") -> Html:
    return tag(f"div.card.{style}", title and tag("h2", title), content)


def fold(title: str, *content: Content, style: str = "", opened: bool = False) -> Html:
    return tag(f"details.fold.{style}", tag("summary", title), content, data_key=title, open=opened)


def note(*content: Content, style: str = "") -> Html:
    return tag(f"p.note.{style}", content)


def handout(*content: Content) -> Html:
    """Where the lecture's handout and the app differ, and why."""
    return note(tag("b", "Handout: "), content, style="handout")


def small(*content: Content) -> Html:
    return tag("p.small", content)


def scrolling(label: str, *content: Content, style: str = "") -> Html:
    return tag(f"div.scroll.{style}", content, tabindex=0, role="group", aria_label=label)


def grid(
    label: str, head: Sequence[Content], rows: Iterable[Sequence[Content]], style: str = ""
) -> Html:
    """A table whose first column names its rows."""
    top = tag("tr", (tag("th", text, scope="col") if text else tag("td") for text in head))
    body = (
        tag("tr", tag("th", name, scope="row"), (tag("td", cell) for cell in cells))
        for name, *cells in rows
    )
    return scrolling(label, tag(f"table.grid.{style}", tag("thead", top), tag("tbody", body)))


def progress_bar(text: str, done: int | None = None, total: int = 1) -> Html:
    bar = tag("progress", value=done, max=total, aria_label=text)
    return tag("div.card.busy", tag("p", text, role="status"), bar)

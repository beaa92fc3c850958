"""The shape that every lesson shares."""

from functools import cache

from ..engine.view import View
from ..lessons import presets_of, text_of
from .controls import changer
from .markup import Content, Html, tag


def presets(view: View) -> Html:
    """The lesson's things to try, and its new words."""
    return _presets(view.page)


@cache
def _presets(lesson: str) -> Html:
    tries, words = presets_of(lesson).items(), text_of(lesson).get("words", {}).items()
    chips = [changer(title, {"clicks": 0, **changes}, style="chip") for title, changes in tries]
    entries = [tag("div", tag("dt", word), tag("dd", meaning)) for word, meaning in words]
    glossary = entries and fold("New words", tag("dl", entries), style="rare.glossary")
    return tag("div.tries", chips and tag("span", "Try"), chips, glossary)


def columns(inputs: Content, working: Content, plots: Content, style: str = "") -> Html:
    """Inputs on one side, the working beside them, then the plots. On a phone they stack."""
    return tag(
        f"div.columns.{style}",
        tag("section.inputs", inputs, aria_label="Inputs"),
        tag("section.working", working, aria_label="Working"),
        tag("section.plots", plots, aria_label="Pictures"),
    )


def beside(*parts: Content) -> Html:
    return tag("div.beside", (tag("div", part) for part in parts))


def card(title: Content, *content: Content, style: str = "") -> Html:
    return tag(f"div.card.{style}", title and tag("h2", title), content)


def fold(title: str, *content: Content, style: str = "rare", opened: bool = False) -> Html:
    """A projector leaves out what is `rare`."""
    return tag(f"details.fold.{style}", tag("summary", title), content, data_key=title, open=opened)


def note(*content: Content, style: str = "") -> Html:
    return tag(f"p.note.{style}", content)


def handout(*content: Content) -> Html:
    """Where the lecture's handout and the app differ, and why."""
    return note(tag("b", "Handout: "), content, style="handout")


def small(*content: Content) -> Html:
    return tag("p.small", content)


def progress_bar(text: str, done: int | None = None, total: int = 1) -> Html:
    bar = tag("progress", value=done, max=total, aria_label=text)
    return tag("div.card.busy", tag("p", text, role="status"), bar)

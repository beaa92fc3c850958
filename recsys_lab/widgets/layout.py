"""The shape that every lesson shares."""

from functools import cache

from ..engine.view import View
from ..lessons import presets_of, text_of
from .controls import changer, row
from .markup import Content, Html, tag

PRESETS_SHOWN = 4  # of a long row of them


def presets(view: View, *more: Content) -> Html:
    """The lesson's things to try, and its new words."""
    tries, glossary = _presets(view.page)
    return tag("div.tries", tries, more, glossary)


@cache
def _presets(lesson: str) -> tuple[Content, Content]:
    tries, words = presets_of(lesson).items(), text_of(lesson).get("words", {}).items()
    chips = [changer(title, {"clicks": 0, **changes}, style="chip") for title, changes in tries]
    if len(chips) > PRESETS_SHOWN + 2:
        chips[PRESETS_SHOWN:] = [
            fold("More to try", row(chips[PRESETS_SHOWN:]), style="more-tries")
        ]
    entries = [tag("div", tag("dt", word), tag("dd", meaning)) for word, meaning in words]
    glossary = entries and fold("New words", tag("dl", entries), style="rare.glossary")
    return chips and [tag("span", "Try"), chips], glossary


def desk(
    picture: Content, inputs: Content, answer: Content, steps: Content, *more: Content
) -> Html:
    """A calculator: the picture between its inputs and its working, and `more` cards below."""
    drawn = tag("section.picture", picture, aria_label="Picture")
    if "<figure" not in drawn:
        nothing = tag("p.card.nothing", "There is nothing to draw yet. The answer says why.")
        drawn = tag("section.picture", picture, nothing, aria_label="Picture")
    top = [
        drawn,
        tag("section.inputs.card", inputs, aria_label="Inputs"),
        tag("section.working", answer, tag("div.reasoning", steps), aria_label="Working"),
    ]
    return tag("div.desk", tag("div.desk-top", top), tag("div.further-on", more))


def inputs(title: Html, matrix: Content, *controls: Content) -> Content:
    return [title, matrix and in_view(matrix), tag("div.controls", controls)]


def in_view(*content: Content) -> Html:
    """On a phone, this stays under the answer while the rest scrolls."""
    return tag("div.in-view", content)


def titled(title: str) -> Html:
    return tag("h2.source", title)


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
    return fold("Handout: where it differs", tag("p", content), style="handout")


def small(*content: Content) -> Html:
    return tag("p.small", content)


def progress_bar(text: str, done: int | None = None, total: int = 1) -> Html:
    bar = tag("progress", value=done, max=total, aria_label=text)
    return tag("div.card.busy", tag("p", text, role="status"), bar)

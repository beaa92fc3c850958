"""A problem's solution as HTML, for paper and for a course platform."""

import re
from collections.abc import Callable, Sequence
from html import escape, unescape

from recsys_core.working.steps import Step

from ..widgets.markup import Content, Html, tag
from .key import Line

# Each starts something in Moodle's cloze, in its filters, or in text2qti's Markdown. A maths
# renderer reads the page after references are decoded, so a word joiner follows its delimiters.
_INERT = str.maketrans(
    dict.fromkeys([*range(32), 0x7F, 0x85, 0xFFFE, 0xFFFF], " ")
    | {ord(mark): f"&#{ord(mark)};" for mark in "{}[]`~@*"}
    | {ord(mark): f"&#{ord(mark)};&#8288;" for mark in "\\$"}
)


def solution(lines: Sequence[Line], maths: Callable[[Step], Content], marking: bool) -> Html:
    """With `marking`, each step has its accepted range and the likely wrong answers."""

    def item(line: Line) -> Html:
        steps = (
            tag("div", tag("b" if step.name == line.name else "span", step.name), ": ", maths(step))
            for step in line.working
        )
        if not line.working:
            return tag("li", tag("b", line.name), f": {line.remark}")
        slips = [tag("span.slip", " ✗\xa0", text) for text in line.likely]
        return tag("li", steps, marking and tag("p.marking", tag("b", line.remark), slips))

    return tag("ol", map(item, lines))


def tex(step: Step) -> Html:
    return tag("tex", step.latex())


def for_platform(content: Content, maths: Callable[[str], str] = escape) -> str:
    """One line of HTML in which users' text can only be text. `maths` delimits each `tex`."""
    pieces = re.split("<tex>(.*?)</tex>", tag("div", content))
    markup = "".join(
        maths(unescape(piece)) if place % 2 else piece.translate(_INERT)
        for place, piece in enumerate(pieces)
    )
    # A platform has none of our styles.
    return markup.replace("<table ", '<table border="1" cellpadding="6" ')

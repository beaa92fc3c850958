"""A bank as Moodle XML: a category a section, and a cloze question with a box for each step."""

import re
from collections.abc import Sequence
from html import escape
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from recsys_core.practice import Problem
from recsys_core.practice.choice import NeighbourChoice

from ..quiz.bank import Concept
from ..quiz.statement import statement
from ..widgets.markup import tag
from .key import SLIP_LEEWAY, Line, accepted, key_to
from .markup import for_platform, solution, tex
from .section import HOW_TO_TYPE, Section


def moodle_xml(title: str, sections: Sequence[Section]) -> bytes:
    quiz = Element("quiz")
    for section in sections:
        path = (re.sub(r"[^\w .,:()-]", " ", name) for name in (title, section.title))
        category = SubElement(quiz, "question", type="category")
        _text(category, "category", "/".join(["$course$/top", *path]))
        for name, one in section.named():
            is_concept = isinstance(one, Concept)
            question = SubElement(quiz, "question", type="multichoice" if is_concept else "cloze")
            _text(question, "name", name)
            _concept(question, one) if isinstance(one, Concept) else _cloze(question, one)
    indent(quiz)
    document: bytes = tostring(quiz, "UTF-8", xml_declaration=True)
    return document


def _text(parent: Element, name: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, name, attributes)
    SubElement(element, "text").text = text
    return element


def _concept(question: Element, concept: Concept) -> None:
    _text(question, "questiontext", for_platform(concept.text), format="html")
    for name, value in (("single", "true"), ("shuffleanswers", "1"), ("answernumbering", "abc")):
        SubElement(question, name).text = value
    for choice in concept.choices:
        share = {"format": "html", "fraction": "100" if choice.right else "0"}
        answer = _text(question, "answer", for_platform(choice.text), **share)
        _text(answer, "feedback", for_platform(choice.why), format="html")


def _cloze(question: Element, problem: Problem) -> None:
    lines, text = key_to(problem), for_platform([statement(problem), tag("p", HOW_TO_TYPE)])
    for line in lines:
        box = _ticks(problem.choice) if problem.choice and not line.working else _number(line)
        text += f"<div>{for_platform(line.name)}<p>{box}</p></div>"
    _text(question, "questiontext", text, format="html")
    worked = for_platform(solution(lines, tex, False), lambda latex: rf"\({escape(latex)}\)")
    _text(question, "generalfeedback", worked, format="html")


def _number(line: Line) -> str:
    """Moodle takes the first answer that fits, and shows the first as the right one."""
    step = line.working[-1]
    low, high = accepted(step)
    # The range need not be centred on the answer. Its ends must survive Moodle's subtraction.
    answers = [f"={step.value:z.4f}:0", f"={(low + high) / 2:z.5f}:{(high - low) / 2 + 1e-5:.5f}"]
    answers += [f"%0%{value:z.5f}:{SLIP_LEEWAY}#{_inside(text)}" for value, text in line.slips]
    return f"{{1:NUMERICAL:{'~'.join(answers)}}}"


def _ticks(choice: NeighbourChoice) -> str:
    options = ("=" * (name in choice.right) + _inside(name) for name in choice.options)
    return f"{{1:MULTIRESPONSE_H:{'~'.join(options)}}}"


def _inside(text: str) -> str:
    """Text within a box. Moodle decodes references once as it imports, and then shows it as HTML.

    A backslash would do for } and #, but Moodle leaves it in before any other sign.
    """

    def reference(sign: re.Match[str]) -> str:
        return f"&amp;#{ord(sign[0])};" + "\u2060" * (sign[0] in "\\$")

    return re.sub(r"[^\w .,:()'-]", reference, " ".join(text.split()))

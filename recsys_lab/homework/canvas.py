"""A bank as a quiz for Canvas, written by text2qti: a group a section, and the final value only."""

from collections.abc import Iterator, Sequence

from recsys_core import RefusalError
from recsys_core.practice import Problem

from ..quiz.bank import Concept
from ..quiz.statement import statement
from ..widgets.markup import tag
from .key import accepted, key_to
from .markup import for_platform, solution, tex
from .section import HOW_TO_TYPE, Section

SMALLEST = 1e-4  # Canvas turns anything smaller into 0


def canvas_qti(title: str, sections: Sequence[Section]) -> bytes:
    from text2qti.config import Config  # here, as loading it would slow every start of the app
    from text2qti.qti import QTI
    from text2qti.quiz import GroupStart, Quiz

    lines = [f"Quiz title: {title}", "shuffle answers: true"]
    for section in sections:
        lines.append("GROUP")
        for name, one in section.named():
            lines.append(f"Title: {name}")
            lines += _concept(name, one) if isinstance(one, Concept) else _numerical(name, one)
        lines.append("END_GROUP")
    # Never loaded from the user's file, these settings run no code or Pandoc, and keep no cache.
    quiz = Quiz("\n".join(lines), config=Config(run_code_blocks=False, pandoc_mathml=False))
    groups = (one.group for one in quiz.questions_and_delims if isinstance(one, GroupStart))
    for group, section in zip(groups, sections, strict=True):
        group.title_xml = quiz.md.xml_escape(section.title)  # its text format has no way to say it
    package: bytes = QTI(quiz).zip_bytes()
    return package


def _concept(name: str, concept: Concept) -> Iterator[str]:
    # text2qti refuses two questions with the same markup, whatever their choices.
    yield "1. " + for_platform(tag("p", concept.text, data_name=name))
    for choice in concept.choices:
        yield f"{'*' * choice.right}a) {for_platform(choice.text)}"
        yield f"... {for_platform(choice.why)}"


def _numerical(name: str, problem: Problem) -> Iterator[str]:
    lines, (low, high) = key_to(problem), accepted(problem.steps[-1])
    if low < SMALLEST and high > -SMALLEST:
        raise RefusalError(f"Canvas cannot mark an answer as near 0 as this one's: {problem.text}")
    asked = tag("p", f"Give the final value only. {HOW_TO_TYPE}", data_name=name)
    yield "1. " + for_platform([statement(problem), asked])
    yield "... " + for_platform(solution(lines, tex, False), lambda latex: f"${latex}$")
    if slips := lines[-1].likely:
        heading = tag("p", "Is your number one of these?")
        yield "- " + for_platform([heading, tag("ul", (tag("li", one) for one in slips))])
    yield f"= [{low:.4f}, {high:.4f}]"

"""Question banks for a course platform."""

from collections.abc import Sequence

from recsys_core import RefusalError
from recsys_core.practice import TOPICS, Problem
from recsys_core.working.refusal import check_choice, refuses_unknown_options

from ..engine.course import course
from ..files.cells import clean_name
from ..quiz.bank import bank
from ..quiz.opening import lesson_of
from .canvas import canvas_qti
from .moodle import moodle_xml
from .section import Section
from .variants import check_variants, variants_of

FORMATS = {"moodle": moodle_xml, "qti": canvas_qti}
UNTITLED = "Recommender systems"


@refuses_unknown_options
def question_bank(
    topics: Sequence[str],
    variants: int,
    secret: str,
    format: str = "moodle",
    title: str = "",
    concepts: bool = True,
    own: Sequence[Problem] = (),
) -> bytes:
    """Moodle XML, or with `format="qti"` a zip for Canvas.

    The secret and the title decide the variants of each topic. `concepts` adds the concept
    questions of the topics' lessons, and each of your `own` problems is asked of every student.
    """
    check_choice("format", format, FORMATS)
    chosen = dict.fromkeys([topics] if isinstance(topics, str) else topics)
    check_variants(chosen, variants)
    drawn = [variants_of(topic, variants, secret, title) for topic in chosen]
    sections = [Section(problems[0].title, problems) for problems in drawn]
    sections += [Section(f"Own problem {n}", [one]) for n, one in enumerate(own, 1)]
    if not sections:
        raise RefusalError(f"Choose at least one of the topics: {', '.join(TOPICS)}.")
    for lesson in dict.fromkeys(lesson_of(topic) for topic in chosen if concepts):
        if questions := [one for one in bank().values() if one.lesson == lesson]:
            sections.append(Section(f"Concepts: {course()[lesson].title}", questions))
    return FORMATS[format](" ".join(clean_name(title).split()) or UNTITLED, sections)

"""An instructor's own problem. Its recipe is a version, a calculator, and a link to its screen."""

from functools import lru_cache
from math import isfinite

from recsys_core import RefusalError
from recsys_core.practice import TOPICS, Problem

from ..state import links
from ..state.settings import DEFAULT, defaults
from .key import workings
from .questions import QUESTIONS, TEXT

VERSION = "1"
MOST_MARKS, MOST_STEPS = 20, 70
_CALCULATORS = (
    "source",
    "rules",
    "similarity",
    "prediction",
    "long_tail",
    "content",
    "factorization",
    "compare",
)


def recipe_of(lesson: str, **changes: object) -> str:
    return f"{VERSION}/{lesson}/{links.encode(DEFAULT.changed(**changes))}"


def _parts_of(recipe: str) -> tuple[str, str]:
    """The calculator's address, and the link."""
    version, lesson, link, *_ = *recipe.split("/", 2), "", ""
    if version != VERSION or lesson not in QUESTIONS:
        raise RefusalError("This problem was made by a newer RecSys Lab, or has been changed.")
    return lesson, link


@lru_cache(maxsize=64)
def own_problem(recipe: str) -> Problem:
    lesson, link = _parts_of(recipe)
    topic, title, question = QUESTIONS[lesson](state := links.decode(link).settings)
    question.inputs.update(lesson=lesson, settings=defaults(*_CALCULATORS) | state.unlike(DEFAULT))
    if not isfinite(question.result.value):
        raise RefusalError(f"There is no answer to ask for. {question.result.reason}".strip())
    problem = Problem(**vars(question), topic=topic, title=title or TOPICS[topic].title)
    if len(problem.asked) > MOST_MARKS or sum(map(len, workings(problem))) > MOST_STEPS:
        raise RefusalError(TEXT["too_long"])
    if len({*problem.asked}) < len(problem.asked):
        raise RefusalError("Two steps would have the same name. Use two different names.")
    return problem

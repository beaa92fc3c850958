"""Which ten questions make a mock exam, and what an answer to one earns."""

from random import Random
from typing import NamedTuple

from recsys_core.practice import NEIGHBOURS, TOPICS, Mark, Problem, generate, mark, score

from ..state.settings import Quiz
from .bank import Concept, bank

QUESTIONS = 10
# An exam is saved as its seed, so the seed also says which questions there were to draw from.
EDITION, SEEDS_AN_EDITION = 2, 100_000


def exam_questions(seed: int) -> list[Concept | Problem]:
    """Half are concepts, each from a different lesson, and half are problems."""
    random, edition = Random(f"exam {seed}"), seed // SEEDS_AN_EDITION + 1
    # Each question draws its own lot, so that a new one in the bank rarely changes a saved exam.
    drawn = sorted(bank().values(), key=lambda question: Random(f"{seed} {question.id}").random())
    by_lesson = {question.lesson: question for question in drawn if question.edition <= edition}
    concepts = list(by_lesson.values())[: QUESTIONS // 2]
    names = [name for name, topic in TOPICS.items() if topic.edition <= edition]
    topics = random.sample(names, QUESTIONS - len(concepts))
    return [*concepts, *(generate(topic, random.randrange(100_000)) for topic in topics)]


class Answered(NamedTuple):
    question: Concept | Problem
    typed: str
    neighbours: str


def exam_paper(state: Quiz) -> list[Answered]:
    answers = dict(state.exam_answers)
    return [
        Answered(one, answers.get(str(number), ""), answers.get(f"{number} {NEIGHBOURS}", ""))
        for number, one in enumerate(exam_questions(state.exam or 0), 1)
    ]


def _asked(problem: Problem) -> list[str]:
    return [problem.asked[-1], *[NEIGHBOURS] * bool(problem.choice)]


def exam_marks(problem: Problem, *answers: str) -> dict[str, Mark]:
    """For the final value and then the neighbours, where they were given."""
    given = zip(_asked(problem), answers, strict=False)
    return mark(problem, {name: text for name, text in given if text})


def exam_score(question: Concept | Problem, typed: str, neighbours: str = "") -> float | None:
    """None if the number cannot be read. A choice of neighbours is worth half."""
    if isinstance(question, Concept):
        return float(any(c.right and typed == str(at) for at, c in enumerate(question.choices)))
    marks = exam_marks(question, typed, neighbours)
    unreadable = typed and marks[question.asked[-1]].verdict == "unreadable"
    return None if unreadable else score(question, marks, _asked(question))

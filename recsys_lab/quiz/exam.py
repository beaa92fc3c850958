"""Which ten questions make a mock exam, and what an answer to one earns."""

from random import Random

from recsys_core.practice import TOPICS, Problem, generate, mark, score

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


def exam_paper(state: Quiz) -> list[tuple[Concept | Problem, str]]:
    """Each question, with what was answered."""
    answers, questions = dict(state.exam_answers), exam_questions(state.exam or 0)
    return [(one, answers.get(str(number), "")) for number, one in enumerate(questions, 1)]


def exam_score(question: Concept | Problem, typed: str) -> float | None:
    """None if the answer cannot be read."""
    if not typed:
        return 0
    if isinstance(question, Concept):
        return float(any(c.right and typed == str(at) for at, c in enumerate(question.choices)))
    name = question.steps[-1].name
    marks = mark(question, {name: typed})
    return None if marks[name].verdict == "unreadable" else score(question, marks)

"""The quiz's actions: checking answers, and keeping the record of them."""

import secrets
import time
from collections.abc import Callable, Iterable
from typing import Any

from recsys_core import RefusalError
from recsys_core.practice import TOPICS, Problem, generate, is_fair, mark, score

from ..actions.dispatch import action, edit, update
from ..state.settings import Settings, defaults
from ..state.visitor import Visitor
from . import progress as stored
from .bank import Concept, bank, question_set
from .exam import exam_questions, exam_score
from .progress import Attempt

SOLUTION = 3  # the hint that gives everything away


def current_problem(settings: Settings) -> Problem:
    return generate(
        settings.quiz.topic if settings.quiz.topic in TOPICS else "cosine", settings.quiz.problem
    )


def current_concept(settings: Settings) -> Concept:
    return bank().get(settings.quiz.question) or question_set(settings.quiz.question_set)[0]


def to_problem(topic: str, seed: int) -> dict[str, Any]:
    return defaults("answers", "marked", "hints") | {
        "tab": "problems",
        "topic": topic,
        "problem": seed,
    }


def to_concept(question: str, shuffle: int) -> dict[str, Any]:
    return {"tab": "concepts", "question": question, "shuffle": shuffle}


def to_set(name: str) -> dict[str, Any]:
    return {"tab": "concepts", "question_set": name, "question": "", "picks": ()}


def _record(visitor: Visitor, topic: str, question: object, share: float) -> None:
    last = max((attempt.at for attempt in stored.attempts_in(visitor.storage)), default=0)
    now = max(time.time_ns() // 1_000_000, last + 1)
    attempt = Attempt(secrets.token_hex(8), now, topic, str(question), round(float(share), 3))
    stored.keep(visitor.storage, attempt)


def _fair_seed(questions: Callable[[int], Iterable[Concept | Problem]]) -> int:
    """A random seed for whose questions no wrong method earns the mark."""
    while True:
        seed = secrets.randbelow(100_000)
        if all(is_fair(one) for one in questions(seed) if isinstance(one, Problem)):
            return seed


def _with(answers: tuple[tuple[str, str], ...], name: str, typed: str) -> list[tuple[str, str]]:
    return [pair for pair in (dict(answers) | {name: typed.strip()[:200]}).items() if pair[1]]


@action
def new_problem(visitor: Visitor, topic: str) -> None:
    topic = topic.strip('"')
    update(visitor, **to_problem(topic, _fair_seed(lambda seed: [generate(topic, seed)])))


@action
def practise_weakest(visitor: Visitor) -> None:
    topic = stored.weakest(
        stored.attempts_in(visitor.storage),
        [*TOPICS, *dict.fromkeys(q.topic for q in bank().values())],
    )
    if topic in TOPICS:
        return new_problem(visitor, topic)
    settings = topic.removeprefix("concepts:")
    question = secrets.choice(question_set(settings))
    return update(visitor, **to_set(settings) | to_concept(question.id, secrets.randbelow(1000)))


@action
def answer_step(visitor: Visitor, name: str, typed: str) -> None:
    update(visitor, answers=_with(visitor.settings.quiz.answers, name, typed))


def answers_to(
    problem: Problem, settings: Settings, given: tuple[tuple[str, str], ...]
) -> dict[str, str]:
    asked = {step.name for step in problem.steps[-1 if settings.quiz.final_only else 0 :]}
    return {name: typed for name, typed in given if name in asked}


@action
def check_answers(visitor: Visitor) -> None:
    settings = visitor.settings
    problem = current_problem(settings)
    marks = mark(problem, answers_to(problem, settings, settings.quiz.answers))
    if not marks:
        raise RefusalError("Type an answer first.")
    finished = problem.steps[-1].name in marks and all(
        m.verdict != "unreadable" for m in marks.values()
    )
    if (
        finished
        and settings.quiz.answers != settings.quiz.marked
        and settings.quiz.hints < SOLUTION
    ):
        _record(visitor, problem.topic, problem.seed, score(problem, marks))
    update(visitor, marked=settings.quiz.answers)


@action
def hint(visitor: Visitor) -> None:
    settings = visitor.settings
    problem = current_problem(settings)
    if settings.quiz.hints == SOLUTION - 1 and problem.steps[-1].name not in dict(
        settings.quiz.marked
    ):
        _record(visitor, problem.topic, problem.seed, 0)  # so that it comes back in the queue
    update(visitor, hints=min(settings.quiz.hints + 1, SOLUTION))


@action
def pick_choice(visitor: Visitor, place: int) -> None:
    question = current_concept(visitor.settings)
    picks = visitor.settings.quiz.picks
    if question.id not in dict(picks):
        update(visitor, picks=[*picks[-299:], (question.id, place)], question=question.id)
        _record(visitor, question.topic, question.id, question.choices[place].right)


@action
def start_exam(visitor: Visitor) -> None:
    update(visitor, exam=_fair_seed(exam_questions), exam_answers=(), exam_done=False)


@action
def answer_exam(visitor: Visitor, number: int, typed: str) -> None:
    if not visitor.settings.quiz.exam_done:
        edit(visitor, exam_answers=_with(visitor.settings.quiz.exam_answers, str(number), typed))


@action
def finish_exam(visitor: Visitor) -> None:
    settings = visitor.settings
    if settings.quiz.exam is None or settings.quiz.exam_done:
        return
    questions, answers = exam_questions(settings.quiz.exam), dict(settings.quiz.exam_answers)
    scores = [exam_score(q, answers.get(str(number), "")) for number, q in enumerate(questions, 1)]
    if None in scores:
        raise RefusalError(
            f"The answer to question {scores.index(None) + 1} is not a number. Fix it or clear it."
        )
    for question, share in zip(questions, scores, strict=True):
        _record(
            visitor,
            question.topic,
            question.seed if isinstance(question, Problem) else question.id,
            share or 0,
        )
    update(visitor, exam_done=True)

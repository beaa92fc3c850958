"""The quiz's actions: checking answers, and keeping the record of them."""

import secrets
from collections.abc import Callable, Iterable
from typing import Any

from recsys_core import RefusalError
from recsys_core.practice import NEIGHBOURS, TOPICS, Mark, Problem, generate, is_fair, mark, score
from recsys_core.practice.planted import Planted, plant

from ..actions.dispatch import action, edit, update
from ..homework.own import own_problem
from ..state import work
from ..state.settings import Answers, Quiz, defaults
from ..state.storage import stamp
from ..state.visitor import Visitor
from . import progress as stored
from .bank import Concept, bank, question_set
from .exam import EDITION, SEEDS_AN_EDITION, exam_paper, exam_questions, exam_score
from .progress import Attempt

SOLUTION = 3  # the hint that gives everything away


def current_problem(state: Quiz) -> Problem:
    if state.own_problem:
        return own_problem(state.own_problem)
    return generate(state.topic if state.topic in TOPICS else "cosine", state.problem)


def current_slip(state: Quiz) -> Planted:
    return plant(state.slip_topic if state.slip_topic in TOPICS else "cosine", state.slip_problem)


def current_concept(state: Quiz) -> Concept:
    return bank().get(state.question) or question_set(state.question_set)[0]


def to_problem(topic: str, seed: int) -> dict[str, Any]:
    fresh = defaults("answers", "marked", "hints", "own_problem")
    return fresh | {"tab": "problems", "topic": topic, "problem": seed}


def to_slip(topic: str, seed: int) -> dict[str, Any]:
    return {"tab": "slips", "slip_topic": topic, "slip_problem": seed, "slip_pick": None}


def to_concept(question: str, shuffle: int) -> dict[str, Any]:
    return {"tab": "concepts", "question": question, "shuffle": shuffle}


def to_set(name: str) -> dict[str, Any]:
    return {"tab": "concepts", "question_set": name, "question": "", "picks": ()}


def record(visitor: Visitor, topic: str, question: object, share: float) -> None:
    now = stamp(attempt.at for attempt in stored.attempts_in(visitor.storage))
    attempt = Attempt(secrets.token_hex(8), now, topic, str(question), round(float(share), 3))
    stored.keep(visitor.storage, attempt)


def _record_problem(visitor: Visitor, problem: Problem, share: float) -> None:
    if not visitor.settings.quiz.own_problem:  # which has no number for the queue to open
        record(visitor, problem.topic, problem.seed, share)


def _fair_seed(questions: Callable[[int], Iterable[Concept | Problem]], first: int = 0) -> int:
    """A random seed for whose questions no wrong method earns the mark."""
    while True:
        seed = first + secrets.randbelow(SEEDS_AN_EDITION)
        if all(is_fair(one) for one in questions(seed) if isinstance(one, Problem)):
            return seed


def _with(answers: Answers, name: str, typed: str) -> list[tuple[str, str]]:
    return [pair for pair in (dict(answers) | {name: typed.strip()[:200]}).items() if pair[1]]


@action
def new_problem(visitor: Visitor, topic: str) -> None:
    """A problem that was left half done for another topic comes back with its topic."""
    topic, state = topic.strip('"'), visitor.settings.quiz
    skipped = (state.tab, state.topic) == ("problems", topic) and not state.own_problem
    if skipped or _is_done(state):
        visitor.forget(work.key_of("problem", visitor.settings))
    for piece in [] if skipped else work.pieces(visitor.storage, "problem"):
        if piece.settings.quiz.topic == topic and not piece.settings.quiz.own_problem:
            return update(visitor, **piece.changes)
    return update(visitor, **to_problem(topic, _fair_seed(lambda seed: [generate(topic, seed)])))


def _is_done(state: Quiz) -> bool:
    problem = current_problem(state)
    return is_finished(problem, mark(problem, answers_to(problem, state, state.marked)))


@action
def new_slip(visitor: Visitor, topic: str) -> None:
    update(visitor, **to_slip(topic.strip('"'), secrets.randbelow(SEEDS_AN_EDITION)))


@action
def pick_step(visitor: Visitor, place: int) -> None:
    if (state := visitor.settings.quiz).slip_pick is None:
        problem, _, wrong, _ = current_slip(state)
        update(visitor, slip_pick=place)
        record(visitor, problem.topic, f"{stored.SLIP}{problem.seed}", place == wrong)


@action
def practise_weakest(visitor: Visitor) -> None:
    lessons = {question.topic: question.lesson for question in bank().values()}
    topic = stored.weakest(stored.attempts_in(visitor.storage), [*TOPICS, *lessons])
    if topic in TOPICS:
        return new_problem(visitor, topic)
    question, shuffle = secrets.choice(question_set(lessons[topic])), secrets.randbelow(1000)
    return update(visitor, **to_set(lessons[topic]) | to_concept(question.id, shuffle))


@action
def answer_step(visitor: Visitor, name: str, typed: str) -> None:
    edit(visitor, answers=_with(visitor.settings.quiz.answers, name, typed))


def _toggled(answers: Answers, name: str, option: str) -> list[tuple[str, str]]:
    chosen = {*dict(answers).get(name, "").splitlines()}
    return _with(answers, name, "\n".join(sorted(chosen ^ {option})))


@action
def toggle_neighbour(visitor: Visitor, option: str) -> None:
    edit(visitor, answers=_toggled(visitor.settings.quiz.answers, NEIGHBOURS, option))


def answers_to(problem: Problem, state: Quiz, given: Answers) -> dict[str, str]:
    asked = problem.asked[-1 if state.final_only else 0 :]
    return {name: typed for name, typed in given if name in asked}


def is_finished(problem: Problem, marks: dict[str, Mark]) -> bool:
    readable = all(one.verdict != "unreadable" for one in marks.values())
    return readable and problem.steps[-1].name in marks


@action
def check_answers(visitor: Visitor) -> None:
    problem = current_problem(state := visitor.settings.quiz)
    marks = mark(problem, answers_to(problem, state, state.answers))
    if not marks:
        raise RefusalError("Type an answer first.")
    if is_finished(problem, marks):
        visitor.forget(work.key_of("problem", visitor.settings))
        if state.answers != state.marked and state.hints < SOLUTION:
            _record_problem(visitor, problem, score(problem, marks))
    update(visitor, marked=state.answers)


@action
def hint(visitor: Visitor) -> None:
    problem = current_problem(state := visitor.settings.quiz)
    if state.hints == SOLUTION - 1 and problem.steps[-1].name not in dict(state.marked):
        _record_problem(visitor, problem, 0)  # so that it comes back in the queue
    update(visitor, hints=min(state.hints + 1, SOLUTION))


@action
def pick_choice(visitor: Visitor, place: int) -> None:
    question, picks = current_concept(visitor.settings.quiz), visitor.settings.quiz.picks
    if question.id not in dict(picks):
        update(visitor, picks=[*picks[-299:], (question.id, place)], question=question.id)
        record(visitor, question.topic, question.id, question.choices[place].right)


@action
def start_exam(visitor: Visitor) -> None:
    seed = _fair_seed(exam_questions, (EDITION - 1) * SEEDS_AN_EDITION)
    update(visitor, exam=seed, exam_answers=(), exam_done=False)


@action
def answer_exam(visitor: Visitor, number: int, typed: str) -> None:
    if not visitor.settings.quiz.exam_done:
        edit(visitor, exam_answers=_with(visitor.settings.quiz.exam_answers, str(number), typed))


@action
def toggle_in_exam(visitor: Visitor, number: int, option: str) -> None:
    if not (state := visitor.settings.quiz).exam_done:
        edit(visitor, exam_answers=_toggled(state.exam_answers, f"{number} {NEIGHBOURS}", option))


@action
def finish_exam(visitor: Visitor) -> None:
    state = visitor.settings.quiz
    if state.exam is None or state.exam_done:
        return
    marked = [(one.question, exam_score(*one)) for one in exam_paper(state)]
    for number, (_, share) in enumerate(marked, 1):
        if share is None:
            reason = f"The answer to question {number} is not a number. Fix it or clear it."
            raise RefusalError(reason)
    for question, share in marked:
        name = question.seed if isinstance(question, Problem) else question.id
        record(visitor, question.topic, name, share or 0)
    update(visitor, exam_done=True)

"""On a newly drawn problem, no wrong method earns the mark."""

import math
from random import Random

import pytest

from recsys_core.practice import TOPICS, Problem, generate, mark
from recsys_lab.quiz import attempts
from recsys_lab.quiz.exam import exam_questions
from recsys_lab.state.visitor import Visitor
from tests.solver import Student, to_decimals


@pytest.fixture
def visitor(monkeypatch):
    monkeypatch.setattr(attempts.secrets, "randbelow", Random(0).randrange)
    return Visitor()


def wrong_answers_that_pass(problem):
    trapped = (Student(trap).solve(problem) for trap in TOPICS[problem.topic].traps)
    wrong = [
        to_decimals(n, 2) for n in trapped if math.isfinite(n) and abs(n - problem.value) > 1e-9
    ]
    wrong += [f"{problem.value * factor:.5f}" for factor in (0.97, 1.03)]
    name = problem.steps[-1].name
    return [typed for typed in wrong if mark(problem, {name: typed})[name].verdict == "right"]


def test_some_numbered_problems_do_let_a_trap_pass():
    assert any(wrong_answers_that_pass(generate("user_based", seed)) for seed in range(40))


@pytest.mark.parametrize("topic", TOPICS)
def test_a_new_problem(visitor, topic):
    for _ in range(40):
        attempts.new_problem(visitor, topic)
        assert wrong_answers_that_pass(attempts.current_problem(visitor.settings.quiz)) == []


def test_a_new_exam(visitor):
    for _ in range(30):
        attempts.start_exam(visitor)
        problems = [q for q in exam_questions(visitor.settings.quiz.exam) if isinstance(q, Problem)]
        assert list(map(wrong_answers_that_pass, problems)) == [[]] * 5

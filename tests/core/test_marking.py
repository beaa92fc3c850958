import math
from random import Random

import pytest

from recsys_core import diagnose, similarity
from recsys_core.practice import TOPICS, Problem, generate, mark, score
from tests.core.test_practice import problems
from tests.solver import Student, at_random, to_decimals


def verdicts(problem, *typed):
    """The verdicts on answers to the last few steps."""
    names = [step.name for step in problem.steps[-len(typed) :]]
    return [one.verdict for one in mark(problem, dict(zip(names, typed, strict=True))).values()]


@pytest.mark.parametrize("topic", TOPICS)
def test_honest_rounding_earns_every_mark(topic):
    random = Random(topic)
    for problem in problems(topic)[:50] * 2:
        student = Student(rounded=at_random(random))
        student.solve(problem)
        typed = [student.written[step.name] for step in problem.steps]
        assert set(verdicts(problem, *typed)) == {"right"}, (problem.seed, typed)
        assert verdicts(problem, typed[-1]) == ["right"]


@pytest.mark.parametrize("topic", TOPICS)
def test_a_slip_in_the_first_step_costs_only_that_mark(topic):
    class Careless(Student):
        def write(self, name, value):
            return super().write(name, value + 0.1234 * (name == problem.steps[0].name))

    random = Random(topic)
    for problem in problems(topic)[:40]:
        student = Careless(rounded=at_random(random))
        student.solve(problem)
        first, *later = verdicts(problem, *(student.written[step.name] for step in problem.steps))
        assert first == "wrong"
        assert "wrong" not in later, problem.seed


@pytest.mark.parametrize(
    ("topic", "seed", "step", "typed"),
    [
        ("user_based", 8, "Prediction for U1 on M3", "2.97"),  # 5.79 / 1.95
        ("user_based", 62, "Prediction for U1 on M1", "1.54"),  # 2.78 / 1.80
        ("centred", 12, "Weighted sum", "1.40"),  # 1.14 + 0.26
        ("gradient_step", 1, "Gradient for factor 1 of M1", "−1.88 − 2.38 + 0.10"),
        ("tfidf", 2, "Inverse document frequency (IDF)", "0.287"),  # ln 1.333
        ("factor_cost", 3, "Fit", "23.595"),  # 47.19 / 2
    ],
)
def test_rounding_worked_by_hand(topic, seed, step, typed):
    assert mark(generate(topic, seed), {step: typed})[step].verdict == "right"


def test_the_lectures_early_rounding_is_accepted(lecture):
    problem = Problem("", "", [], similarity(lecture, "U1", "U3", measure="pearson"))
    assert verdicts(problem, "−0.865") == ["right"]
    assert verdicts(problem, "-0.9") == ["wrong"]
    assert diagnose(problem.result, "-0.865") == []


@pytest.mark.parametrize(
    ("typed", "words"),
    [("2.4", "rounded too far"), ("2.44", "cut off"), ("2.46", "Not right"), ("2.4494", "Right")],
)
def test_a_near_miss_says_what_is_wrong(typed, words):
    problem = next(one for one in problems("euclidean") if one.value == math.sqrt(6))
    (given,) = mark(problem, {problem.steps[-1].name: typed}).values()
    assert words in given.text


@pytest.mark.parametrize("topic", TOPICS)
def test_figure_three_percent_off_fails(topic):
    """Only a small value may pass, since two decimals can honestly move it that far."""
    passed = [
        problem.value
        for problem in problems(topic)
        for factor in (0.97, 1.03)
        if verdicts(problem, f"{problem.value * factor:.5f}") == ["right"]
    ]
    print(f"\n{topic}: 3% off passes {len(passed)} of 200 times", max(map(abs, passed), default=""))
    assert all(abs(value) < 0.55 for value in passed)
    assert len(passed) <= {"pearson": 14, "tfidf": 3}.get(topic, 0)


@pytest.mark.parametrize("topic", TOPICS)
def test_a_trap_passes_only_beside_the_answer(topic):
    for problem in problems(topic)[:40]:
        for number in (Student(trap).solve(problem) for trap in TOPICS[topic].traps):
            if abs(number - problem.value) > max(0.02 * abs(problem.value), 0.025):
                assert verdicts(problem, to_decimals(number, 2)) == ["wrong"]


@pytest.mark.parametrize("topic", TOPICS)
@pytest.mark.parametrize("filler", ["0", "1", "1.00"])
def test_one_trivial_number_in_every_box_shows_no_method(topic, filler):
    given = [verdicts(one, *[filler] * len(one.steps)) for one in problems(topic)[:15]]
    assert not any("follows" in marks for marks in given)


def test_a_zero_can_follow():
    # The rating is 3, so a prediction of 3 has no error.
    assert verdicts(generate("factor_prediction", 24), "3", "0") == ["wrong", "follows"]
    typed = "0", "sqrt(11)", "sqrt(26)", "0"
    assert verdicts(generate("cosine", 1), *typed) == ["wrong", "right", "right", "follows"]


def test_a_slip_is_carried_forward(lecture):
    problem = Problem("", "", [], similarity(lecture, "M1", "M2", "items"))
    typed = ["20", "sqrt(30)", "4,36", "0.838"]
    assert verdicts(problem, *typed) == ["wrong", "right", "right", "follows"]
    names = [step.name for step in problem.steps]
    assert score(problem, mark(problem, dict(zip(names, typed, strict=True)))) == 0.75
    assert verdicts(problem, *typed[:3], "0.82")[-1] == "wrong"
    assert verdicts(problem, "about 1") == ["unreadable"]


# U1 has not rated M2, and nor has U3. By hand, U1's cosines with U2 to U5 are 12/√810 = 0.42,
# 16/√810 = 0.56, 9/√180 = 0.67 and 14/√570 = 0.59. U2, U4 and U5 gave M2 a 4, a 5 and a 2.
TOP_TWO = generate("user_based", 3)
SIMS = {f"Similarity of U1 and U{n}": s for n, s in enumerate((0.42, 0.56, 0.67, 0.59), 2)}


def with_neighbours(chosen, *average, **sims):
    later = zip(TOP_TWO.asked[-4:], (chosen.split(), *average), strict=False)
    typed = {name: sims.get(name[-2:], value) for name, value in SIMS.items()}
    return mark(TOP_TWO, typed | dict(later))


@pytest.mark.parametrize("topic", ["user_based", "item_based"])
def test_the_boxes_are_the_same_whoever_the_neighbours_are(topic):
    assert len({tuple(one.asked[:-1]) for one in problems(topic)}) == 1
    assert len({tuple(one.choice.right) for one in problems(topic)}) == 6


@pytest.mark.parametrize(
    ("chosen", "words"),
    [
        ("U5 U4", "Right."),
        ("U3 U4", "U3 has not rated M2"),
        ("U2 U4", "U2 has the rating, but is not in the top 2"),
        ("U2 U4 U5", "has 2 neighbours, and you chose 3"),
        ("U1 U4", "“U1” is not one of"),
    ],
)
def test_a_choice_of_neighbours_gets_a_reason(chosen, words):
    assert words in with_neighbours(chosen)["Neighbours"].text


def test_wrong_neighbours_cost_one_mark():
    marks = with_neighbours("U2 U4", "0.42*4 + 0.67*5", 1.09, 4.61)
    assert [one.verdict for one in marks.values()][4:] == ["wrong", *["follows"] * 3]
    assert score(TOP_TWO, marks) == 7 / 8
    assert with_neighbours("U4 U5", 5.03)["Weighted sum"].verdict == "wrong"
    assert with_neighbours("U2 U4", 5.3)["Weighted sum"].verdict == "wrong"


def test_neighbours_can_follow_from_a_wrong_similarity():
    marks = with_neighbours("U2 U4", "0.92*4 + 0.67*5", 1.59, 4.42, U2=0.92)
    assert [one.verdict for one in marks.values()] == ["wrong", *["right"] * 3, *["follows"] * 4]
    assert with_neighbours("U3 U4", U3=0.92)["Neighbours"].verdict == "wrong"
    assert with_neighbours("U2 U4", U2=1, U4=1, U5=1)["Neighbours"].verdict == "wrong"

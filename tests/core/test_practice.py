import math
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recsys_core import diagnose, predict, similarity
from recsys_core.practice import TOPICS, Problem, generate, mark, score
from recsys_core.slips import SLIPS
from recsys_core.typed import read_number
from tests import reference


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.92", 0.92),
        ("0,92", 0.92),
        (".92", 0.92),
        ("7/3", 7 / 3),
        ("sqrt(30)", 30**0.5),
        ("−8", -8),
        ("√30", 30**0.5),
        ("2√2", 8**0.5),
        (" ≈ 35% ", 0.35),
        ("3½", 3.5),
        ("007", 7),
        ("22/(5.477×4.359)", 22 / (5.477 * 4.359)),
        ("36^(1/3)", 36 ** (1 / 3)),
        ("１．５", 1.5),
    ],
)
def test_what_people_type(text, value):
    assert read_number(text).value == pytest.approx(value)


@pytest.mark.parametrize(
    "text",
    ["", "four", "1/0", "9^9^9", "sqrt(-1)", "1.2.3", "nan", "1 2", "__import__('os')", "(" * 300],
)
def test_unreadable(text):
    with pytest.raises(ValueError, match=r"\.$"):
        read_number(text)


@given(st.text("0123456789.,+-*/^()√e% sqrtln_j'", max_size=20) | st.text(max_size=10))
def test_any_text_gives_a_finite_number_or_a_message(text):
    try:
        outcome = math.isfinite(read_number(text).value)
    except ValueError as error:
        outcome = str(error).endswith(".")
    assert outcome


@pytest.mark.parametrize("topic", TOPICS)
def test_every_topic_over_hundreds_of_seeds(topic):
    for seed in range(200):
        problem = generate(topic, seed)
        names = [step.name for step in problem.steps]
        assert 2 <= len(set(names)) == len(names) <= 9
        for decimals in (2, 3):
            marks = mark(problem, {s.name: f"{s.value:.{decimals}f}" for s in problem.steps})
            assert {one.verdict for one in marks.values()} == {"right"}, seed
        for trap in TOPICS[topic].traps:
            other = SLIPS[trap].rework(problem.result)
            if other and math.isfinite(other.value):
                assert (
                    mark(problem, {names[-1]: f"{other.value:.2f}"})[names[-1]].verdict == "wrong"
                )


@pytest.mark.parametrize("topic", ["cosine", "pearson", "jaccard", "euclidean", "minkowski"])
def test_answers_agree_with_the_reference(topic):
    for seed in range(50):
        problem = generate(topic, seed)
        expected = reference.similarity(problem.tables[0].cells, 0, 1, topic, "skip", "shared", 3)
        assert problem.value == pytest.approx(expected)


def lecture_problem(result):
    return Problem("", "", [], result)


def test_a_slip_is_carried_forward(lecture):
    problem = lecture_problem(similarity(lecture, "M1", "M2", "items"))
    typed = dict(
        zip((s.name for s in problem.steps), ["20", "sqrt(30)", "4,36", "0.838"], strict=True)
    )
    marks = mark(problem, typed)
    assert [one.verdict for one in marks.values()] == ["wrong", "right", "right", "follows"]
    assert score(problem, marks) == 0.75
    final = problem.steps[-1].name
    assert mark(problem, typed | {final: "0.7"})[final].verdict == "wrong"
    assert mark(problem, {final: "about 1"})[final].verdict == "unreadable"


@pytest.mark.parametrize("topic", TOPICS)
@pytest.mark.parametrize("decimals", [2, 3])
def test_follow_through_holds_when_the_calculator_keeps_every_digit(topic, decimals):
    for seed in range(40):
        problem = generate(topic, seed)
        slip = {problem.steps[0]: problem.steps[0].value + 0.1234}
        values = {step: slip.get(step) or step.replay(slip) for step in problem.steps}
        typed = {step.name: f"{value:.{decimals}f}" for step, value in values.items()}
        later = list(mark(problem, typed).items())[1:]
        assert not [name for name, one in later if one.verdict == "wrong" and float(typed[name])]


def test_zeros_earn_nothing():
    problem = generate("user_based", 1)
    assert score(problem, mark(problem, {step.name: "0" for step in problem.steps})) == 0


def test_the_lectures_early_rounding_is_accepted(lecture):
    result = similarity(lecture, "U1", "U3", measure="pearson")
    final = result.steps[-1].name
    assert mark(lecture_problem(result), {final: "−0.865"})[final].verdict == "right"
    assert mark(lecture_problem(result), {final: "-0.9"})[final].verdict == "wrong"
    assert diagnose(result, "-0.865")[0].kind == "rounded_early"


@pytest.mark.parametrize(
    ("a", "b", "measure", "number", "kind", "parts_at"),
    [
        ("U1", "U2", "cosine", 22 / (35 * 45) ** 0.5, "blanks_as_zero", "Length of U1"),
        ("U1", "U2", "cosine", 22 / (35 * 45) ** 0.5, "lengths_over_all", "Length of U1"),
        ("U1", "U2", "cosine", 22 / (26 * 20), "no_square_root", "Length of U1"),
        ("U1", "U3", "pearson", -0.862662, "other_mean", "Mean of U3"),
        ("U1", "U3", "pearson", 0.42289, "cosine", "Dot product"),
        (
            "U1",
            "U3",
            "manhattan",
            4 + 2 - 4,
            "no_absolute_value",
            "Manhattan distance of U1 and U3",
        ),
    ],
)
def test_similarity_slips_worked_by_hand(lecture, a, b, measure, number, kind, parts_at):
    found = {
        one.kind: one
        for one in diagnose(similarity(lecture, a, b, measure=measure), f"{number:.3f}")
    }
    assert found[kind].theirs.name == parts_at


@pytest.mark.parametrize(
    ("cell", "options", "number", "kind"),
    [
        (("U1", "M3"), {}, "4.000", "plain_average"),
        (("U1", "M3"), {}, "2.908", "divided_by_count"),
        (("U1", "M3"), {"measure": "pearson"}, "-0.54", "negatives_kept"),
        (("U1", "M3"), {"measure": "pearson", "keep_negative": True}, "3.14", "centred"),
        (("U1", "M1"), {"by": "items"}, "2.247", "known_seen"),
        (("U1", "M3"), {"by": "items"}, "4.265", "other_side"),
        # M1's two nearest are M3 and M2. U1 has not rated M3, which leaves M2's 3.
        (("U1", "M1"), {"by": "items", "k": 2, "hide_known": False}, "3.000", "k_before_filtering"),
    ],
)
def test_prediction_slips_worked_by_hand(lecture, cell, options, number, kind):
    assert kind in [one.kind for one in diagnose(predict(lecture, *cell, **options), number)][:2]


@pytest.mark.parametrize("number", ["4.265", "1.234"])
def test_nothing_is_invented(lecture, number):
    assert diagnose(predict(lecture, "U1", "M3"), number) == []


def test_diagnosis_over_a_thousand_problems():
    random, topics, named, invented = Random(0), list(TOPICS), 0, 0
    for seed in range(1000):
        problem = generate(topics[seed % len(topics)], seed)
        slipped = {trap: SLIPS[trap].rework(problem.result) for trap in TOPICS[problem.topic].traps}
        trap = random.choice(
            [t for t, other in slipped.items() if other and math.isfinite(other.value)]
        )
        named += (
            trap in [one.kind for one in diagnose(problem.result, f"{slipped[trap].value:.3f}")][:2]
        )
        invented += bool(
            diagnose(problem.result, f"{problem.value * random.uniform(0.7, 1.3):.3f}")
        )
    print(f"named {named / 10}%, invented {invented / 10}%")
    assert named >= 950
    assert invented < 100

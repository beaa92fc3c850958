import math
from random import Random

import pytest

from recsys_core import Ratings, diagnose, predict, similarity
from recsys_core.practice import TOPICS, generate, mark
from recsys_core.practice.diagnosis import judge
from recsys_core.practice.slips import SLIPS
from recsys_core.similarities import MEASURES
from tests.core import test_baselines
from tests.core.test_practice import problems
from tests.solver import Student

# U1 on M5 has near, far and opposite neighbours, one without the rating, one with little in common.
ROWS = [
    [5, 3, 1, 4, 2, None],
    [4, 2, 1, None, 5, 3],
    [1, 3, 5, 2, 1, 4],
    [5, 3, 2, 4, None, 1],
    [3, 4, 1, 5, 3, None],
    [None, 2, None, None, 4, 5],
    [2, 5, 3, 4, 2, 2],
]
TABLE = Ratings.from_matrix(ROWS)


def kinds(found):
    return [kind for one in found for kind in (one.kind, *one.alike)]


def comparing(**options):
    result = similarity(TABLE, "U1", "U2", **options)
    return result, lambda student: student.similarity(ROWS, 0, 1, **options)


def predicting(**options):
    result = predict(TABLE, "U1", "M5", **options)
    return result, lambda student: student.predict(ROWS, 0, 4, **options)


def solving(topic, seed=1):
    problem = generate(topic, seed)
    return problem.result, lambda student: student.solve(problem)


# Each slip is tried wherever its code takes another path.
PLANTED = [
    (comparing, {}, "blanks_as_zero lengths_over_all no_square_root lengths_added no_squares"),
    (comparing, {}, "pearson adjusted_cosine jaccard other_side"),
    (comparing, {"missing": "zero"}, "shared_only"),
    (comparing, {"measure": "pearson"}, "blanks_as_zero lengths_over_all other_mean cosine"),
    (comparing, {"measure": "pearson", "mean": "all"}, "shared_mean"),
    (comparing, {"measure": "jaccard"}, "overlap_twice cosine"),
    (comparing, {"measure": "euclidean"}, "blanks_as_zero no_square_root manhattan minkowski"),
    (comparing, {"measure": "minkowski"}, "no_square_root euclidean as_weight"),
    (comparing, {"measure": "manhattan"}, "no_absolute_value"),
    (predicting, {}, "divided_by_count centred other_side one_shared known_seen"),
    (predicting, {}, "unrated_neighbours blanks_as_zero"),
    (predicting, {"k": 2}, "all_neighbours k_before_filtering unrated_neighbours"),
    (predicting, {"hide_known": False, "measure": "pearson"}, "known_hidden"),
    (predicting, {"measure": "pearson"}, "negatives_kept negatives_without_abs plain_average"),
    (predicting, {"measure": "pearson", "keep_negative": True}, "negatives_dropped"),
    (predicting, {"measure": "pearson", "keep_negative": True}, "no_absolute_value"),
    (predicting, {"centred": True}, "not_centred shared_centres mean_not_added"),
    (predicting, {"measure": "euclidean"}, "distance_as_weight"),
    (solving, {"topic": "manhattan"}, "euclidean other_side"),
    (solving, {"topic": "weighted_average"}, "negatives_kept negatives_without_abs plain_average"),
    (solving, {"topic": "tfidf"}, "log_base_ten no_logarithm idf_upside_down raw_count"),
    (solving, {"topic": "factor_prediction"}, "error_reversed factors_added"),
    (solving, {"topic": "factor_cost"}, "no_half no_penalty no_squares"),
    (solving, {"topic": "gradient_step"}, "uphill no_rate no_penalty error_reversed"),
    (solving, {"topic": "long_tail"}, "head_share tail_over_head"),
    (solving, {"topic": "rmse"}, "mae not_averaged no_square_root"),
    (solving, {"topic": "precision_recall"}, "other_divisor"),
]


@pytest.mark.parametrize(
    ("question", "options", "slip"),
    [(question, options, slip) for question, options, slips in PLANTED for slip in slips.split()],
)
def test_each_slip_gives_the_solvers_number(question, options, slip):
    result, solve = question(**options)
    assert result.value == pytest.approx(solve(Student()))
    number = solve(Student(slip))
    (found,) = (one for one in diagnose(result, f"{number:.6f}") if slip in kinds([one]))
    assert found.value == pytest.approx(number)


def test_an_unclipped_result(lecture):
    third, fourth = math.sqrt(3 / 4), math.sqrt(27 / 28)  # U2's Pearson is 1, and theirs negative
    raw = (5 - third * 3 - fourth * 4) / (1 + third + fourth)
    result = predict(lecture, "U1", "M3", measure="pearson", keep_negative=True)
    assert kinds(diagnose(result, f"{raw:.6f}")) == ["unclipped"]


def test_no_slip_goes_untested():
    planted = {slip for *_, slips in PLANTED for slip in slips.split()}
    planted |= {*test_baselines.SLIPS.split(), "no_damping"}
    assert set(SLIPS) - set(MEASURES) - planted == {"unclipped"}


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
        named: one
        for one in diagnose(similarity(lecture, a, b, measure=measure), f"{number:.3f}")
        for named in kinds([one])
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
    assert kind in kinds(diagnose(predict(lecture, *cell, **options), number)[:2])


@pytest.mark.parametrize("number", ["4.265", "1.234"])
def test_nothing_is_invented(lecture, number):
    assert diagnose(predict(lecture, "U1", "M3"), number) == []


@pytest.mark.parametrize(
    ("number", "kind"),
    [
        ("-0.54", "pearson+negatives_kept"),
        ("3.14", "pearson+negatives_kept+centred"),
        ("4.594", "k=2"),  # (0.965 × 5 + 0.658 × 4) / 1.623
        ("3.728", "k=2+divided_by_count"),  # the same sum, over 2
        ("8.725", "stopped_early"),
    ],
)
def test_the_user_based_page_as_it_opens(lecture, number, kind):
    assert kinds(diagnose(predict(lecture, "U1", "M3"), number)) == [kind]


@pytest.mark.parametrize(
    "both",
    [
        ("blanks_as_zero", "centred"),
        ("centred", "other_side"),
        ("jaccard", "divided_by_count"),
        ("centred", "mean_not_added"),
    ],
)
def test_two_changes_together(both):
    result, solve = predicting()
    assert "+".join(both) in kinds(diagnose(result, f"{solve(Student(*both)):.4f}"))


def test_the_search_is_short_on_large_data():
    rows = ROWS + [[None] * 4 + [3, None]] * 200  # they share nothing, so they change nothing
    number = f"{Student('jaccard', 'divided_by_count').predict(rows, 0, 4):.4f}"
    assert diagnose(predict(TABLE, "U1", "M5"), number)
    assert not diagnose(predict(Ratings.from_matrix(rows), "U1", "M5"), number)


def test_a_slip_with_rounded_steps(lecture):
    # (0.96 × 5 + 0.42 × 3 + 0.66 × 4) / 3 is 2.90, and with every digit 2.908.
    (found,) = diagnose(predict(lecture, "U1", "M3"), f"{(0.96 * 5 + 0.42 * 3 + 0.66 * 4) / 3:.2f}")
    assert found.kind == "divided_by_count"
    assert found.text.endswith("rounded too.")


def test_causes_with_the_same_working_are_merged(lecture):
    (found,) = diagnose(similarity(lecture, "U1", "U2"), "0.554")
    assert (found.kind, *found.alike) == ("blanks_as_zero", "lengths_over_all")


def test_one_verdict(lecture):
    guess, alike = predict(lecture, "U1", "M3"), similarity(lecture, "M1", "M2", "items")
    nothing = predict(lecture, "U1", "M4", by="items", measure="pearson")
    for result, number, verdict, words in [
        (guess, "4.26", "right", "our answer too"),
        (guess, "4", "near_miss", "rounded too far"),  # and not the plain average as well
        (alike, "1", "near_miss", "rounded too far"),
        (alike, "0.922", "right", "rounding explains"),
        (alike, "92", "near_miss", "percentage"),
        (similarity(lecture, "U1", "U4", measure="euclidean"), "5.5", "unknown", "None of"),
        (nothing, "999", "no_number", "No number exists here. M4 has no neighbours."),
    ]:
        judged = judge(result, number)
        assert (judged.verdict, judged.causes) == (verdict, [])
        assert words in judged.text


@pytest.mark.parametrize("topic", TOPICS)
def test_mark_and_diagnosis_agree(topic):
    random = Random(topic)
    for problem in problems(topic)[:5]:
        for step in problem.steps:
            typed = f"{step.value + random.uniform(-0.02, 0.02):.{random.randrange(4)}f}"
            given = mark(problem, {step.name: typed})[step.name]
            working, goal = problem.working_of(step)
            judged = judge(working, typed, goal)
            if given.verdict == "right":
                assert judged.verdict == "right" or judged.text.startswith("Rounding could")
            else:
                assert judged.verdict != "right"
                assert given.text == (
                    judged.text if judged.verdict == "near_miss" else "Not right."
                )


def test_figure_planted_slips_are_named():
    """The solver makes any slip that changes the answer, and gives three decimals."""
    random, outcomes = Random(0), {"named": 0, "passed as rounding": 0, "missed": 0}
    for problem in (one for topic in TOPICS for one in problems(topic)[:40]):
        for slip in random.sample(list(SLIPS), len(SLIPS)):
            number = Student(slip).solve(problem)
            if math.isfinite(number) and abs(number - problem.value) > 0.001:
                verdict, _, causes = judge(problem.result, f"{number:.3f}")
                missed = "passed as rounding" if verdict == "right" else "missed"
                outcomes["named" if slip in kinds(causes[:2]) else missed] += 1
                break
    print(f"\nPlanted slips: {outcomes}")
    assert outcomes["named"] >= 0.95 * sum(outcomes.values()) >= 0.95 * 600


@pytest.mark.parametrize("decimals", [2, 3])
def test_figure_random_numbers_in_the_quiz_get_no_cause(decimals):
    random = Random(0)
    caused = [
        bool(diagnose(problem.result, f"{problem.value * random.uniform(0.7, 1.3):.{decimals}f}"))
        for topic in TOPICS
        for problem in problems(topic)[: 50 if decimals == 2 else 20]
    ]
    print(f"\nQuiz, {decimals} decimals: a cause for {sum(caused)} of {len(caused)}")
    assert sum(caused) < 0.05 * len(caused)


def test_figure_random_numbers_in_the_calculators_get_no_cause(lecture):
    random, finer = Random(0), []
    for result, low, high in [
        (similarity(lecture, "M1", "M2", "items"), -1, 1),
        (predict(lecture, "U1", "M3"), 1, 5),
        (predict(lecture, "U1", "M1", by="items", hide_known=False), 1, 5),
    ]:
        every = [f"{hundredths / 100:.2f}" for hundredths in range(100 * low, 100 * high + 1)]
        caused = sum(bool(diagnose(result, number)) for number in every)
        print(f"\n{result}, 2 decimals: a cause for {caused} of {len(every)}")
        assert caused < 0.05 * len(every)
        finer += [bool(diagnose(result, f"{random.uniform(low, high):.3f}")) for _ in range(50)]
    print(f"Calculators, 3 decimals: a cause for {sum(finer)} of {len(finer)}")
    assert sum(finer) < 0.05 * len(finer)


def test_a_mean_over_all_ratings_is_blamed_on_the_mean():
    r = Ratings.from_matrix([[1, 2, 4, None, 5], [None, 2, 2, 5, 5]])
    found = similarity(r, "U1", "U2", measure="pearson")
    [cause] = diagnose(found, "3", found.steps[0])  # 12/4, where the shared ones give 11/3
    assert cause.text == "The means were taken over all ratings, not only the shared ones."

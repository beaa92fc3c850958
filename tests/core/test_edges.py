"""Limits, defaults, wording and highlighted cells: what a wrong number alone would not reveal."""

import math

import numpy as np
import pytest

from recsys_core import Ratings, diagnose, factorize, predict, recommend, similarity, tfidf
from recsys_core.content import Profile, Stories, Story
from recsys_core.evaluation import evaluate, hold_out
from recsys_core.factors.defaults import steady_rate
from recsys_core.practice import generate
from recsys_core.practice.rounding import Interval, interval_of, near_miss
from recsys_core.practice.slips import SLIPS
from recsys_core.practice.typed import read_number
from recsys_core.prediction import TypedAverage
from recsys_core.working.expression import Given
from recsys_core.working.steps import Worked
from tests import reference


def pair(x, y, **options):
    return similarity(Ratings.from_matrix([x, y], scale=None), "U1", "U2", **options)


def numbers_and_cells(step):
    return [(number.value, *number.cells[0]) for number in step.numbers if number.cells]


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        ({}, "Cosine, on shared ratings only."),
        ({"measure": "jaccard"}, "Jaccard, on who rated what."),
        ({"measure": "euclidean", "missing": "zero"}, "Euclidean distance, with blanks as 0."),
        ({"measure": "minkowski"}, "Minkowski distance (p = 3), on shared ratings only."),
        ({"measure": "pearson"}, "Pearson, on shared ratings only; means over the shared ratings."),
        (
            {"measure": "pearson", "missing": "zero"},
            "Pearson, with blanks as 0; means over all own ratings.",
        ),
    ],
)
def test_the_conventions_of_a_similarity_in_words(lecture, options, sentence):
    for result in (pair([1], [2], **options), predict(lecture, "U1", "M3", **options)):
        assert result.conventions.of_similarity() == sentence


def test_the_conventions_of_a_prediction_in_words(lecture):
    assert predict(lecture, "U1", "M3").conventions.of_prediction() == (
        "Cosine, on shared ratings only. Neighbours: all with a positive similarity and 2 or more "
        "shared ratings. Plain weighted average."
    )
    options = {"k": 2, "centred": True, "keep_negative": True, "min_shared": 1}
    other = predict(lecture, "U1", "M3", measure="manhattan", **options).conventions.of_prediction()
    for words in ("1/(1 + distance)", "the 2 most", "non-zero", "1 or more", "Mean-centred"):
        assert words in other


@pytest.mark.parametrize(
    ("measure", "place", "name", "words"),
    [
        ("cosine", 0, "Dot product", "matching ratings"),
        ("pearson", 2, "Dot product", "means off"),
        ("euclidean", 0, "Sum of squared gaps", "gap"),
        ("minkowski", 0, "Sum of powered gaps", "gap"),
    ],
)
def test_a_step_is_described_for_its_own_measure(measure, place, name, words):
    step = pair([1, 2], [2, 4], measure=measure).steps[place]
    assert (step.name, words in step.meaning) == (name, True)


def test_one_shared_rating_has_its_own_reason_under_pearson():
    assert "only one rating" in pair([1, None], [2, 4], measure="pearson").reason
    assert "don't vary" in pair([1, 1], [2, 4], measure="pearson").reason


@pytest.mark.parametrize(
    "call",
    [
        lambda r: predict(r, "U1", "M3", min_shared=-1),
        lambda r: predict(r, "U1", "M3", k=0),
        lambda r: predict(r, "U1", "M3", p=100.5),
        lambda r: recommend(r, "U1", n=-1),
        lambda r: recommend(r, "U1", k=0),
        lambda r: factorize(r, rate=0),
        lambda r: factorize(r, reg=-0.1),
        lambda r: factorize(r, steps=3).at(-1),
        lambda r: factorize(r, steps=3).at(4),
        lambda r: tfidf([1, 2]),
        lambda r: tfidf([[1, -1]]),
        lambda r: tfidf([[1, math.inf]]),
    ],
)
def test_just_past_a_limit_is_refused(lecture, call):
    with pytest.raises(ValueError, match=r"must be|has steps 0 to 3"):
        call(lecture)


def test_just_inside_a_limit_is_accepted():
    assert pair([1, 1], [3, 2], measure="minkowski", p=100).value == pytest.approx(2)
    assert len(hold_out(Ratings.from_matrix([[1, 2]])).train) == 1
    assert Ratings.from_matrix([[None]], scale=None).scale == (1, 5)


def test_an_item_that_nobody_rated_has_no_factors():
    r = Ratings.from_matrix([[5, None, None], [4, 3, None]])
    assert math.isnan(factorize(r, steps=3).predict("U1", "M3"))
    assert [one.item for one in recommend(r, "U1", method="factorization")] == ["M2"]


def test_on_a_scale_of_clicks_every_rating_is_a_like():
    r = Ratings.from_matrix([[1, None], [1, 1]], scale=None)
    (one,) = recommend(r, "U1", fallback=False)
    assert one.score == pytest.approx(0.5**0.5)


def test_a_list_that_is_empty_for_want_of_items_says_so(lecture):
    for found in (recommend(lecture, "U3"), recommend(lecture, "U1", min_ratings=4)):
        assert found.reason == "There is nothing unrated left to suggest."


@pytest.mark.parametrize(
    ("method", "terms"),
    [
        ("users", r"\sum_{v \in N_u} \mathrm{sim}(u,v) \, (r_{vi} - m)"),
        ("items", r"\sum_{j \in N_i} \mathrm{sim}(i,j) \, (r_{uj} - m)"),
    ],
)
def test_a_scores_formula(lecture, method, terms):
    assert recommend(lecture, "U1", method=method)[0].steps[-1].formula.endswith(terms)


@pytest.mark.parametrize(
    ("shape", "high", "rate"), [((2, 2), 5, 0.03), ((12, 2), 5, 0.01), ((2, 6), 50, 0.002)]
)
def test_the_suggested_rate(shape, high, rate):
    assert steady_rate(Ratings.from_matrix(np.ones(shape), scale=(1, high))) == rate


def test_errors_by_activity_for_busy_users():
    table = reference.survey(12, 110)
    expected = reference.report(table, "mean")["by_activity"]
    assert 40 in expected
    assert evaluate(Ratings.from_matrix(table), "mean").by_activity == pytest.approx(expected)


def test_large_data_is_scored_on_a_sample(monkeypatch):
    r = Ratings.from_matrix(reference.survey())
    whole = evaluate(r, "mean")
    for module in ("evaluation", "sparse.contestants"):
        monkeypatch.setattr(f"recsys_core.{module}.MOST_TERMS", 6000)
    sample = evaluate(r, "mean")
    assert 1 < sample.tested < whole.tested
    assert 1 < sample.listed < whole.listed


def test_typed_numbers_point_at_their_boxes():
    top = TypedAverage([-0.5, 0.4], [1, 5]).steps[0]
    assert numbers_and_cells(top) == [(0.4, "typed", 1, 0), (5, "typed", 1, 1)]


def test_a_blank_counted_as_zero_points_at_its_cell():
    (step,) = pair([None, 3, 4], [2, None, 1], measure="manhattan", missing="zero").steps
    expected = [(0, 0, 0), (2, 1, 0), (3, 0, 1), (0, 1, 1), (4, 0, 2), (1, 1, 2)]
    assert numbers_and_cells(step) == [(value, "ratings", *cell) for value, *cell in expected]


def test_factors_point_at_their_cells():
    start = [[0.1, 0.2], [0.3, 0.4]], [[0.5, 0.6]]
    run = factorize(Ratings.from_matrix([[5, 1]]), steps=0, biases=True, start=start)
    assert numbers_and_cells(run.explain("U1", "M2").steps[0]) == [
        (0, "b", 1, 0),
        (0, "c", 0, 0),
        (0.5, "theta", 0, 0),
        (0.3, "x", 1, 0),
        (0.6, "theta", 0, 1),
        (0.4, "x", 1, 1),
    ]


def test_the_working_of_a_vector_and_a_profile():
    stories = Stories([Story("cup"), Story("cup tax", "Sport")], "raw", "plain", 0)
    assert stories.vectors.table.tolist() == [[0, 0, 0], [0, 1, 1]]  # "cup" weighs 0
    workings = [stories.explain_entry(1, feature).steps for feature in range(3)]
    assert [(len(steps), steps[-1].value) for steps in workings] == [(5, 0), (5, 1), (1, 1)]
    profile = Profile(stories.vectors, {1: 5}, (1, 5))
    assert Worked(profile.weights, (1,)).last_step.cells == {("rated", 1, 0), ("vectors", 1, 1)}


def test_tfidf_shows_the_working_of_its_highest_weight():
    assert tfidf([[1, 0], [0, 3]]).steps[-1].value == pytest.approx(3 * math.log(2))


@pytest.mark.parametrize(
    ("y", "ending"),
    [
        ([1] * 16, r"1 \times 1"),
        ([1] * 17, r"\underbrace{11}_{\text{11 more terms}}"),
        ([-1] * 17, r"\underbrace{(-11)}_{\text{11 more terms}}"),
        ([1e-12] * 17, r"\underbrace{1.1 \times 10^{-11}}_{\text{11 more terms}}"),
        ([0.1] * 14 + [0.2, 0.3, -1.3], r"\underbrace{0}_{\text{11 more terms}}"),
        ([1, 0], r"1 \times 1 + 1 \times 0"),
    ],
)
def test_how_a_sum_ends(y, ending):
    assert pair([1] * len(y), y).steps[0].substitution.endswith(ending)


@pytest.mark.parametrize(
    ("typed", "value", "words"),
    [
        ("0.9", 0.94, "rounded too far"),
        ("0.9", 0.96, None),
        ("0.92", 0.927, "cut off"),
        ("-0.92", -0.927, "cut off"),
        ("0.92", 0.931, None),
        ("35", 0.354, "percentage"),
        ("35", 0.356, None),
        ("35.4%", 0.3547, "cut off"),
    ],
)
def test_what_counts_as_a_near_miss(typed, value, words):
    text = near_miss(read_number(typed), value)
    assert words in text if words else not text


def test_a_problem_as_markdown_has_a_whole_table():
    head, rule, sales = generate("long_tail", 1)._repr_markdown_().splitlines()[-3:]
    assert head == "| Demand by rank | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 |"
    assert rule.count("---") == sales.count("|") - 1 == 9


@pytest.mark.parametrize("first", [0, 1, 7])
def test_blanks_as_zero_in_a_wide_and_sparse_table(first):
    x, y = np.full((2, 60), np.nan)
    x[[first, 40]], y[[40, 59]] = [3, 5], [1, 12]
    found = pair(x, y, measure="euclidean", missing="zero")
    assert found.value == 13  # the gaps are 3, 4 and 12
    assert found.points()[0].tolist() == [first, 40, 59]


def test_a_tiny_prediction_keeps_its_digits():
    assert TypedAverage([1, 2], [1e-12, 2e-12], scale=(0, 1)).value == pytest.approx(
        5e-12 / 3, abs=0, rel=1e-9
    )


def test_a_result_of_zero_has_the_decimals_that_a_calculator_needs():
    assert pair([1 / 3, 1 / 3], [1, -1]).steps[0].decimals == 4
    assert abs(reference.read_back(pair([1 / 3, 2 / 3], [2, -1]).steps[0].substitution)) < 5e-5


def test_a_square_is_least_where_its_base_may_be_zero():
    gap = (Given("x", 0.0) + 0).named("g", "Gap", "")
    square = Worked((gap**2).named("s", "Square", ""))
    carried = {square.steps[0]: Interval(-2, 1, 3)}
    assert interval_of(square.last_step, carried) == (0, 1, 9)


def test_rounding_twice_is_honest_and_no_more():
    assert Interval.around(0.9446).rounded().high == 0.95  # by way of 0.945
    assert Interval.around(0.9444).rounded().high < 0.945


def test_a_rounded_step_is_seen_when_the_work_stops_early(lecture):
    # With similarities of 0.96, 0.42 and 0.66, the weighted sum is 8.7 and not 8.7248.
    kinds = [cause.kind for cause in diagnose(predict(lecture, "U1", "M3"), "8.70")]
    assert kinds == ["stopped_early"]


def test_a_diagnosis_parts_from_ours_at_the_last_step_if_all_else_agrees(lecture):
    result = predict(lecture, "U1", "M3", measure="pearson", keep_negative=True)
    (cause,) = diagnose(result, "-0.54")
    assert cause.theirs.name == "Prediction for U1 on M3"


def test_keeping_one_shared_rating_does_not_keep_none():
    r = Ratings.from_matrix([[None, 1, 2], [5, 1, 2], [1, 3, None], [2, None, None]])
    result = predict(r, "U1", "M1", measure="manhattan", missing="zero")
    # The distances are 5 and 1 + 2 + 2, so the two weigh the same. U4 shares nothing.
    assert SLIPS["one_shared"].rework(result).value == pytest.approx(3)

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recsys_core import Ratings, factorize, predict, recommend, similarity, tfidf
from recsys_core.practice import TOPICS, generate
from recsys_core.practice.formula_sheet import formula_sheet
from recsys_core.recommendation import LIST_METHODS
from recsys_core.working.numbers import digits_of, percent
from recsys_core.working.steps import Worked, as_latex
from recsys_lab.movielens import movielens
from tests import reference


def assert_reads_back(steps):
    for step in steps:
        if not math.isnan(step.value):
            again, printed = reference.read_back(step.substitution), digits_of(step.value)
            last_place = 10.0 ** -max(len(printed.partition(".")[2]), 4)
            assert again == pytest.approx(
                float(printed), abs=0.501 * last_place, rel=1e-4 * ("e" in printed)
            ), step.latex()


def test_the_working_of_problem_2(lecture):
    steps = similarity(lecture, "M1", "M2", between="items").steps
    assert [(step.name, step.substitution) for step in steps] == [
        ("Dot product", r"5 \times 3 + 1 \times 1 + 2 \times 3"),
        ("Length of M1", r"\sqrt{5^{2} + 1^{2} + 2^{2}}"),
        ("Length of M2", r"\sqrt{3^{2} + 1^{2} + 3^{2}}"),
        ("Similarity of M1 and M2", r"\frac{22}{5.4772 \times 4.3589}"),
    ]
    assert steps[0].latex().endswith("= 22")
    assert steps[1].latex().endswith(r"\approx 5.4772")
    assert {cell[1:] for cell in steps[1].cells} == {(0, 0), (2, 0), (3, 0)}


@settings(max_examples=300)
@given(reference.matrices(), reference.similarity_options, reference.neighbour_options)
def test_each_substitution_gives_its_printed_result(rows, options, more):
    r = Ratings.from_matrix(rows, scale=(0, 5))
    for result in (similarity(r, "U1", "U2", **options), predict(r, "U1", "M1", **options, **more)):
        assert_reads_back(result.steps)


@given(reference.matrices(), reference.similarity_options, st.sampled_from(["users", "items"]))
def test_each_number_points_at_the_cell_that_holds_it(rows, options, by):
    r = Ratings.from_matrix(rows, scale=(0, 5))
    result = predict(r, "U1", "M2", by, centred=True, **options)
    for step in (inner for outer in result.steps for inner in (outer, *outer.sources.values())):
        for number in step.numbers:
            hidden = number.cells == (("ratings", 0, 1),)
            if len(number.cells) == 1 and options["measure"] != "jaccard" and not hidden:
                assert (rows[number.cells[0].row][number.cells[0].column] or 0) == number.value


@given(st.integers(0, 50), st.integers(0, 30), st.booleans())
def test_factorization_reads_back(seed, step, biases):
    r = Ratings.from_matrix([[5, 3, None], [4, None, 1]])
    descent = factorize(r, rate=0.05, steps=step, seed=seed, biases=biases).descent()
    assert_reads_back([*Worked(descent.cost).steps, *Worked(descent.update("theta"), (1, 0)).steps])


@pytest.mark.parametrize("tf", ["raw", "relative", "log"])
@pytest.mark.parametrize("idf", ["plain", "smooth", "none"])
def test_tfidf_reads_back(tf, idf):
    weights = tfidf([[3, 1, 0], [0, 1, 2], [1, 1, 0]], tf, idf, normalise=True)
    assert_reads_back([step for term in range(3) for step in weights.explain(0, term).steps])


@pytest.mark.parametrize("topic", TOPICS)
def test_problems_read_back(topic):
    assert_reads_back([step for seed in range(20) for step in generate(topic, seed).steps])


@pytest.mark.parametrize("method", LIST_METHODS)
def test_long_sums_say_how_many_more_and_still_add_up(method):
    best = recommend(movielens(), "U15", method=method)[0]
    assert_reads_back(best.steps)
    assert best.steps[-1].value == pytest.approx(best.score)


def test_a_long_sum_shows_its_leading_terms():
    r = Ratings.from_matrix([[2] * 30, [3] * 30])
    ending = r"2 \times 3 + \underbrace{144}_{\text{24 more terms}}"
    assert similarity(r, "U1", "U2").steps[0].substitution.endswith(ending)


@pytest.mark.parametrize(
    ("value", "text"), [(2.00005, "2.0001"), (-0.0, "0"), (0.000123456, "0.000123"), (3e-9, "3e-9")]
)
def test_numbers_round_as_by_hand_and_never_collapse(value, text):
    assert digits_of(value) == text


@given(st.floats(-1e12, 1e12), st.integers(0, 6))
def test_a_shown_number_is_the_number(value, decimals):
    error = abs(float(digits_of(value, decimals)) - value)
    assert error <= 0.501 * 10.0**-decimals * (abs(value) if abs(value) >= 1e9 else 1) + 1e-5 * (
        abs(value) > 1e8
    )


def test_whole_percentages_keep_their_zeros():
    assert [percent(share, 0) for share in (0.304, 0.996, 0.001)] == ["30%", "100%", "0%"]


def test_names_stay_text_in_latex_and_markdown():
    r = Ratings.from_matrix([[1, 2], [2, 1]], users=["R&D_50%", "![x](y) $$ <b>"])
    result = similarity(r, *r.users)
    assert r"Length of R\&D\_50\%" in as_latex(result.steps)
    markdown = result._repr_markdown_()
    assert "![x]" not in markdown
    assert "<b>" not in markdown
    assert markdown.count("$$") == 2 * len(result.steps)


def test_the_formula_sheet_has_the_lectures_formulas():
    formulas = {s.formula for part in formula_sheet().values() for e in part for s in e.steps}
    assert r"S = \sum_{v \in N_u} \mathrm{sim}(u,v) \, r_{vi}" in formulas
    assert r"g = \sum_{i:r(i,j)=1} e_{ij} \, x_k^{(i)} + \lambda \, \theta_k^{(j)}" in formulas

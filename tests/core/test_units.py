"""Changing the unit of the ratings changes no conclusion."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recsys_core import Ratings, predict, predict_many, recommend, similarity
from recsys_core.content import Profile, Stories, Story
from tests import reference

ANGLES = ["cosine", "pearson", "adjusted_cosine"]


def in_units(rows, unit):
    return Ratings.from_matrix(np.array(rows, float) * unit, scale=(0, 5 * unit))


@pytest.mark.parametrize("level", [1e-12 / 3, 0.7, 1e6 + 0.1, 1e6 + 0.3, 987654321.7])
@pytest.mark.parametrize("count", [3, 7, 5000])
@pytest.mark.parametrize("mean", ["shared", "all"])
def test_a_constant_row_has_no_pearson_at_any_level(level, count, mean):
    r = Ratings.from_matrix([[level] * count, range(count)], scale=None)
    found = similarity(r, "U1", "U2", measure="pearson", mean=mean)
    assert math.isnan(found.value)
    assert "ratings of U1 don't vary" in found.reason
    assert {step.name: step.value for step in found.steps}["Length of U1"] == 0


def test_small_gaps_between_large_ratings_still_count():
    r = Ratings.from_matrix([[1e6 + 0.001, 1e6 + 0.002, 1e6 + 0.003], [1, 3, 2]], scale=None)
    assert similarity(r, "U1", "U2", measure="pearson").value == pytest.approx(0.5)


def test_tiny_ratings_have_a_cosine_and_its_working():
    found = similarity(in_units([[3, 4], [4, 3]], 1e-12), "U1", "U2")
    expected = [24e-24, 5e-12, 5e-12, 0.96]
    assert [step.value for step in found.steps] == pytest.approx(expected, rel=1e-9, abs=0)


def test_terms_that_cancel_show_as_zero():
    r = Ratings.from_matrix([[0.1, 0.2, -0.3], [1, 1, 1]], scale=None)
    assert similarity(r, "U1", "U2").steps[0].latex().endswith("= 0")


def test_the_middle_of_the_scale_is_no_like():
    vectors = Stories([Story("cup"), Story("cup tax")], "raw", "none", None).vectors
    assert "no like or dislike" in Profile(vectors, {0: 0.4}, (0.1, 0.7)).reason
    assert "no like or dislike" in Profile(vectors, {0: 4e5 + 0.1}, (0.1, 8e5 + 0.1)).reason
    assert Profile(vectors, {0: 5e-12}, (0, 5e-12)).explain(1).value == pytest.approx(0.5**0.5)


@settings(max_examples=60)
@given(reference.matrices(), st.sampled_from(ANGLES), st.sampled_from([1e-12, 1e7 / 3]))
def test_predictions_and_lists_follow_the_unit(rows, measure, unit):
    r, options = in_units(rows, unit), {"measure": measure, "missing": "skip", "mean": "shared"}
    expected = reference.predict(rows, 0, 1, options | {"p": 3}, None, True, True, 2, True)
    options |= {"centred": True, "keep_negative": True}
    raw, clipped = predict(r, "U1", "M2", **options).raw, predict_many(r, ["U1"], ["M2"], **options)
    assert [raw / unit, clipped[0] / unit] == pytest.approx(
        [expected, np.clip(expected, 0, 5)], abs=1e-8, nan_ok=True
    )
    for method in ("users", "items"):
        scaled, plain = (
            [one.score for one in recommend(table, "U1", method=method, fallback=False)]
            for table in (r, in_units(rows, 1))
        )
        assert np.array(scaled) / unit == pytest.approx(plain, abs=1e-8)

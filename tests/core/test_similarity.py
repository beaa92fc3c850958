import math

import pytest
from hypothesis import given, settings

from recsys_core import Ratings, similarity
from tests import reference


def pair(x, y, scale=(1, 5), **options):
    return similarity(Ratings.from_matrix([x, y], scale=scale), "U1", "U2", **options)


@pytest.mark.parametrize(
    ("x", "y", "options", "reason"),
    [
        ([4, 4, 4], [1, 3, 5], {"measure": "pearson"}, "ratings of U1 don't vary"),
        ([0.7] * 3, [0.7] * 3, {"measure": "pearson", "scale": (0, 1)}, "U1 and U2 don't vary"),
        ([4, None], [None, 2], {}, "share no rated item"),
        ([4, None], [None, 2], {"measure": "euclidean"}, "share no rated item"),
        ([0, 0], [2, 5], {"scale": (0, 5)}, "ratings of U1 are all 0"),
        ([None, None], [2, 5], {}, "U1 has no ratings"),
    ],
)
def test_undefined_has_its_own_reason(x, y, options, reason):
    result = pair(x, y, **options)
    assert math.isnan(result.value)
    assert reason in result.reason


def test_one_shared_item_is_flagged():
    result = pair([1, None, 3], [5, 2, None])
    assert result.value == 1
    assert "one shared item" in result.warning


def test_cosine_with_itself_is_exactly_one():
    result = pair([1, 3, 4], [1, 3, 4])
    assert (result.value, result.angle) == (1, 0)


def test_zero_is_a_rating():
    assert pair([0, 4, 2], [5, 4, 2], (0, 5)).value == pytest.approx(0.666667, abs=1e-6)


@pytest.mark.parametrize(("mean", "value"), [("shared", -0.866025), ("all", -0.862662)])
def test_which_mean(lecture, mean, value):
    found = similarity(lecture, "U1", "U3", measure="pearson", mean=mean)
    assert found.value == pytest.approx(value, abs=1e-6)


@pytest.mark.parametrize(
    "options", [{"measure": "cos"}, {"missing": "drop"}, {"p": 0}, {"between": "x"}]
)
def test_bad_options_are_refused(lecture, options):
    with pytest.raises(ValueError, match="not"):
        similarity(lecture, "U1", "U2", **options)


@settings(max_examples=400)
@given(reference.matrices(), reference.similarity_options)
def test_agrees_with_the_reference_on_both_sides(rows, options):
    r = Ratings.from_matrix(rows, scale=(0, 5))
    columns = list(zip(*rows, strict=True))
    for side, table, a, b in (("users", rows, "U1", "U2"), ("items", columns, "M1", "M2")):
        found = similarity(r, a, b, side, **options)
        expected = reference.similarity(table, 0, 1, **options)
        assert found.value == pytest.approx(expected, abs=1e-9, nan_ok=True)
        assert bool(found.reason) == math.isnan(expected)

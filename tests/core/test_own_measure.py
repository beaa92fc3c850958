"""A student's own f(x, y) as a measure."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import pearsonr

from recsys_core import Ratings, diagnose, predict, predict_many, similarity
from recsys_core.similarities import Measure
from recsys_core.sparse.vectors import length
from tests import reference


def my_cosine(x, y):
    return x @ y / (np.linalg.norm(x) * np.linalg.norm(y))


@pytest.mark.parametrize(
    ("missing", "lists"), [("skip", [[5, 1], [4, 2]]), ("zero", [[5, 3, 0, 1], [4, 0, 5, 2]])]
)
def test_it_gets_plain_arrays_and_has_a_step(lecture, missing, lists):
    seen = []
    found = similarity(
        lecture, "U1", "U2", measure=lambda *xy: seen.append(xy) or 7, missing=missing
    )
    assert [[(type(v), v.tolist()) for v in xy] for xy in seen] == [
        [(np.ndarray, v) for v in lists]
    ]
    (step,) = found.steps
    assert (step.name, step.value) == ("Similarity of U1 and U2", 7)
    assert step.formula == r"\mathrm{sim}(x,y) = f(x, y)"
    assert {cell[1:] for cell in step.cells} >= {(0, 0), (0, 3), (1, 0), (1, 3)}


@settings(max_examples=80)
@given(reference.matrices(), st.sampled_from(["users", "items"]), reference.neighbour_options)
def test_a_home_made_cosine_predicts_as_the_reference_does(rows, by, more):
    r = Ratings.from_matrix(rows, scale=(0, 5))
    table, cell = (rows, (0, 1)) if by == "users" else (list(zip(*rows, strict=True)), (1, 0))
    expected = np.clip(reference.predict(table, *cell, reference.COSINE, **more), 0, 5)
    one = predict(r, "U1", "M2", by, my_cosine, **more)
    (many,) = predict_many(r, ["U1"], ["M2"], by, measure=my_cosine, **more)
    assert [one.value, many] == pytest.approx([expected] * 2, abs=1e-8, nan_ok=True)
    assert bool(one.reason) == math.isnan(expected)


def test_weights_far_above_one_still_pick_the_top_k():
    r = Ratings.from_matrix([[5, 5, None, None], [1, 1, 1, 2], [5, 4, 4, 5], [3, 3, 2, 3]])
    assert predict(r, "U1", "M3", measure=np.dot, k=2).neighbours == ["U3", "U4"]
    # The dot products are 10, 45 and 30.
    assert predict_many(r, ["U1"] * 2, ["M3", "M4"], measure=np.dot, k=2) == pytest.approx(
        [(45 * 4 + 30 * 2) / 75, (45 * 5 + 30 * 3) / 75]
    )


def test_it_is_not_asked_about_pairs_that_share_too_little():
    r = Ratings.from_matrix([[1, 2, None], [2, 4, 5], [3, None, 1]])  # SciPy refuses one pair
    assert predict(r, "U1", "M3", measure=lambda x, y: pearsonr(x, y)[0]).value == 5


@pytest.mark.parametrize("f", [lambda x, y: 1 / 0, lambda x, y: x[0] / 0, lambda x, y: np.nan])
def test_no_finite_number_is_undefined(lecture, f):
    found = similarity(lecture, "U1", "U2", measure=f)
    assert math.isnan(found.value)
    assert "no finite number" in found.reason
    assert "undefined similarity" in predict(lecture, "U1", "M3", measure=f).reason


@pytest.mark.parametrize("returned", [None, "0.5", np.ones(2), (0.5, 0.1), 1j])
def test_what_is_not_one_number_is_refused(lecture, returned):
    with pytest.raises(ValueError, match="must return one number"):
        similarity(lecture, "U1", "U2", measure=lambda x, y: returned)


def test_slips_are_still_found(lecture):
    result = predict(lecture, "U1", "M3", measure=my_cosine)
    assert diagnose(result, "2.908")[0].kind == "divided_by_count"


def test_a_remembered_length_follows_p():
    r = Ratings.from_matrix([[3, 4], [1, None]])
    powered = Measure(lambda x, y, p: length(x**p), "Powered", options=("missing", "p"))
    values = [similarity(r, "U1", "U2", measure=powered, missing="zero", p=p).value for p in (1, 2)]
    assert values == pytest.approx([5, math.hypot(9, 16)])

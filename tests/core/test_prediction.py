import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recsys_core import Ratings, predict, predict_many
from recsys_core.prediction import TypedAverage
from recsys_core.sparse import batches
from recsys_lab.movielens import movielens
from tests import reference

sides = st.sampled_from(["users", "items"])


def test_negative_weights():
    assert TypedAverage([0.5, -0.4], [5, 1]).value == 5
    assert TypedAverage([0.5, -0.4], [5, 1], keep_negative=True).value == pytest.approx(2.1 / 0.9)


def test_the_lectures_second_calculator():
    steps = TypedAverage([0.965, 0.423, 0.658], [5, 3, 4]).steps
    assert [round(step.value, 3) for step in steps] == [8.726, 2.046, 4.265]


@pytest.mark.parametrize(
    ("rows", "options", "reason"),
    [
        ([[None, None], [5, 3], [4, None]], {}, "U1 has no ratings"),
        ([[None, 1, None, 3], [4, 5, 2, None]], {}, "fewer than 2 shared"),
        ([[None, 1, 3, 5], [4, 4, 4, 4]], {"measure": "pearson"}, "an undefined similarity"),
        ([[None, 1, 5], [4, 5, 1]], {"measure": "pearson"}, "a negative similarity"),
        ([[None, 1, 5], [None, 5, 1]], {}, "Nobody has rated M1"),
    ],
)
def test_no_neighbours_is_undefined_with_the_reason(rows, options, reason):
    result = predict(Ratings.from_matrix(rows), "U1", "M1", **options)
    assert math.isnan(result.value)
    assert reason in result.reason


def test_a_tie_goes_to_the_earlier_row():
    r = Ratings.from_matrix([[None, 1, 2], [5, 5, 1], [2, 2, 4], [4, 1, 2]])
    assert predict(r, "U1", "M1", k=1).neighbours == ["U3"]


def test_pulls_and_the_curve_against_k(lecture):
    result = predict(lecture, "U1", "M3")
    assert [pull.share for pull in result.pulls()] == pytest.approx(
        [0.4716, 0.2067, 0.3217], abs=1e-4
    )
    two = (0.964764 * 5 + 0.65809 * 4) / (0.964764 + 0.65809)
    assert result.against_k()[1] == pytest.approx([5, two, 4.264879], abs=1e-5)


@settings(max_examples=400)
@given(reference.matrices(), sides, reference.similarity_options, reference.neighbour_options)
def test_agrees_with_the_reference(rows, by, options, more):
    r = Ratings.from_matrix(rows, scale=(0, 5))
    table, cell = (rows, (0, 1)) if by == "users" else (list(zip(*rows, strict=True)), (1, 0))
    result = predict(r, "U1", "M2", by, **options, **more)
    expected = reference.predict(table, *cell, options, **more)
    assert result.raw == pytest.approx(expected, abs=1e-8, nan_ok=True)
    assert result.value == pytest.approx(np.clip(expected, 0, 5), abs=1e-8, nan_ok=True)
    assert bool(result.reason) == math.isnan(expected)


@settings(max_examples=120)
@given(reference.matrices(), sides, reference.similarity_options, reference.neighbour_options)
def test_bulk_and_explained_agree_on_every_cell(rows, by, options, more):
    r = Ratings.from_matrix(rows, scale=(0, 5))
    cells = [(user, item) for item in r.items for user in r.users] * 2
    one_by_one = [predict(r, *cell, by, **options, **more).value for cell in cells]
    many = predict_many(r, *zip(*cells, strict=True), by=by, **options, **more)
    assert many == pytest.approx(one_by_one, abs=1e-9, nan_ok=True)


@pytest.mark.parametrize("by", ["users", "items"])
@pytest.mark.parametrize("options", [{"k": 40}, {"measure": "pearson", "centred": True, "k": 5}])
def test_bulk_and_explained_agree_on_real_data(monkeypatch, by, options):
    monkeypatch.setattr(batches, "BATCH_TERMS", 300)
    r, random = movielens(), np.random.default_rng(0)
    users, items = random.choice(r.users[:15], 60), random.choice(r.items[:40], 60)
    one_by_one = [predict(r, *cell, by, **options).value for cell in zip(users, items, strict=True)]
    assert np.isfinite(one_by_one).sum() > 30
    assert predict_many(r, users, items, by, **options) == pytest.approx(one_by_one, nan_ok=True)


def test_no_cells_give_an_empty_array(lecture):
    assert predict_many(lecture, [], []).shape == (0,)

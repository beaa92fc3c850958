import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

from recsys_core import Ratings, factorize
from recsys_core.factorization import Descent
from recsys_core.factors.newcomer import for_user
from recsys_core.working.frames import Frames, Parameter
from tests import reference


def dense_cost(y, parameters, reg):
    guess = parameters["theta"].T @ parameters["x"]
    if "b" in parameters:
        guess = guess + np.nanmean(y) + parameters["b"] + parameters["c"][:, None]
    return np.nansum((guess - y) ** 2) / 2 + reg / 2 * sum(
        (p**2).sum() for p in parameters.values()
    )


def test_a_step_worked_by_hand():
    # e = 2×1 − 5 = −3. J = 9/2 + 0.25×(1 + 4). x = 1 − 0.1×(−3×2 + 0.5). θ = 2 − 0.1×(−3×1 + 1).
    run = factorize(Ratings.from_matrix([[5]]), 1, 0.1, 0.5, 1, start=([[1]], [[2]]))
    assert (run.cost[0], run.X[0, 0], run.Theta[0, 0]) == pytest.approx((5.75, 1.55, 2.2))
    assert run.predict("U1", "M1") == pytest.approx(1.55 * 2.2)


@given(reference.matrices(4), st.integers(1, 3), st.sampled_from([0, 0.7]), st.booleans())
def test_gradients_match_finite_differences(rows, factors, reg, biases):
    r, y = Ratings.from_matrix(rows, scale=(0, 5)), np.array(rows, float)
    assume(len(r))
    descent = factorize(r, factors, 0.02, reg, steps=3, biases=biases).descent()
    at = descent.parameters
    assert descent.cost.value == pytest.approx(dense_cost(y, at, reg))
    for kind, values in at.items():
        for place in np.ndindex(values.shape):
            nudge = np.zeros_like(values)
            nudge[place] = 1e-5
            up, down = (dense_cost(y, {**at, kind: values + d}, reg) for d in (nudge, -nudge))
            assert descent.gradient(kind).value[place] == pytest.approx(
                (up - down) / 2e-5, abs=1e-5
            )


def test_divergence_stops_and_keeps_what_was_finite():
    run = factorize(Ratings.from_matrix([[5]]), 1, 1, 0, 100, start=([[1]], [[1]]))
    assert run.cost.tolist() == [8, 200, 9020**2 / 2]
    assert run.diverged_at == 3
    assert "step 3" in run.advice
    assert math.isnan(run.predict("U1", "M1"))


def test_a_constant_start_sticks_and_a_random_one_fits():
    r, same = Ratings.from_matrix([[5, 1], [1, 5]]), np.full((2, 2), 0.1)
    stuck, free = (factorize(r, 2, 0.05, 0, 500, start=start) for start in ((same, same), None))
    assert stuck.Theta @ stuck.X.T == pytest.approx(np.full((2, 2), 3))
    assert free.Theta @ free.X.T == pytest.approx(np.array([[5, 1], [1, 5]]), abs=1e-3)


def test_a_user_without_ratings_has_no_prediction():
    run = factorize(Ratings.from_matrix([[5, 3], [4, None], [None, None]]))
    assert math.isnan(run.predict("U3", "M1"))
    assert "U3 has no ratings" in run.explain("U3", "M1").reason


def test_steps_that_were_not_kept_are_worked_out_again(lecture, monkeypatch):
    whole = factorize(lecture, steps=40)
    monkeypatch.setattr("recsys_core.factors.run.KEPT_NUMBERS", 100)
    sparse = factorize(lecture, steps=40)
    assert 23 not in sparse.kept
    assert np.array_equal(sparse.at(23)["x"], whole.at(23)["x"])


def test_the_landscape_is_the_true_cost(lecture):
    run = factorize(lecture, rate=0.03, steps=30)
    xs, ys, cost = Frames(run, 10).landscape(Parameter("x", (1, 0)), Parameter("theta", (1, 2)))
    moved = {kind: values.copy() for kind, values in run.at().items()}
    moved["x"][1, 0], moved["theta"][1, 2] = xs[3], ys[17]
    assert cost[17, 3] == pytest.approx(Descent(run.setup, moved).cost.value)


def test_frames_are_the_runs_own_numbers(lecture):
    run = factorize(lecture, rate=0.03, steps=30)
    frames = Frames(run, 100).predictions(np.array([1]), np.array([3]))
    assert frames[12, 0] == pytest.approx(run.at(12)["theta"][:, 1] @ run.at(12)["x"][:, 3])


def test_a_newcomer_is_fitted_by_ridge_regression(lecture):
    run = factorize(lecture)
    parameters = for_user(run, lecture.with_user("U5", {"M1": 5, "M4": 1}), 4).parameters
    ridge = Ridge(1, fit_intercept=False).fit(run.X[[0, 3]], [5, 1])
    assert parameters["theta"][:, 4] == pytest.approx(ridge.coef_)


@pytest.mark.parametrize(
    "options", [{"rate": -1}, {"factors": 0}, {"steps": 1.5}, {"start": ([[1]], [[1]])}]
)
def test_bad_settings_are_refused(lecture, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        factorize(lecture, **options)

"""Alternating least squares, a side held fixed, and a student's own model."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from recsys_core import Ratings, evaluate, factorize
from recsys_core.working.frames import Frames
from tests import reference

SURVEY = reference.survey()
R = Ratings.from_matrix(SURVEY)


def ridge_side(table, held, offsets, reg, bias_reg):
    """scikit-learn's answer for each row. Stretching a column gives it another λ."""
    stretch = np.append(np.ones(held.shape[1]), [(reg / bias_reg) ** 0.5] if bias_reg else [])
    features = np.column_stack([held, np.ones(len(held))])[:, : len(stretch)] * stretch
    best = np.zeros((len(table), len(stretch)))
    for row, ratings in enumerate(table - offsets):
        if (known := ~np.isnan(ratings)).any():
            best[row] = Ridge(reg, fit_intercept=False).fit(features[known], ratings[known]).coef_
    return best * stretch


@pytest.mark.parametrize(("factors", "bias_reg"), [(1, None), (3, 0.5), (14, 4), (14, None)])
def test_every_half_step_agrees_with_scikit_learn(factors, bias_reg):
    run = factorize(
        R, factors, reg=2, steps=4, biases=bool(bias_reg), method="als", bias_reg=bias_reg
    )
    held, offsets, mean = run.at(0)["x"].T, 0, np.nanmean(SURVEY) * bool(bias_reg)
    for step, table, kinds in zip(
        [1, 2, 3, 4], [SURVEY, SURVEY.T] * 2, [("theta", "c"), "xb"] * 2, strict=True
    ):
        best = ridge_side(table, held, mean + offsets, 2, bias_reg)
        found = np.vstack([run.at(step)[kind] for kind in kinds if kind in run.at()])
        assert pytest.approx(best, abs=1e-8) == found.T
        held, offsets = best[:, :factors], best[:, -1] * bool(bias_reg)
    assert np.all(np.diff(run.cost) < 0)


def test_a_half_step_worked_by_hand():
    # A = [[1 + 1 + 1, 1], [1, 1 + 1]] and v = [5 + 3, 3], so θ = (16 − 3, 9 − 8) / 5.
    start = [[1, 0], [1, 1]], [[0, 0]]
    run = factorize(Ratings.from_matrix([[5, 3]]), reg=1, start=start, method="als", fixed="items")
    steps = run.least_squares(0, 0).steps
    assert sorted(step.value for step in steps[:5]) == [1, 2, 3, 3, 8]
    assert [step.value for step in steps[5:]] == pytest.approx([2.6, 0.2])
    assert run.Theta[0] == pytest.approx([2.6, 0.2])
    assert run.cost[:2] == pytest.approx([17 + 1.5, (2.4**2 + 0.2**2 + 3 + 2.6**2 + 0.2**2) / 2])


@pytest.mark.parametrize(("factors", "biases"), [(1, False), (1, True), (2, False), (3, True)])
@pytest.mark.parametrize(("step", "kinds"), [(2, ("theta", "c")), (3, "xb")])
def test_the_working_reaches_the_next_frame(factors, biases, step, kinds):
    run = factorize(R, factors, biases=biases, method="als", bias_reg=3)
    after = np.vstack([run.at(step + 1)[kind] for kind in kinds if kind in run.at()])[:, 4]
    steps = run.least_squares(step, 4).steps
    assert [one.value for one in steps[-len(after) :]] == pytest.approx(after)
    assert all(one.latex() for one in steps)


def test_without_a_penalty_too_few_ratings_get_the_smallest_answer():
    start = [[3, 4]], [[0, 0]]
    run = factorize(Ratings.from_matrix([[5]]), reg=0, steps=1, start=start, method="als")
    assert run.Theta[0] == pytest.approx([0.6, 0.8])


@pytest.mark.parametrize("method", ["descent", "als"])
@pytest.mark.parametrize("size", [1, 30])
def test_with_one_side_fixed_the_other_is_a_regression(method, size):
    x = np.random.default_rng(0).normal(0, size, (len(R.items), 2))
    start, options = (x, np.zeros((len(R.users), 2))), {"reg": 1, "method": method}
    options["steps"] = 1 if method == "als" else 1500
    run = factorize(R, start=start, fixed="items", **options)
    turned = factorize(Ratings.from_matrix(SURVEY.T), start=start[::-1], fixed="users", **options)
    assert np.array_equal(run.X, x)
    for found in (run.Theta, turned.X):
        assert found == pytest.approx(ridge_side(SURVEY, x, 0, 1, None), abs=1e-4)


def test_a_run_can_be_played_and_replayed(lecture, monkeypatch):
    whole = factorize(lecture, method="als")
    assert Frames(whole, 100).steps == list(range(len(whole.cost)))
    monkeypatch.setattr("recsys_core.factors.run.KEPT_NUMBERS", 80)
    sparse = factorize(lecture, method="als")
    assert 5 not in sparse.kept
    assert np.array_equal(sparse.at(5)["x"], whole.at(5)["x"])


def test_your_own_model_is_scored_like_ours():
    def fit(train):
        return lambda user, item: train.by_user.values.mean()

    own, ours = evaluate(R, fit), evaluate(R, "mean")
    assert (own.rmse, own.mae, own.answered) == (ours.rmse, ours.mae, 1)
    assert evaluate(R, lambda train: lambda user, item: None, lists=0).rmse == ours.rmse

    def most_rated(train):
        return lambda user, item: train.by_item.counts[train.items.index(item)]

    own, ours = evaluate(R, most_rated), evaluate(R, "popular")
    assert (own.precision, own.recall) == (ours.precision, ours.recall)


@pytest.mark.parametrize("predict", [3, lambda user, item: "high", lambda user, item: [1, 2]])
def test_a_model_that_gives_no_numbers_is_refused(predict):
    with pytest.raises(ValueError, match="must"):
        evaluate(R, lambda train: predict)

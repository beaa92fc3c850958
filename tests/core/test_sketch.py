"""The default on real data: a sketched start, and anchors that follow who rated how much."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from recsys_core import Ratings, factorize, recommend
from recsys_core.factors.newcomer import fit_newcomer
from recsys_lab.movielens import movielens
from tests import reference
from tests.core.test_any_ratings import thinned

TABLE = reference.survey(250, 30)
TABLE[np.random.default_rng(0).random(TABLE.shape) < np.linspace(0, 0.95, 30)] = np.nan
KNOWN, MEAN, SPREAD = ~np.isnan(TABLE), np.nanmean(TABLE), np.nanstd(TABLE)
R, COUNTS = Ratings.from_matrix(TABLE), KNOWN.sum(axis=0)
REG = reference.noise(TABLE) + 0.7 * SPREAD
ANCHOR = np.zeros((30, 20))  # as docs/conventions.md gives it
ANCHOR[:, 0] = 0.3 * SPREAD**0.5 * np.log((COUNTS + 0.5) / np.average(COUNTS + 0.5, weights=COUNTS))


def usual_biases(table, damping):
    """As docs/conventions.md gives them: a weighted ridge line through the users' mean gaps."""
    gaps, n = table - np.nanmean(table), np.sum(~np.isnan(table), axis=1)
    gaps = gaps - np.nansum(gaps, axis=0) / (np.sum(~np.isnan(table), axis=0) + 2 * damping)
    logs, weights = np.log(n[n > 0]), n[n > 0] / (n[n > 0] + damping)
    line = Ridge(20).fit(logs[:, None], np.nanmean(gaps[n > 0], axis=1), weights)
    return line.coef_[0] * (np.log(n + 1) - np.average(logs, weights=weights))


def test_the_default_descent_is_the_documented_one():
    run, usual = factorize(R, bias_reg=4), usual_biases(TABLE, 4)
    x, theta, b, c = (run.at(0)[kind].T for kind in ("x", "theta", "b", "c"))
    for step in range(20):
        e = np.nan_to_num(MEAN + b + c[:, None] + theta @ x.T - TABLE)
        penalty = REG * (np.sum((x - ANCHOR) ** 2) + np.sum(theta**2))
        penalty += 4 * (b @ b + np.sum((c - usual) ** 2))
        assert run.cost[step] == pytest.approx((np.sum(e**2) + penalty) / 2)
        of_item = 0.6 / (KNOWN.T @ (theta**2).sum(axis=1) + REG)
        of_user = 0.6 / (KNOWN @ (x**2).sum(axis=1) + REG)
        x, theta = (
            x - of_item[:, None] * (e.T @ theta + REG * (x - ANCHOR)),
            theta - of_user[:, None] * (e @ x + REG * theta),
        )
        b = b - 0.4 / (COUNTS + 4) * (e.sum(axis=0) + 4 * b)
        c = c - 0.4 / (KNOWN.sum(axis=1).clip(1) + 4) * (e.sum(axis=1) + 4 * (c - usual))
    assert pytest.approx(x) == run.X


@pytest.mark.parametrize("item", [0, 29])  # with more ratings than unknowns, and with fewer
def test_an_item_is_a_ridge_regression_from_its_anchor(item):
    run, raters = factorize(R, method="als", bias_reg=REG), KNOWN[:, item]
    theta, c = run.at(1)["theta"].T[raters], run.at(1)["c"][raters]
    left_over = TABLE[raters, item] - MEAN - c - theta @ ANCHOR[item]
    ridge = Ridge(REG, fit_intercept=False).fit(np.column_stack([theta, c**0]), left_over)
    best = ridge.coef_ + np.append(ANCHOR[item], 0)
    assert [*run.at(2)["x"][:, item], run.at(2)["b"][item]] == pytest.approx(best)
    assert [step.value for step in run.least_squares(1, item).steps[-21:]] == pytest.approx(best)
    assert np.all(np.diff(run.cost) < 0)


def harsher_the_more_they_rate():
    """Invented: 600 users with 0 to 29 ratings, of whom the busiest give about 2 less."""
    random, n = np.random.default_rng(1), np.arange(600) % 30
    table = random.normal(8 - 0.6 * np.log(n + 1)[:, None], 1, (600, 30)).round().clip(1, 10)
    return np.where(random.random(table.shape).argsort(axis=1) < n[:, None], table, np.nan)


@pytest.mark.parametrize("user", [1, 29])  # with fewer ratings than unknowns, and with more
def test_a_user_is_a_ridge_regression_from_the_bias_of_those_who_rate_as_much(user):
    table = harsher_the_more_they_rate()
    run = factorize(
        Ratings.from_matrix(table, scale=(1, 10)),
        20,
        reg=3,
        steps=1,
        biases=True,
        start="sketch",
        method="als",
    )
    rated, usual = ~np.isnan(table[user]), usual_biases(table, 3)[user]
    x, b = run.at(0)["x"].T[rated], run.at(0)["b"][rated]
    left_over = table[user, rated] - np.nanmean(table) - b - usual
    ridge = Ridge(3, fit_intercept=False).fit(np.column_stack([x, b**0]), left_over)
    best = [*ridge.coef_[:-1], ridge.coef_[-1] + usual]
    assert [*run.Theta[user], run.at()["c"][user]] == pytest.approx(best)
    assert [step.value for step in run.least_squares(0, user).steps[-21:]] == pytest.approx(best)


@pytest.mark.parametrize("method", ["descent", "als"])
def test_a_user_with_no_ratings_is_taken_to_be_like_those_with_one(method):
    table = harsher_the_more_they_rate()
    run = factorize(Ratings.from_matrix(table, scale=(1, 10)), method=method)
    assert np.nanmean(table) < 6.5
    assert run.predict("U1", "M1") == pytest.approx(8 - 0.6 * np.log(2), abs=0.3)


def test_one_short_row_in_a_full_survey_is_no_trend():
    table = np.resize([1.0, 2, 3, 4, 5, 3, 3], (100, 20))
    table[0], table[1], table[1, 0] = np.nan, 5, np.nan
    assert factorize(Ratings.from_matrix(table), method="als").at()["c"][0] == pytest.approx(
        0, abs=0.02
    )


def test_steps_that_were_not_kept_get_the_same_rates(monkeypatch):
    whole = factorize(R)
    monkeypatch.setattr("recsys_core.factors.run.KEPT_NUMBERS", 15_000)
    sparse = factorize(R)
    assert 13 not in sparse.kept
    assert np.array_equal(sparse.at(13)["x"], whole.at(13)["x"])


@pytest.mark.parametrize("share", [0.02, 0.1, 1])
def test_the_cost_never_rises(share):
    assert np.all(np.diff(factorize(thinned(share), steps=60).cost) < 0)


@pytest.mark.parametrize("method", ["descent", "als"])
def test_a_full_table_loses_no_factor(method):
    table = 3 + 2 * np.outer(np.resize([1, -1], 40), np.resize([1, -1], 30))
    run = factorize(Ratings.from_matrix(table), 1, method=method)
    assert not run.advice
    assert run.predict("U1", "M1") > 4 > 2 > run.predict("U1", "M2")


def test_a_newcomer_starts_from_the_usual_taste_for_hits():
    run, items, stars = factorize(R, 3), np.array([0, 7, 29]), np.array([5, 1, 4])
    usual = np.array([run.Theta[KNOWN.any(axis=1), 0].mean(), 0, 0, 0])
    features, stretch = np.column_stack([run.X[items], [1] * 3]), np.sqrt([REG, SPREAD, SPREAD, 1])
    left_over = stars - MEAN - run.at()["b"][items] - features @ usual
    ridge = Ridge(1, fit_intercept=False).fit(features / stretch, left_over)
    fitted = fit_newcomer(run, items, stars)
    assert [*fitted["theta"], fitted["c"]] == pytest.approx(usual + ridge.coef_ / stretch)


def test_disliking_one_hit_does_not_fill_a_list_with_obscure_films():
    r = movielens().with_user("You", {"Toy Story (1995)": 1})
    found = recommend(r, "You", 5, "factorization", model=factorize(movielens(), method="als"))
    assert min(r.by_item.counts[one.column] for one in found) >= 10

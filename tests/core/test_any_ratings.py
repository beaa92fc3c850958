"""The defaults hold on any scale and size, and on counts. A failed run is no result."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from sklearn.metrics import ndcg_score, root_mean_squared_error

from recsys_core import Ratings, evaluate, factorize, recommend
from recsys_core.evaluation import ListScores, hold_out, leaders
from recsys_core.likes import LikeFactors
from recsys_core.sparse.contestants import methods_for
from recsys_core.working import expression
from recsys_lab.movielens import movielens
from tests import reference

UNITS = st.sampled_from([1e-9, 0.2, 20, 1e6])
TABLES = st.builds(
    reference.survey, st.sampled_from([8, 40, 150]), st.sampled_from([6, 30]), st.integers(0, 99)
)


def rescaled(table, unit, shift=0):
    return Ratings.from_matrix(
        (table + shift) * unit, scale=((1 + shift) * unit, (5 + shift) * unit)
    )


def thinned(share):
    return movielens().keeping(np.random.default_rng(0).random(len(movielens())) < share)


def class_cut(seed, people=40, films=20):
    """Some people on some well-known films, of which each has seen two in five or more."""
    r, random = movielens(), np.random.default_rng(seed)
    table = r.block(np.arange(671), random.choice(r.by_item.most_rated_first[:60], films, False))
    keen = table[(~np.isnan(table)).sum(axis=1) >= 0.4 * films]
    return Ratings.from_matrix(random.permutation(keen)[:people], scale=r.scale)


def held_out_error(r, **options):
    train, test = hold_out(r)
    guesses = factorize(train, **options).predict_cells(test.row_of, test.column_of)
    return root_mean_squared_error(test.values, guesses)


@settings(max_examples=25)
@given(TABLES, UNITS, st.sampled_from(["descent", "als"]), st.sampled_from([None, 0, -3, 100]))
def test_rescaling_rescales_predictions(table, unit, method, shift):
    cells, biases, shift = np.indices(table.shape).reshape(2, -1), shift is not None, shift or 0
    plain, scaled = (
        factorize(r, method=method, biases=biases)
        for r in (rescaled(table, 1), rescaled(table, unit, shift))
    )
    assert not scaled.failed
    assert scaled.predict_cells(*cells) / unit - shift == pytest.approx(
        plain.predict_cells(*cells), abs=1e-5, nan_ok=True
    )


@settings(max_examples=25)
@given(TABLES, UNITS, st.sampled_from([0, -3]))
def test_rescaling_leaves_lists_alone(table, unit, shift):
    plain = rescaled(table, 1).with_user("New", {"M1": 5, "M2": 2})
    stars = {"M1": (5 + shift) * unit, "M2": (2 + shift) * unit}
    scaled = rescaled(table, unit, shift).with_user("New", stars)
    for method in ("users", "items", "factorization", "likes"):
        for user in ("U1", "New"):
            lists = [[one.item for one in recommend(r, user, 5, method)] for r in (plain, scaled)]
            assert lists[0] == lists[1], method


@pytest.mark.parametrize(("unit", "shift"), [(20, 0), (20 / 4.5, -2.75)])
def test_a_newcomer_to_movielens_on_another_scale(unit, shift):
    def found(unit, shift):
        rows, scale = movielens().by_user, ((0.5 + shift) * unit, (5 + shift) * unit)
        rows = replace(rows, values=(rows.values + shift) * unit)
        r = Ratings(rows, movielens().items, scale)
        model = factorize(r, biases=True, method="als", start="sketch")
        r = r.with_user("You", {"Toy Story (1995)": scale[1], "Fargo (1996)": scale[0]})
        best = recommend(r, "You", method="factorization", model=model)
        return {one.item: one.score / unit - shift for one in best}

    assert found(unit, shift) == pytest.approx(found(1, 0), abs=1e-3)


@pytest.mark.parametrize("steps", [1, 100])
def test_a_failed_run_gives_no_prediction_and_no_list(lecture, steps):
    run = factorize(lecture, rate=5, steps=steps)
    assert (run.diverged_at is None) == (steps == 1)
    assert math.isnan(run.predict("U1", "M3"))
    found = recommend(lecture, "U1", method="factorization", model=run, fallback=False)
    assert not found
    assert "Make α smaller" in found.reason
    assert run.explain("U1", "M3").reason == found.reason


def test_factorization_beats_the_mean_in_a_class():
    cuts = [class_cut(seed) for seed in range(8)]
    mean, ours = ([evaluate(r, m).rmse for r in cuts] for m in ("mean", "factorization"))
    assert np.all(np.less(ours, mean))
    assert np.mean([held_out_error(r) for r in cuts]) < np.mean(mean)
    assert evaluate(cuts[0], "mean").length == round(20 * (1 - 0.8 * len(cuts[0]) / 800) / 4) < 4


@pytest.mark.parametrize("method", ["descent", "als"])
@pytest.mark.parametrize("sparse", [False, True])
def test_the_defaults_are_as_good_as_biases_on_little_data(method, sparse):
    tables = [thinned(0.05)] if sparse else [class_cut(seed, 15, 10) for seed in range(20)]
    mean, alone = (
        np.mean([evaluate(r, m, lists=0).rmse for r in tables]) for m in ("mean", "biases")
    )
    assert np.mean([held_out_error(r, method=method) for r in tables]) < alone + 0.005 < mean


def test_given_settings_mean_the_lectures_formula():
    r = class_cut(0)
    start = np.ones((20, 2)), np.ones((40, 2))
    for given_ in ({"reg": 1}, {"rate": 0.001}, {"start": start}, {"biases": False}):
        run = factorize(r, steps=5, **given_)
        assert run.explain("U1", "M1").steps[0].value == pytest.approx(run.Theta[0] @ run.X[0])


@pytest.mark.parametrize(("spread", "best"), [(0.65, 3), (1, 2), (0.2, 4)])
def test_the_biases_damping_follows_the_noise(spread, best):
    """The noise has variance 1, so the best damping is 1/spread², here rounded up to 2, 3 or 4."""
    random = np.random.default_rng(0)
    users, items = random.integers(0, 2000, (2, 20_000))
    b, c = random.normal(0, spread, (2, 2000))
    r = Ratings.from_triples(users, items, b[items] + c[users] + random.normal(size=20_000))
    assert factorize(r, steps=0).setup.bias_reg == best


def test_biases_alone_agree_with_ridge_regression():
    r = Ratings.from_matrix(reference.survey(12, 7))
    rows, run = r.by_user, factorize(r, 0, steps=200, biases=True, method="als", bias_reg=2)
    design = np.hstack([np.eye(12)[rows.row_of], np.eye(7)[rows.column_of]])
    ridge = Ridge(2, fit_intercept=False).fit(design, rows.values - rows.values.mean())
    assert [*run.at()["c"], *run.at()["b"]] == pytest.approx(ridge.coef_, abs=1e-6)


def test_lists_keep_up_with_popularity_on_sparse_ratings():
    r = thinned(0.15)
    popular = evaluate(r, "popular").precision
    for method in ("users", "items", "likes"):
        assert evaluate(r, method).precision > 0.9 * popular, method
        for one in recommend(r, r.users[14], 40, method)[::13]:
            assert one.steps[-1].name == "Score with popularity"
            assert one.working.value == pytest.approx(one.score)
            assert one.why


def test_factors_clearly_beat_biases_alone():
    alone = evaluate(movielens(), "biases", lists=0).rmse
    assert alone < 0.89
    assert evaluate(movielens(), "factorization", lists=0).rmse < alone - 0.018
    assert held_out_error(movielens(), biases=True) < alone - 0.018


def test_the_best_list_beats_popularity_by_1_9_times():
    best, popular = (evaluate(movielens(), m).precision for m in ("likes", "popular"))
    assert best > 1.9 * popular


def test_lists_on_counts_beat_popularity():
    rows = movielens().by_user
    plays = np.random.default_rng(0).zipf(1.7, len(rows.values)).clip(max=5000)
    r = Ratings.from_triples(rows.row_of, rows.column_of, plays, implicit=True)
    assert methods_for(r) == ["popular", "users", "items", "likes"]
    popular = evaluate(r, "popular", lists=150)
    assert math.isnan(popular.rmse)
    for method in ("users", "items", "factorization"):
        assert evaluate(r, method, lists=150).precision > 1.2 * popular.precision, method


def test_every_play_is_a_like():
    r = Ratings.from_triples("aabbb", "xyxyz", [1, 900, 2, 1, 1], implicit=True)
    [one] = recommend(r, "a", fallback=False)
    assert (one.item, one.why) == ("z", "1 similar user used it.")
    assert one.score == pytest.approx(2 / 6**0.5)
    assert one.steps[-1].formula.endswith("[r_{vi} > 0]")


def test_the_factors_of_likes_are_a_shrunken_svd(monkeypatch):
    monkeypatch.setattr("recsys_core.likes.SWEEPS", 3000)
    table = reference.survey(30, 12)
    model, liked = LikeFactors(Ratings.from_matrix(table)), table > 3
    _, s, v = np.linalg.svd(liked / liked.sum(axis=1, keepdims=True).clip(1) ** 0.25)
    assert s[0] > model.reg > s[-1]
    assert model.x @ model.x.T == pytest.approx(v.T * (s - model.reg).clip(0) @ v, abs=1e-3)


def test_ndcg_agrees_with_scikit_learn():
    liked = np.random.default_rng(0).random((20, 9)) < np.linspace(0.2, 0.9, 20)[:, None]
    liked[:, -1] = True
    expected = ndcg_score(liked, np.tile(-np.arange(9), (20, 1)), k=4)
    assert ListScores(liked[:, :4], liked.sum(axis=1), 4).means[2] == pytest.approx(expected)


def test_a_lead_counts_only_if_it_holds_on_every_split(lecture):
    errors = {"a": [1, 2, 3], "b": [1.1, 2.1, 3.1], "c": [2, 3, 2.9], "d": [math.nan] * 3}
    blank = evaluate(lecture, "mean")
    splits = {m: [replace(blank, rmse=e, ndcg=e) for e in own] for m, own in errors.items()}
    assert leaders(splits, "rmse") == ["a", "c"]
    assert leaders(splits, "ndcg") == ["c", "b", "a"]
    assert leaders(splits | {"c": splits["b"]}, "rmse") == ["a"]


@pytest.mark.parametrize("r", [thinned(0.02), class_cut(0, 9, 8)])
def test_factors_picked_a_block_at_a_time_give_the_same_run(r, monkeypatch):
    whole = factorize(r, 6, steps=20)
    monkeypatch.setattr(expression, "MOST_PICKED", 1)
    monkeypatch.setattr("recsys_core.working.sums.BLOCK_TERMS", 50)
    blocks = factorize(r, 6, steps=20)
    assert blocks.cost == pytest.approx(whole.cost)
    assert pytest.approx(whole.X) == blocks.X

import numpy as np
import pytest
from hypothesis import assume, given
from sklearn.metrics import mean_absolute_error, root_mean_squared_error
from sklearn.metrics.pairwise import cosine_similarity

from recsys_core import Ratings, recommend
from recsys_core.evaluation import ListScores, evaluate, hold_out
from recsys_core.practice.small_test import SmallTest
from recsys_core.recommendation import by_similar_items, by_similar_users
from recsys_core.sparse.arrays import best_first
from recsys_core.sparse.contestants import METHODS, K, fitted
from recsys_lab.movielens import movielens
from tests import reference


def test_tied_scores_keep_the_catalogues_order():
    top = best_first(np.array([0.3, 0.1 + 0.2, 0.3]), 2)
    assert top.tolist() == [0, 1]
    assert ListScores([top == 2], [1], 2).means == (0, 0, 0)


@pytest.mark.parametrize("n", [2, 10])
@pytest.mark.parametrize("method", ["users", "popular", "predicted"])
def test_rated_items_are_dropped_before_the_list_is_cut(n, method):
    r = Ratings.from_matrix([[5, 4, None, None], [5, 4, 3, 2]], items="abcd")
    assert [one.item for one in recommend(r, "U1", n, method)] == ["c", "d"]


def test_a_user_with_nothing_relevant_is_skipped():
    scores = ListScores([np.array([True, False]), np.array([False, False])], [2, 0], 2)
    assert (scores.means[1], scores.skipped) == (0.5, 1)


def test_the_fallback_is_labelled_and_can_be_refused():
    r = Ratings.from_matrix([[5, 3], [4, None], [None, None]])
    assert recommend(r, "U3")[0].why.startswith("Fallback to popular")
    assert recommend(r, "U3", fallback=False).reason == "No user has a like taste yet."


def test_someone_who_only_dislikes_gets_no_absurd_lists():
    r = movielens().with_user("You", {"Forrest Gump (1994)": 1, "Toy Story (1995)": 2})
    assert recommend(r, "You", method="hybrid")[0].item == "Pulp Fiction (1994)"
    assert not recommend(r, "You", method="items", fallback=False)


def test_the_measures_agree_with_scikit_learn_and_hand_working():
    guesses, true = np.array([4.5, 4, 3.5, 3, 2]), np.array([5, 2, 4, 4, 5])
    values = [result.value for result in SmallTest(guesses, true, 3, 4).results]
    errors = root_mean_squared_error(true, guesses), mean_absolute_error(true, guesses)
    assert values == pytest.approx([*errors, 2 / 3, 2 / 4, (1 + 0.5) / (1 + 0.6309298 + 0.5)])


@given(reference.matrices())
def test_list_scores_agree_with_dense_cosines(rows):
    r = Ratings.from_matrix(rows, scale=(0, 5))
    assume(len(r))
    liking = np.nan_to_num(np.array(rows, float) - 2.5)
    weights = cosine_similarity(liking)[0].clip(0) * (np.arange(len(rows)) > 0)
    assert np.nan_to_num(by_similar_users(r, 0).values) == pytest.approx(weights @ liking, abs=1e-9)
    by_items = cosine_similarity(liking.T) @ liking[0] * (liking[0].max() > 0)
    assert np.nan_to_num(by_similar_items(r, 0).values) == pytest.approx(by_items, abs=1e-9)


@pytest.mark.parametrize("method", [m for m in METHODS if m not in ("content", "hybrid")])
def test_changing_a_held_out_rating_changes_no_prediction(method):
    random = np.random.default_rng(1)
    table = np.where(random.random((25, 20)) < 0.5, random.integers(2, 5, (25, 20)), np.nan)
    _, test = hold_out(Ratings.from_matrix(table, scale=None))
    changed = table.copy()
    changed[test.row_of, test.column_of] = 9  # even the scale must not leak
    outputs = []
    for ratings in (table, changed):
        model = fitted(hold_out(Ratings.from_matrix(ratings, scale=None)).train, method, True)
        guesses = model.predict(test.row_of, test.column_of)[K] if model.predict else []
        outputs.append([*guesses, *model.score(0).values])
    assert np.array_equal(*outputs, equal_nan=True)


def test_fallbacks_are_counted():
    strangers = Ratings.from_triples(range(10), range(10), [1, 5] * 5)
    assert (evaluate(strangers, "users").answered, evaluate(strangers, "mean").answered) == (0, 1)


@pytest.mark.parametrize(
    ("scale", "mark"), [((1, 5), 3.5), ((0.5, 5), 3), ((1, 10), 6), ((1, 1), 1)]
)
def test_what_counts_as_liked(scale, mark):
    r = Ratings.from_matrix([[mark, None], [mark, mark]], scale=scale)
    assert r.likes(np.array([mark - 1 + (scale != (1, 1)) / 2, mark])).tolist() == [False, True]
    assert recommend(r, "U1", method="items", fallback=False)


def test_the_default_list_beats_popularity_by_1_6_times():
    r = movielens()
    train, test = hold_out(r, seed=3)
    liked = test.keeping(test.values >= 4)

    def hits(**options):
        return sum(
            one.column in liked.rated(user)[0]
            for user in np.flatnonzero(liked.counts)
            for one in recommend(train, r.users[user], **options)
        )

    assert hits() >= 1.6 * hits(method="popular")

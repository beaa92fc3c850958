import math
import pickle

import numpy as np
import pytest

from recsys_core import Ratings, predict


def test_the_last_duplicate_counts():
    r = Ratings.from_triples("aab", "xxx", [2, 5, 3])
    assert (r.get("a", "x"), len(r), r.duplicates) == (5, 2, 1)


def test_a_number_is_an_id_and_never_a_position():
    r = Ratings.from_triples(["10", "1"], ["x", "x"], [2, 4])
    assert r.get(1, "x") == r.get(1.0, "x") == 4
    with pytest.raises(ValueError, match='no user called "2"'):
        r.get("2", "x")


def test_leading_zeros_make_another_item():
    assert Ratings.from_triples("aa", ["007", "7"], [1, 2]).items == ("007", "7")


def test_zero_is_a_rating_and_nan_is_not():
    r = Ratings.from_matrix(np.array([[0, np.nan]]), scale=(0, 5))
    assert (len(r), r.get("U1", "M1")) == (1, 0)
    assert math.isnan(r.get("U1", "M2"))


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([[1, 7]], {}, "U1 rates M2 7, outside the scale 1 to 5"),
        ([[1, math.inf]], {"scale": None}, "outside the scale"),
        ([[1, 2], [3]], {}, "same length"),
        ([[1, "four"]], {}, "four"),
        ([[1], [2]], {"users": ["a", "a"]}, 'Two users are called "a"'),
        ([[1], [2]], {"users": ["a"]}, "2 users but 1 user names"),
    ],
)
def test_bad_matrices_name_the_cause(rows, options, message):
    with pytest.raises(ValueError, match=message):
        Ratings.from_matrix(rows, **options)


def test_used_ratings_can_travel_to_another_process(lecture):
    predict(lecture, "U1", "M3", centred=True)
    assert pickle.loads(pickle.dumps(lecture)).get("U4", "M2") == 3


def test_a_new_user_leaves_the_original_alone(lecture):
    joined = lecture.with_user("U5", {"M2": 4})
    assert (joined.get("U5", "M2"), len(joined), len(lecture)) == (4, 15, 14)

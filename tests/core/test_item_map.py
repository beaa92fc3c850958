"""The map's geometry, against hand working and plain NumPy."""

import numpy as np
import pytest

from recsys_core import Ratings, factorize
from recsys_core.factors.item_map import ItemMap, Window, item_map, window_round
from recsys_lab.movielens import movielens

X = np.array([[3, 4], [6, 8], [4, -3], [-3, -4], [0, 5], [0, 0]], float)


@pytest.fixture
def given():
    """No steps are taken, so the factors are X."""
    r = Ratings.from_matrix([[3] * 6], scale=(1, 5))
    return ItemMap(factorize(r, steps=0, start=(X, [[0, 0]])))


def test_turning_keeps_every_dot_product(given):
    assert given.places @ given.places.T == pytest.approx(X @ X.T, abs=0.15)
    assert not np.allclose(np.abs(given.places), np.abs(X), atol=0.1)


def test_neighbours_come_by_cosine_and_leave_out_what_has_no_direction(given):
    near = given.nearest(0, 9)
    assert list(near) == [1, 4, 2, 3]
    assert list(near.values()) == pytest.approx([1, 20 / 25, 0, -1], abs=0.005)
    assert [step.value for step in given.likeness(0, 4).steps] == pytest.approx(
        [20, 5, 5, 0.8], abs=0.05
    )
    assert given.nearest(5, 9) == {}


def test_the_ends_of_a_factor(given):
    low, high = given.ends(0, 1)
    assert (low.tolist(), high.tolist()) == ([3], [1])


def test_a_window():
    window = Window(0, 4, -2, 6)
    assert window.zoomed(2) == (1, 3, 0, 4)
    assert window.zoomed(2, np.array([4, 6])) == (3, 5, 4, 8)
    assert window.zoomed(4).closer_than(window) == 4
    points = np.array([[1, 1], [9, 9], [1.5, 0], [3, 1], [1, 5]])
    assert window.spread_over(points, 2, 2, most=2).tolist() == [0, 3, 4]
    assert window.spread_over(points, 2, 2, most=1).tolist() == [3, 4]
    assert window_round(points).holds(points).all()


def test_on_real_films_a_sequel_is_nearest_and_you_move_towards_what_you_like():
    r = movielens()
    found, place = item_map(r), r.by_item.row_of_label
    toys, pulp = place["Toy Story (1995)"], place["Pulp Fiction (1994)"]
    assert place["Toy Story 2 (1999)"] in found.nearest(toys, 5)
    assert place["The Godfather: Part II (1974)"] in found.nearest(place["The Godfather (1972)"], 3)
    for liked, disliked in ((toys, pulp), (pulp, toys)):
        stars = {liked: 5, disliked: 1}
        taste = found.taste(stars)
        assert taste @ found.places[liked] > taste @ found.places[disliked]
        best, appeal = next(iter(found.suited_to(stars, 3).items()))
        assert best not in stars
        assert found.appeal(taste, best).value == pytest.approx(appeal)

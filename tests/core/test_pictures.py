"""The numbers behind the plots, by hand or from the reference."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recsys_core import Ratings, factorize, predict, similarity
from recsys_core.long_tail import MissedShare, power_law, ranked_demand
from recsys_core.prediction import TypedAverage
from recsys_core.working.frames import Frames, Parameter, bounded
from recsys_core.working.geometry import arc, arrows, ball, widest_gaps
from tests import reference


def pair(x, y, **options):
    return similarity(Ratings.from_matrix([x, y], scale=None), "U1", "U2", **options)


@pytest.mark.parametrize(
    ("y", "degrees", "tip"),
    [([1, 1], 45, (1, 1)), ([0, 3], 90, (0, 3)), ([-1, -(3**0.5)], 120, (-1, 3**0.5))],
)
def test_the_angle_and_the_arrows(y, degrees, tip):
    found = pair([2, 0], y)
    assert found.angle == pytest.approx(degrees)
    assert np.transpose(arrows(found)) == pytest.approx(np.array([(2, 0), tip]))


def test_only_a_defined_cosine_has_an_angle():
    assert pair([1, 2], [2, 1], measure="pearson").angle == 180
    assert math.isnan(pair([1, 2], [2, 1], measure="jaccard").angle)
    assert math.isnan(pair([0, 0], [2, 1]).angle)


def test_an_arc_sweeps_its_angle():
    x, y = arc(2, 30)
    assert np.hypot(x, y) == pytest.approx(2)
    assert (x[0], y[0], x[-1], y[-1]) == pytest.approx((2, 0, 3**0.5, 1))


@pytest.mark.parametrize(("p", "area"), [(1, 2), (2, math.pi), (4, 3.70815)])
def test_a_ball_is_closed_and_all_at_one_distance(p, area):
    x, y = ball(p, 3)
    assert np.linalg.norm([x, y], p, axis=0) == pytest.approx(3)
    assert (x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2 == pytest.approx(9 * area, rel=0.003)


def test_the_two_widest_gaps_keep_their_order():
    assert widest_gaps(np.array([5, 4, 5, 1]), np.array([5, 2, 4, 4])) == [1, 3]


@pytest.mark.parametrize(
    ("options", "points"),
    [
        ({}, [[0, 2], [5, 1], [2, 4]]),
        ({"missing": "zero"}, [[0, 1, 2], [5, 6, 1], [2, 0, 4]]),
        ({"measure": "pearson"}, [[0, 2], [2, -2], [-1, 1]]),
        ({"measure": "pearson", "missing": "zero"}, [[0, 2], [1, -3], [-1, 1]]),
        ({"measure": "adjusted_cosine"}, [[0, 2], [1.5, -1.5], [-1.5, 1.5]]),
    ],
)
def test_the_points_are_the_lists_as_the_measure_sees_them(options, points):
    found = pair([5, 6, 1, None], [2, None, 4, None], **options)
    assert [part.tolist() for part in found.points()] == points


@settings(max_examples=80)
@given(reference.matrices(), st.booleans(), st.sampled_from([None, 2]))
def test_pulls_and_the_curve_agree_with_the_reference(rows, centred, k):
    rows = [[None, *rows[0][1:]], *rows[1:]]
    options = reference.COSINE | {"measure": "adjusted_cosine"}
    r, more = Ratings.from_matrix(rows, scale=(0, 5)), {"keep_negative": True, "min_shared": 1}
    result = predict(r, "U1", "M1", k=k, centred=centred, **options, **more)
    near = reference.neighbours(rows, 0, 0, options, **more)
    total = sum(abs(weight) for weight, _ in near[:k])
    expected = [
        (w, line[0], reference.average(rows[0], [(w, line)], 0, centred), abs(w) / total)
        for w, line in near[:k]
    ]
    pulls = sorted(result.pulls(), key=lambda pull: result.neighbours.index(pull.name))
    assert np.array([pull[1:] for pull in pulls]) == pytest.approx(np.array(expected))
    assert [pull.share for pull in result.pulls(1)] == pytest.approx([e[3] for e in expected[:1]])
    ks, curve = result.against_k()
    assert ks.tolist() == list(range(1, len(near) + 1))
    assert curve == pytest.approx([reference.average(rows[0], near[:n], 0, centred) for n in ks])


def test_a_long_curve_is_thinned_but_keeps_its_ends_and_the_k_in_use():
    table = reference.survey()
    user, item = 1, int(np.isnan(table).sum(axis=0).argmin())
    table[user, item] = np.nan
    rows = reference.lines(table)
    near = reference.neighbours(rows, user, item, reference.COSINE)
    ks, curve = predict(Ratings.from_matrix(table), "U2", f"M{item + 1}", k=23).against_k(5)
    assert (len(ks), ks[0], ks[-1], 23 in ks) == (6, 1, len(near), True)
    assert curve == pytest.approx([reference.average([], near[:k], item, False) for k in ks])


def test_typed_pulls():
    pulls = TypedAverage([0.6, 0, -0.2, 0.9], [5, 4, 2, math.nan], keep_negative=True).pulls()
    assert [pull.name for pull in pulls] == ["Neighbour 1", "Neighbour 3"]
    expected = np.array([(0.6, 5, 5, 0.75), (-0.2, 2, -2, 0.25)])
    assert np.array([pull[1:] for pull in pulls]) == pytest.approx(expected)


def test_the_long_tail():
    assert power_law(4, 0.5).value == pytest.approx([1000, 707.1068, 577.3503, 500])
    order, counts = ranked_demand(
        Ratings.from_matrix([[None, 1, 5], [5, 1, None], [None, 1, None]])
    )
    assert (order.tolist(), counts.tolist()) == ([1, 0, 2], [3, 1, 1])
    missed = MissedShare(np.array([5.0, 3, 1, 1]), 2)
    assert missed.cumulative == pytest.approx([0.5, 0.8, 0.9, 1])
    assert [{cell.row for cell in step.cells} for step in missed.steps[:2]] == [{0, 1}, {2, 3}]
    nothing = MissedShare(np.zeros(2), 1)
    assert (nothing.cumulative.tolist(), nothing.reason) == ([0, 0], "There is no demand at all.")


@pytest.mark.parametrize(("shelf", "edge"), [(500, [499, 500]), (1000, []), (2000, [])])
def test_the_outline_has_both_ends_and_both_sides_of_the_shelf(shelf, edge):
    # Four ranks for a log axis are 1, 10, 100, 1000; for a linear one 1, 334, 667, 1000.
    assert MissedShare(np.ones(1000), shelf).outline(4).tolist() == [0, 9, 99, 333, *edge, 666, 999]


TABLE = reference.survey(9, 7, seed=2)


@pytest.mark.parametrize(("biases", "rate"), [(False, 0.02), (True, 0.02), (False, None)])
def test_every_frame_of_a_run(biases, rate):
    r = Ratings.from_matrix(TABLE)
    run = factorize(r, 3, rate, 0.4, 20, seed=7, biases=biases)
    steps = list(reference.descend(TABLE, 3, 0.4, 20, biases, rate, seed=7))
    assert run.fit == pytest.approx([at.fit for at in steps])
    assert run.penalty == pytest.approx([at.penalty for at in steps])
    assert run.cost == pytest.approx([at.fit + at.penalty for at in steps])

    timeline, frames = Frames(run, 5), steps[::5]
    assert timeline.steps == [0, 5, 10, 15, 20]
    assert timeline.path(Parameter("theta", (2, 4))) == pytest.approx(
        [f.theta[4, 2] for f in frames]
    )
    rows = np.array([5, 1])
    assert timeline.parameters("x", rows) == pytest.approx(np.array([f.x[rows].T for f in frames]))
    errors = np.array([(f.guess - TABLE)[~np.isnan(TABLE)] for f in frames])
    cells = np.nonzero(~np.isnan(TABLE))
    assert timeline.errors(*cells, TABLE[cells]) == pytest.approx(errors)
    assert timeline.rmse(r.by_user).value == pytest.approx(np.sqrt(np.mean(errors**2, axis=1)))
    every_other = np.sqrt(np.mean(errors[:, ::2] ** 2, axis=1))
    assert timeline.rmse(r.by_user, len(r) - 1).value == pytest.approx(every_other)


def test_the_plain_defaults_from_a_thousand_ratings_up():
    table = np.random.RandomState(0).randint(1, 6, (40, 25)).astype(float)
    *_, end = reference.descend(table, 2, reference.noise(table) / 7, 300)
    assert pytest.approx(end.x) == factorize(Ratings.from_matrix(table), biases=False).X


def test_the_landscape_of_one_rating():
    run = factorize(Ratings.from_matrix([[5]]), 1, 0.1, 0.5, 1, start=([[1]], [[2]]))
    x, theta, timeline = Parameter("x", (0, 0)), Parameter("theta", (0, 0)), Frames(run, 9)
    xs, ys, cost = timeline.landscape(x, theta, 7)
    # The path runs from (1, 2) to (1.55, 2.2), and has half a unit of room on each side.
    assert (xs[0], xs[-1], ys[0], ys[-1]) == pytest.approx((0.5, 2.05, 1.5, 2.7))
    xs, ys = np.meshgrid(xs, ys)
    assert cost == pytest.approx((xs * ys - 5) ** 2 / 2 + 0.25 * (xs**2 + ys**2))
    assert timeline.landscape(theta, x, 7)[2] == pytest.approx(cost.T)


@pytest.mark.parametrize(
    ("values", "kept"), [([1, 20, 31], 3), ([1, 20, -32, 5], 2), ([100, 129, 131], 2)]
)
def test_an_axis_stops_where_a_run_blows_up(values, kept):
    assert bounded(np.array(values)).tolist() == values[:kept]

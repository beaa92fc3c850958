"""Every figure of Compare, against a dense account that shares no code with it."""

import math

import numpy as np
import pytest

from recsys_core import Ratings
from recsys_core.evaluation import evaluate, hold_out
from recsys_core.practice.small_test import SmallTest
from tests import reference

SURVEY = reference.survey()
METHODS = ["mean", "biases", "popular", "users", "items", "factorization"]


@pytest.mark.parametrize(("centre_and_biases", "seed"), [(True, 0), (False, 5)])
@pytest.mark.parametrize("method", METHODS)
def test_every_figure_of_a_report(method, centre_and_biases, seed):
    options = {} if centre_and_biases else {"centre_and_biases": False, "seed": seed}
    report = evaluate(Ratings.from_matrix(SURVEY), method, **options)
    for name, value in reference.report(SURVEY, method, centre_and_biases, seed).items():
        assert getattr(report, name) == pytest.approx(value), name


@pytest.mark.parametrize(("share", "held"), [(0.01, 1), (0.2, 3), (0.5, 7), (0.99, 13)])
def test_a_hold_out_leaves_something_on_both_sides(lecture, share, held):
    train, test = hold_out(lecture, share)
    assert (len(train), len(test.values)) == (14 - held, held)


@pytest.mark.parametrize(("row", "share"), [([1], 0.2), ([1, 2], 0), ([1, 2], 1)])
def test_an_impossible_hold_out_is_refused(row, share):
    with pytest.raises(ValueError, match="two or more ratings"):
        hold_out(Ratings.from_matrix([row]), share)


def test_with_no_held_out_likes_the_lists_have_no_scores():
    report = evaluate(Ratings.from_matrix([[1, 2, 1], [2, 1, 2]]), "popular")
    assert (report.listed, report.skipped, report.distinct) == (0, 2, 0)
    assert all(map(math.isnan, (report.precision, report.recall, report.from_tail)))


def test_a_small_test_skips_half_filled_rows_and_points_at_the_others():
    predicted, true = np.array([np.nan, 2, 5, 4, 3]), np.array([5, 5, 4, np.nan, 1])
    steps = {step.name: step for step in SmallTest(predicted, true, 2, 4).steps}
    # The misses are −3, 1 and 2. The list is rows 2 and 4; rows 1 and 2 are liked.
    assert [step.value for step in steps.values()] == pytest.approx(
        [14 / 3, math.sqrt(14 / 3), 2, 1, 1 / 2, 1 / 2, 1, 1.6309298, 1 / 1.6309298]
    )
    assert {cell[1:] for cell in steps["Hits"].cells} == {(2, 1), (4, 1)}
    first = steps["Mean squared error"].numbers[:2]
    assert [(one.value, one.cells[0][1:]) for one in first] == [(2, (1, 0)), (5, (1, 1))]

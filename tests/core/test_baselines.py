import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression, Ridge

from recsys_core import Ratings, RefusalError, baseline, diagnose, predict, predict_many
from recsys_core.baselines import baselines
from recsys_core.evaluation import hold_out
from recsys_lab.movielens import movielens
from tests import reference
from tests.solver import Student

dampings = st.sampled_from([0, 0, 0.5, 2, 25])
sides = st.sampled_from(["users", "items"])


def working(result):
    return {step.name: step.value for step in result.steps}


def test_the_lectures_table_by_hand(lecture):
    # 14 ratings add up to 44. U1 gave 5, 3 and 1, and M3 got 5, 3 and 4.
    assert working(baseline(lecture, "U1", "M3")) == pytest.approx(
        {
            "Mean of all ratings": 22 / 7,
            "Mean of U1": 3,
            "Offset of U1": -1 / 7,
            "Mean of M3": 4,
            "Offset of M3": 6 / 7,
            "Baseline for U1 on M3": 27 / 7,
        }
    )


def test_damping_by_hand(lecture):
    assert list(working(baseline(lecture, "U1", "M3", damping=2)).values()) == pytest.approx(
        [22 / 7, -3 / 35, 18 / 35, 25 / 7]
    )


def test_joe_and_titanic():
    """Koren's example: the mean is 3.7, Titanic is 0.5 above it, and Joe is 0.3 below."""
    rows = [[None, 3, 3, 3, 4, 4]] + [[x] + [None] * 5 for x in (4, 4, 4, 4, 5)]
    rows += [[None, 4, 4, 4, 3, 3], [None, 4, 4, 4, 3, 3]]
    steps = working(baseline(Ratings.from_matrix(rows), "U1", "M1"))
    names = "Mean of all ratings", "Offset of M1", "Offset of U1", "Baseline for U1 on M1"
    assert [steps[name] for name in names] == pytest.approx([3.7, 0.5, -0.3, 3.9])


def test_neighbours_on_the_leftovers_by_hand(lecture):
    # The baselines on M3 are each user's mean + 6/7, and the means are 3, 11/3, 5/2 and 7/2.
    sims = np.array([0.964764, 0.42289, 0.65809])
    left_over = np.array([5 - 11 / 3, 3 - 5 / 2, 4 - 7 / 2]) - 6 / 7
    result = predict(lecture, "U1", "M3", centred="baseline")
    assert result.value == pytest.approx(27 / 7 + sims @ left_over / sims.sum(), abs=1e-6)
    names = [step.name for step in result.steps]
    assert len(names) == len(set(names))
    assert "leftovers" in result.conventions.of_prediction()


def test_the_items_offset_cancels_unless_a_weight_is_negative(lecture):
    def both(**options):
        return [predict(lecture, "U1", "M3", centred=c, **options).raw for c in (True, "baseline")]

    assert np.ptp(both()) < 1e-9
    assert np.ptp(both(damping=2)) > 0.01
    assert np.ptp(both(measure="pearson", keep_negative=True)) > 0.01


def test_on_a_full_table_it_is_the_least_squares_fit():
    table = np.random.RandomState(0).randint(1, 6, (5, 7))
    users, items = np.indices(table.shape).reshape(2, -1)
    design, r = np.hstack([np.eye(5)[users], np.eye(7)[items]]), Ratings.from_matrix(table)
    for damping, model in [(0, LinearRegression()), (3, Ridge(alpha=3))]:
        ours = [baseline(r, u, i, damping, hide_known=False).raw for u in r.users for i in r.items]
        assert ours == pytest.approx(model.fit(design, table.ravel()).predict(design))


@given(reference.matrices(), dampings, st.booleans())
def test_agrees_with_the_reference(rows, damping, hide_known):
    result = baseline(Ratings.from_matrix(rows, scale=(0, 5)), "U1", "M2", damping, hide_known)
    seen = [list(row) for row in rows]
    seen[0][1] = None if hide_known else seen[0][1]
    expected = reference.baseline(seen, 0, 1, damping)
    assert result.raw == pytest.approx(expected, nan_ok=True, abs=1e-9)
    assert result.value == pytest.approx(np.clip(expected, 0, 5), nan_ok=True, abs=1e-9)
    assert bool(result.reason) == math.isnan(expected)
    for step in result.steps if not result.reason else []:
        assert reference.read_back(step.substitution) == pytest.approx(step.value, abs=2e-4)


@settings(max_examples=150)
@given(reference.matrices(), sides, dampings, st.sampled_from([None, 1, 2]))
def test_neighbours_on_the_leftovers_agree_with_the_reference(rows, by, damping, k):
    r, options = Ratings.from_matrix(rows, scale=(0, 5)), {"damping": damping, "k": k}
    table = [list(line) for line in (rows if by == "users" else zip(*rows, strict=True))]
    row, column = (0, 1) if by == "users" else (1, 0)
    table[row][column] = None
    near = reference.neighbours(table, row, column, reference.COSINE)[:k]
    top = sum(
        w * (line[column] - reference.baseline(table, table.index(line), column, damping))
        for w, line in near
    )
    gap = top / sum(w for w, _ in near) if near else math.nan
    result = predict(r, "U1", "M2", by, centred="baseline", **options)
    expected = reference.baseline(table, row, column, damping) + gap
    assert result.raw == pytest.approx(expected, nan_ok=True, abs=1e-8)
    assert bool(result.reason) == math.isnan(expected)

    users, items = zip(*((u, i) for u in r.users for i in r.items[:2]), strict=True)
    each = [
        predict(r, *cell, by, centred="baseline", **options).value
        for cell in zip(users, items, strict=True)
    ]
    many = predict_many(r, users, items, by, centred="baseline", **options)
    assert many == pytest.approx(each, nan_ok=True)


@given(reference.matrices(), dampings, st.sampled_from([(20, 0), (4, -10), (1e-4, 0), (1e6, 3)]))
def test_rescaling_the_ratings_rescales_the_baseline(rows, damping, change):
    (times, plus), table = change, np.array(rows, float)
    plain = baseline(Ratings.from_matrix(table, scale=(0, 5)), "U1", "M2", damping)
    moved = Ratings.from_matrix(table * times + plus, scale=(plus, 5 * times + plus))
    found = (baseline(moved, "U1", "M2", damping).value - plus) / times
    assert found == pytest.approx(plain.value, nan_ok=True, abs=1e-8)


@given(reference.matrices(), dampings)
def test_the_layers_add_up_to_the_table(rows, damping):
    r = Ratings.from_matrix(rows, scale=(0, 5))
    result = baseline(r, "U1", "M1", damping, hide_known=False)
    layers = result.layers(np.arange(len(r.users)), np.arange(len(r.items)))
    assert sum(layers[:3]) == pytest.approx(layers[3], nan_ok=True)
    assert sum(layers[3:5]) == pytest.approx(np.array(rows, float), nan_ok=True)
    assert layers[3][0, 0] == pytest.approx(reference.baseline(rows, 0, 0, damping), nan_ok=True)


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([[None, None], [5, 3]], "U1 has no ratings"),
        ([[4, None], [5, 3]], "U1 has no other ratings"),
        ([[None, 2], [None, 3]], "M1 has no ratings"),
        ([[4, None], [None, None]], "There are no other ratings"),
    ],
)
def test_undefined_with_the_reason(rows, reason):
    assert reason in baseline(Ratings.from_matrix(rows), "U1", "M1").reason


def test_with_damping_a_stranger_gets_the_items_baseline():
    r = Ratings.from_matrix([[None, None], [5, 3]])
    assert baseline(r, "U1", "M1", damping=1).value == 4.5


def test_on_real_ratings_it_beats_the_lectures_formula_and_damping_helps():
    train, test = hold_out(movielens(), 0.02)
    cells = test.row_of, test.column_of
    labels = np.take(train.users, cells[0]), np.take(train.items, cells[1])
    guesses = [
        predict_many(train, *labels, k=40),
        *(baselines(train, cells, damping).value.clip(0.5, 5) for damping in (0, 5)),
    ]
    misses = (np.array(guesses) - test.values)[:, ~np.isnan(guesses).any(axis=0)]
    errors = np.sqrt(np.mean(misses**2, axis=1))
    print(f"\nRMSE of user-based, the baseline, and damped: {errors.round(3)}")
    assert (np.diff(errors) < 0).all()


SLIPS = "blanks_as_zero mean_of_means means_as_offsets offsets_reversed offsets_averaged"
SLIPS += " offsets_alone no_user_offset no_item_offset items_first users_first known_seen"


@pytest.mark.parametrize(
    ("slip", "damping"), [*((slip, d) for slip in SLIPS.split() for d in (0, 2)), ("no_damping", 2)]
)
def test_each_slip_is_named(slip, damping):
    rows = [[5, 3, None, 1], [4, None, 5, 2], [1, 1, 3, 5], [2, 3, 4, 5]]
    number = Student(slip).baseline(rows, (1, 0), damping)
    causes = diagnose(baseline(Ratings.from_matrix(rows), "U2", "M1", damping), f"{number:.4f}")
    assert slip in {kind for cause in causes for kind in (cause.kind, *cause.alike)}


@pytest.mark.parametrize("damping", [-1, math.nan, math.inf, "2", None])
def test_bad_damping_is_refused(lecture, damping):
    for function in (baseline, predict):
        with pytest.raises(RefusalError, match="damping must be"):
            function(lecture, "U1", "M3", damping=damping)

"""DataFrames, dicts and masked arrays go in with their labels and their blanks."""

import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from recsys_core import Ratings, factorize, predict_many, recommend, tfidf
from recsys_core.working.expression import Given

FRAME = pd.DataFrame([[5, None], [1, 3]], ["U2", "U1"], ["Up", "Heat"])
MASKED = np.ma.array([[5, 2], [1, 3]], mask=[[0, 1], [0, 0]])


def triples(r):
    return {(u, i, r.get(u, i)) for u in r.users for i in r.items if not np.isnan(r.get(u, i))}


@pytest.mark.parametrize(
    "table",
    [
        FRAME,
        FRAME.astype("Int64"),
        FRAME.astype("Float64").astype(object),
        {"U2": {"Up": 5}, "U1": {"Heat": 3, "Up": 1}},
        dict(FRAME.astype("Int64").iterrows()),
    ],
)
def test_a_labelled_table_keeps_its_labels(table):
    r = Ratings.from_matrix(table)
    assert triples(r) == {("U2", "Up", 5), ("U1", "Up", 1), ("U1", "Heat", 3)}


@pytest.mark.parametrize("table", [MASKED, list(MASKED), [[5, pd.NA], [1, 3]]])
def test_every_kind_of_blank_is_not_rated(table):
    assert triples(Ratings.from_matrix(table)) == {
        ("U1", "M1", 5),
        ("U2", "M1", 1),
        ("U2", "M2", 3),
    }


def test_a_dicts_keys_are_users_and_never_ratings():
    assert triples(Ratings.from_matrix({1: [4], 2: [5]})) == {("1", "M1", 4), ("2", "M1", 5)}
    assert triples(Ratings.from_matrix([{1: 4}, {2: 5}])) == {("U1", "1", 4), ("U2", "2", 5)}


def test_names_can_replace_a_frames_labels_but_not_shuffle_them():
    assert Ratings.from_matrix(FRAME, users=["Ana", "Bo"]).get("Ana", "Up") == 5
    with pytest.raises(ValueError, match="another order"):
        Ratings.from_matrix(FRAME, users=["U1", "U2"])


@pytest.mark.parametrize("values", [pd.array([4, None], "Int64"), MASKED[0] - 1, [4, pd.NA]])
def test_triples_with_a_blank_value(values):
    for given in (values, pd.Series(values)):
        assert triples(Ratings.from_triples("ab", "xx", given)) == {("a", "x", 4)}


@pytest.mark.parametrize(
    "ids",
    [["a", None], [1, np.nan], pd.array([1, None], "Int64"), pd.Series(["a", None]), MASKED[0]],
)
def test_a_missing_id_is_refused(lecture, ids):
    for call in (
        lambda: Ratings.from_triples(ids, "xy", [1, 2]),
        lambda: Ratings.from_matrix(pd.DataFrame([[1], [2]], pd.Index(ids))),
        lambda: predict_many(lecture, ids, ["M1", "M2"]),
    ):
        with pytest.raises(ValueError, match="Entry 2 of the users is blank"):
            call()


@pytest.mark.parametrize("wrong", [{1: 5, 2: 4}, FRAME, 3])
def test_what_is_not_a_flat_list_is_refused(lecture, wrong):
    for call in (
        lambda: Ratings.from_triples("ab", "xy", wrong),
        lambda: Ratings.from_triples(wrong, "xy", [1, 2]),
        lambda: predict_many(lecture, ["U1", "U2"], wrong),
        lambda: Ratings.from_matrix([1, 2]),
    ):
        with pytest.raises(ValueError, match="one flat list"):
            call()


def test_columns_of_a_file_go_straight_in():
    lines = pd.read_csv(io.StringIO("u,i,r\n7,a,5\n7,b,3\n8,a,4\n8,b,2\n8,c,1\n")).convert_dtypes()
    r = Ratings.from_triples(lines.u, lines.i, lines.r)
    assert predict_many(r, lines.u[:1], lines.i[4:]).tolist() == [1]


@pytest.mark.parametrize("wrap", [dict, lambda d: pd.DataFrame(d).T.astype("Int64")])
def test_tfidf_keeps_its_words(wrap):
    weights = tfidf(wrap({"A": {"cup": 2, "the": 1}, "B": {"the": 1}}))
    assert (weights.documents, weights.terms) == (["A", "B"], ["cup", "the"])
    assert weights.value == pytest.approx(np.array([[2 * np.log(2), 0], [0, 0]]))
    assert weights.steps[-1].name == "TF-IDF of “cup”"


def test_a_model_is_matched_by_label():
    table = pd.DataFrame([[5, None, None], [1, 3, 4]], ["Ana", "Bo"], ["a", "b", "c"])
    model = factorize(Ratings.from_matrix(table), 1, steps=0, start=([[1], [2], [3]], [[1.5], [9]]))
    shuffled = table.assign(new=[None, 2]).loc[["Bo", "Ana"], ["new", "c", "a", "b"]]
    shuffled.loc["Cy"] = [5, np.nan, 4, np.nan]
    r = Ratings.from_matrix(shuffled.iloc[[2, 0, 1]])

    def listed(user):
        return {s.item: s.score for s in recommend(r, user, method="factorization", model=model)}

    assert listed("Ana") == {"c": 4.5, "b": 3}
    assert listed("Cy") == pytest.approx({"c": 6, "b": 4})  # ridge: θ = 1 × 4 / (1² + 1)


@pytest.mark.parametrize("number", [3, 3.0, np.float64(3), np.int64(3)])
def test_a_formula_takes_a_number_on_either_side(number):
    x = Given("x", [2.0])
    left = [number + x, number - x, number * x, number / x, number**x]
    right = [x + number, x - number, x * number, x / number, x**number, -x]
    values = [formula.value[0] for formula in left + right]
    assert values == pytest.approx([5, 1, 6, 1.5, 9, 5, -1, 6, 2 / 3, 8, -2])


def test_importing_the_core_is_light():
    code = (
        "import sys, numpy, tracemalloc; tracemalloc.start(); import recsys_core.practice;"
        "assert 'pandas' not in sys.modules and tracemalloc.get_traced_memory()[1] < 2e7"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_repeated_counts_add_up_and_zero_is_no_interest():
    users, items, plays = "abaab", "xxxyy", [2, 1, 3, 0, None]
    r = Ratings.from_triples(list(users), list(items), plays, implicit=True)
    assert (len(r), r.get("a", "x"), r.get("b", "x")) == (2, 5, 1)

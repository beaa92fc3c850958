import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.feature_extraction.text import TfidfTransformer

from recsys_core import tfidf
from recsys_core.content import Profile, Stories, Story
from recsys_core.long_tail import MissedShare, power_law
from recsys_core.sparse.words import words_in

counts = arrays(int, st.tuples(st.integers(1, 5), st.integers(1, 6)), elements=st.integers(0, 4))


@given(counts, st.booleans(), st.booleans())
def test_tfidf_agrees_with_scikit_learn(table, use_idf, normalise):
    theirs = TfidfTransformer(norm="l2" if normalise else None, use_idf=use_idf).fit_transform(
        table
    )
    ours = tfidf(table, idf="smooth" if use_idf else "none", normalise=normalise)
    assert ours.value == pytest.approx(theirs.toarray())


@pytest.mark.parametrize(("tf", "factor"), [("raw", 10), ("relative", 10 / 12), ("log", 2)])
def test_each_tf_by_hand(tf, factor):
    # The second word is in every document, and the third in none.
    weights = tfidf([[10, 2, 0], [0, 1, 0]], tf).value
    assert weights == pytest.approx(np.array([[factor * math.log(2), 0, 0], [0, 0, 0]]))


def test_an_empty_document_is_all_zero():
    assert tfidf([[0, 0], [1, 2]], "relative", normalise=True).value[0].tolist() == [0, 0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Café, CAFE\u0301!", ["café", "café"]),
        ("Москва — Αθήνα", ["москва", "αθήνα"]),
        ("नमस्ते दुनिया", ["नमस्ते", "दुनिया"]),
        ("東京 rain", ["東", "京", "rain"]),
        ("'The city’s' ❤️", ["the", "city's"]),
    ],
)
def test_words(text, words):
    assert words_in(text) == words


def profile_of(rated):
    stories = [Story("goal cup"), Story("tax vote"), Story("cup rain"), Story("")]
    return Profile(Stories(stories, "raw", "plain", 0.1).vectors, rated, (1, 5))


def test_a_profile_and_its_match_by_hand():
    # ((5 − 3)×[1,1,0,0,0] + (2 − 3)×[0,0,1,1,0]) / 2, against [0,1,0,0,1].
    profile = profile_of({0: 5, 1: 2})
    assert profile.weights.value.tolist() == [1, 1, -0.5, -0.5, 0]
    assert profile.explain(2).value == pytest.approx(1 / math.sqrt(2.5 * 2))
    assert (profile.ranking(), profile.earners(2)) == ([2], ["cup"])
    assert "S4 has no features" in profile.explain(3).reason


@pytest.mark.parametrize(("rated", "reason"), [({}, "no ratings"), ({0: 3}, "no like or dislike")])
def test_no_profile_gives_no_ranking(rated, reason):
    assert profile_of(rated).ranking() == []
    assert reason in profile_of(rated).explain(2).reason


def test_the_share_that_a_shelf_misses():
    demand = power_law(4, 1, top=12).value
    assert demand.tolist() == [12, 6, 4, 3]
    assert [step.value for step in MissedShare(demand, 2).steps] == [18, 7, 7 / 25]
    assert MissedShare(demand, 9).value == 0

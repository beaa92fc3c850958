import pytest

from recsys_core import (
    Ratings,
    diagnose,
    factorize,
    predict,
    predict_many,
    recommend,
    similarity,
    tfidf,
)
from recsys_core.evaluation import evaluate
from recsys_core.practice import generate, mark
from recsys_lab.files import read_ratings

R = Ratings.from_matrix([[5, 3, None], [4, 2, 5]])
CALLS = {
    Ratings.from_matrix: ([[1]],),
    Ratings.from_triples: ("a", "x", [1]),
    similarity: (R, "U1", "U2"),
    predict: (R, "U1", "M3"),
    predict_many: (R, ["U1"], ["M3"]),
    recommend: (R, "U1"),
    factorize: (R,),
    tfidf: ([[1]],),
    evaluate: (R, "mean"),
    diagnose: (similarity(R, "U1", "U2"), "0.5"),
    generate: ("cosine", 1),
    mark: (generate("cosine", 1), {}),
    read_ratings: ("ratings.csv",),
}


@pytest.mark.parametrize("function", CALLS, ids=lambda function: function.__name__)
def test_an_unknown_option_is_a_value_error(function):
    with pytest.raises(ValueError, match='no option "centered"'):
        function(*CALLS[function], centered=True)


def test_the_refusal_lists_the_real_options():
    with pytest.raises(ValueError, match=r"Options: tf, idf, normalise\."):
        tfidf([[1]], normalize=True)


@pytest.mark.parametrize("function", [predict, predict_many])
@pytest.mark.parametrize("flag", ["centred", "keep_negative", "hide_known"])
def test_a_word_is_not_taken_for_true(function, flag):
    with pytest.raises(ValueError, match=f"{flag} must be"):
        function(*CALLS[function], **{flag: "no"})

"""The mathematics of RecSys Lab. Every result carries its own working."""

from .bulk import predict_many
from .diagnosis import diagnose
from .factorization import factorize
from .likeness import similarity
from .prediction import predict
from .ratings import Ratings
from .recommendation import recommend
from .term_weights import tfidf

__all__ = [
    "Ratings",
    "diagnose",
    "factorize",
    "predict",
    "predict_many",
    "recommend",
    "similarity",
    "tfidf",
]

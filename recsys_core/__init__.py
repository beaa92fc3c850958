"""The mathematics of RecSys Lab, a file a topic. Every result carries its own working."""

from .baselines import baseline
from .content import tfidf
from .evaluation import evaluate
from .factorization import factorize
from .practice.diagnosis import diagnose
from .prediction import predict
from .ratings import Ratings
from .recommendation import recommend
from .similarities import similarity
from .sparse.batches import predict_many
from .working.refusal import RefusalError

__all__ = [
    "Ratings",
    "RefusalError",
    "baseline",
    "diagnose",
    "evaluate",
    "factorize",
    "predict",
    "predict_many",
    "recommend",
    "similarity",
    "tfidf",
]

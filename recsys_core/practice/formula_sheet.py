"""Every formula in the app, read off the calculations themselves."""

from typing import NamedTuple

import numpy as np

from ..baselines import baseline
from ..content import IDF_KINDS, TF_KINDS, ItemVectors, Profile, tfidf
from ..factorization import factorize
from ..long_tail import MissedShare, power_law
from ..prediction import predict
from ..ratings import Ratings
from ..recommendation import recommend
from ..similarities import MEASURES, similarity
from ..working.steps import Step, Worked
from .small_test import SmallTest


class Entry(NamedTuple):
    title: str
    steps: list[Step]  # one for each distinct formula


def _entry(title: str, *results: Worked, leave_out: tuple[str, ...] = ()) -> Entry:
    steps = (step for result in results for step in result.steps)
    distinct = {step.formula: step for step in steps if step.quantity.role not in leave_out}
    return Entry(title, list(distinct.values()))


def formula_sheet() -> dict[str, list[Entry]]:
    # Any data will do: only the formulas are kept, not the numbers.
    r = Ratings.from_matrix([[5, 3, None], [4, 2, 5], [4, 1, 3]])
    pair = np.array([1.0, 2.0])
    plain, biased = (
        factorize(r, rate=0.1, reg=0.1, steps=0, biases=b).descent() for b in (False, True)
    )
    profile = Profile(ItemVectors("ab", "ab", np.eye(2)), {0: 5}, (1, 5))
    alike, trial = ("similarity",), SmallTest(pair, pair, 10, 1).results
    judging = (
        *(error.last_step.name for error in trial[:2]),
        "Precision at n",
        "Recall at n",
        "NDCG at n",
    )
    return {
        "Long tail": [
            _entry("Power law", Worked(power_law(2, 1), (0,))),
            _entry("Missed share", MissedShare(pair, 1)),
        ],
        "Similarity": [
            _entry(measure.title, similarity(r, "U1", "U2", measure=measure).weight)
            for measure in MEASURES.values()
        ],
        "Prediction": [
            _entry("User-based", predict(r, "U1", "M3"), leave_out=alike),
            _entry("Item-based", predict(r, "U1", "M3", by="items"), leave_out=alike),
            _entry("Mean-centred", predict(r, "U1", "M3", centred=True), leave_out=alike),
            _entry(
                "Score for a list",
                *(recommend(r, "U1", method=side)[0].working for side in ("users", "items")),
                leave_out=alike,
            ),
        ],
        "Content-based": [
            *(_entry(f"TF: {kind}", tfidf([pair], tf=kind).explain_tf(0, 0)) for kind in TF_KINDS),
            *(_entry(f"IDF: {kind}", tfidf([pair], idf=kind).explain_idf(0)) for kind in IDF_KINDS),
            _entry("TF-IDF", tfidf([pair]).explain(0, 0), leave_out=("tf", "df", "idf")),
            _entry("Profile and match", Worked(profile.weights, (0,)), profile.explain(1)),
        ],
        "Baseline": [
            _entry("Mean and offsets", baseline(r, "U1", "M3")),
            _entry("Damped offsets", baseline(r, "U1", "M3", 1), leave_out=("global", "baseline")),
            _entry(
                "Neighbours on the leftovers",
                predict(r, "U1", "M3", centred="baseline"),
                leave_out=(*alike, "global", "mean", "offset", "baseline"),
            ),
        ],
        "Factorization": [
            _entry("Cost", Worked(plain.cost)),
            _entry(
                "One step",
                *(Worked(plain.update(kind), (0, 0)) for kind in ("x", "theta")),
                leave_out=("prediction", "error"),
            ),
            _entry("With biases", Worked(biased.update("b"), (0,)), leave_out=("error",)),
        ],
        "Judging a method": list(map(_entry, judging, trial)),
    }

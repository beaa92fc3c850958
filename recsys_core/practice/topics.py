"""How each topic makes up a question. Saved links depend on every draw here staying as it is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Any, NamedTuple

import numpy as np

from ..baselines import baseline, of_damping
from ..content import TfIdf
from ..factorization import factorize
from ..long_tail import MissedShare
from ..prediction import TypedAverage, predict
from ..ratings import Ratings, Side
from ..similarities import MEASURES, similarity
from ..sparse.words import count_words
from ..working.expression import Cell
from ..working.numbers import shown
from ..working.steps import Worked
from .small_test import SmallTest


class Figures(NamedTuple):
    """A table that a question gives."""

    title: str
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Sequence[Sequence[float | str | None]]
    cell: Callable[[int, int], Cell] = partial(Cell, "ratings")  # what the working calls each one


@dataclass(frozen=True)
class Question:
    text: str
    convention: str
    tables: list[Figures]
    result: Worked
    inputs: dict[str, Any] = field(default_factory=dict)  # what a calculator needs to repeat it


class Topic(NamedTuple):
    title: str
    draw: Callable[[Random], Question]
    traps: tuple[str, ...]  # slips that must each give a clearly different answer
    edition: int = 1  # mock exams of an earlier edition leave it out, and so stay as they were


def _ratings(
    random: Random, users: int, items: int, blanks: list[tuple[int, int]], top: int = 5
) -> list[Any]:
    return [
        [None if (u, i) in blanks else random.randint(1, top) for i in range(items)]
        for u in range(users)
    ]


def _table(rows: list[Any], top: int = 5) -> tuple[Ratings, Figures]:
    r = Ratings.from_matrix(rows, scale=(1, top))
    return r, Figures(f"Ratings from 1 to {top}; ? is not rated", r.users, r.items, rows)


def _pair(
    measure: str,
    random: Random,
    title: str = "",
    then_weight: bool = False,
    items: int = 0,
    top: int = 5,
) -> Question:
    declared = MEASURES[measure]
    title, on_sets = title or declared.title, declared.picture == "sets"
    if items and on_sets:  # some items are in neither set, so that the union varies too
        blanks = random.sample([*np.ndindex(2, items)], random.randint(2, items))
    else:
        items = items or (7 if on_sets else 5)
        gaps = random.sample(range(items), random.randint(3, 5) if on_sets else 2)
        blanks = [(place % 2, item) for place, item in enumerate(gaps)]
    rows = _ratings(random, 2, items, blanks, top)
    r, table = _table(rows, top)
    found = similarity(r, "U1", "U2", measure=measure)
    text = f"Find the {title}{'' if declared.is_distance else ' similarity'} of U1 and U2."
    if then_weight:
        text = f"Find the {title} d of U1 and U2, then the similarity 1/(1 + d)."
        found = found.weight
    inputs = {"rows": rows, "measure": measure}
    return Question(text, found.conventions.of_similarity(), [table], found, inputs)


def _prediction(side: Side, centred: bool, random: Random) -> Question:
    target = random.randrange(4)
    # The mean-centred form has more steps, so it gets a smaller table.
    others, k = (2, None) if centred else (4, 2)
    blanks = [(0, target)] + ([] if centred else [(random.randint(1, others), target)])
    rows = _ratings(random, others + 1, 4, blanks)
    if side == "items":
        rows = [list(row) for row in zip(*rows, strict=True)]
    r, table = _table(rows)
    user, item = (0, target) if side == "users" else (target, 0)
    result = predict(r, r.users[user], r.items[item], by=side, k=k, centred=centred)
    text = f"Predict the rating of {r.users[user]} for {r.items[item]}, {side[:-1]}-based."
    inputs = {"rows": rows, "cell": [user, item], "k": k, "centred": centred}
    convention = result.conventions.of_prediction()
    convention += " Those without the needed rating are dropped first." * bool(k)
    return Question(text, convention, [table], result, inputs)


def _baseline(random: Random) -> Question:
    (user, other), (item, another) = random.sample(range(3), 2), random.sample(range(4), 2)
    rows = _ratings(random, 3, 4, [(user, item), (other, another)])
    r, table = _table(rows)
    return Question(
        f"Find the baseline prediction for {r.users[user]} on {r.items[item]}.",
        f"The mean of all ratings, μ, plus the user's offset and the item's. {of_damping(0)}",
        [table],
        baseline(r, r.users[user], r.items[item]),
        {"rows": rows, "cell": [user, item]},
    )


def _weighted_average(random: Random) -> Question:
    sims = [tenths / 10 for tenths in random.sample(range(1, 10), 4)]
    sims[random.randrange(4)] *= -1
    ratings = [random.randint(1, 5) for _ in sims]
    cells = [list(pair) for pair in zip(sims, ratings, strict=True)]
    names = [f"Neighbour {place + 1}" for place in range(4)]
    return Question(
        "Predict the rating from these neighbours.",
        "Plain weighted average. Neighbours with a negative similarity are left out.",
        [
            Figures(
                "Four candidates", names, ["Similarity", "Rating"], cells, partial(Cell, "typed")
            )
        ],
        TypedAverage(sims, ratings),
        {"typed": cells},
    )


def _tfidf(random: Random, most: int = 5) -> Question:
    vocabulary = ["goal", "vote", "rain", "bank", "film", "team"]
    texts = [
        " ".join(random.choices(vocabulary, k=random.randint(4, most + 1)))
        for _ in range(random.randint(4, most))
    ]
    words, counts = count_words(texts)
    story = random.randrange(len(texts))
    word = random.choice(texts[story].split())
    names = [f"S{place + 1}" for place in range(len(texts))]
    return Question(
        f"Find the TF-IDF of “{word}” in {names[story]}.",
        "TF is the count divided by the number of words in the story. IDF is ln(N/df).",
        [Figures("Stories", names, ["Words"], [[text] for text in texts])],
        TfIdf(counts, words, tf="relative").explain(story, words.index(word)),
        {"texts": texts, "story": story, "word": word},
    )


def _factors(asked: str, random: Random) -> Question:
    rows = _ratings(random, 2, 2, [(1, 1)])
    r, table = _table(rows)
    x, theta = ([[random.choice([-1, 0.5, 1, 1.5, 2]) for _ in "kk"] for _ in "ii"] for _ in "xθ")
    rate, reg, factor = random.choice([0.1, 0.2]), random.choice([0.2, 0.5, 1]), random.randrange(2)
    descent = factorize(r, 2, rate, reg, steps=0, start=(x, theta)).descent()
    text, convention, result = {
        "error": (
            "Predict the rating of U1 for M1, then find the error.",
            "The prediction is θᵀx, not clipped. The error is the prediction minus the rating.",
            Worked(descent.error, (0,)),
        ),
        "cost": (
            f"Find the cost J, with λ = {shown(reg)}.",
            "J is half the sum of squared errors, plus λ/2 times the sum of squared factors.",
            Worked(descent.cost),
        ),
        "step": (
            f"Take one step for factor {factor + 1} of M1, with α = {rate} and λ = {shown(reg)}.",
            "Full batch. The error is θᵀx minus the rating. The gradient includes λx.",
            Worked(descent.update("x"), (factor, 0)),
        ),
    }[asked]
    columns = ["Factor 1", "Factor 2"]
    tables = [table, Figures("X", r.items, columns, x, partial(Cell, "x"))]
    tables.append(Figures("Θ", r.users, columns, theta, partial(Cell, "theta")))
    inputs = {"rows": rows, "start": [x, theta], "rate": rate, "reg": reg, "factor": factor}
    return Question(text, convention, tables, result, inputs)


def _long_tail(random: Random, noise: int = 6, shelves: int = 3, percent: bool = True) -> Question:
    top, shelf = random.randint(8, 20) * 10, random.randint(2, shelves)
    sales = sorted(
        (round(top / rank) + random.randint(0, noise) for rank in range(1, 9)), reverse=True
    )
    ranks = [str(rank) for rank in range(1, 9)]
    return Question(
        f"A shelf holds the {shelf} best sellers. What share of all demand does it miss?",
        "Give the share as a decimal such as 0.25"
        + ", or as a percentage such as 25%" * percent
        + ".",
        [Figures("Demand by rank", ["Sales"], ranks, [sales], lambda _, i: Cell("demand", i, 0))],
        MissedShare(np.array(sales, float), shelf),
        {"sales": sales, "shelf": shelf},
    )


def _held_out(of_list: bool, random: Random, films: int = 0) -> Question:
    guesses = [halves / 2 for halves in random.sample(range(2, 11), 9 if of_list else 5)]
    if films:
        guesses = [tenths / 10 for tenths in random.sample(range(10, 51), films)]
    true = [random.choice([1, 2, 3, 4, 4, 5, 5]) for _ in guesses]
    n, asked = (random.randint(4, len(true) - 2), random.choice([2, 3])) if of_list else (3, 0)
    cells = [list(pair) for pair in zip(guesses, true, strict=True)]
    names = [f"Film {place + 1}" for place in range(len(cells))]
    return Question(
        f"Find the {['precision', 'recall'][asked - 2]} at {n}." if of_list else "Find the RMSE.",
        f"The list is the {n} films predicted highest. A true rating of 4 or 5 is a like."
        if of_list
        else "The mean is over all of these ratings.",
        [Figures("Held-out ratings", names, ["Predicted", "True"], cells, partial(Cell, "test"))],
        SmallTest(np.array(guesses), np.array(true, float), n, 4).results[asked],
        {"trial": cells, "list_length": n, "asked": ("rmse", "", "precision", "recall")[asked]},
    )


def _measure_topic(measure: str, *traps: str, **wording: Any) -> dict[str, Topic]:
    return {measure: Topic(MEASURES[measure].title, partial(_pair, measure, **wording), traps)}


_ANGLE_TRAPS = ("blanks_as_zero", "lengths_over_all", "no_square_root", "lengths_added")
_DISTANCE_TRAPS = ("blanks_as_zero", "no_square_root", "manhattan")
_AVERAGE_TRAPS = ("plain_average", "divided_by_count")
_NEIGHBOUR_TRAPS = (
    *_AVERAGE_TRAPS,
    "centred",
    "all_neighbours",
    "other_side",
    "k_before_filtering",
)
_BASELINE_TRAPS = (
    *("blanks_as_zero", "mean_of_means", "means_as_offsets", "offsets_reversed"),
    *("offsets_averaged", "offsets_alone", "no_user_offset", "no_item_offset"),
)

TOPICS: dict[str, Topic] = {
    "long_tail": Topic("Long-tail share", _long_tail, ("head_share", "tail_over_head")),
    **_measure_topic("cosine", *_ANGLE_TRAPS, "pearson", title="cosine"),
    **_measure_topic("pearson", *_ANGLE_TRAPS, "other_mean", "cosine"),
    **_measure_topic("jaccard", "overlap_twice", "cosine"),
    **_measure_topic("euclidean", *_DISTANCE_TRAPS),
    **_measure_topic(
        "manhattan", "no_absolute_value", "blanks_as_zero", "euclidean", then_weight=True
    ),
    **_measure_topic("minkowski", *_DISTANCE_TRAPS, "euclidean", "no_absolute_value"),
    "weighted_average": Topic(
        "Weighted average",
        _weighted_average,
        (*_AVERAGE_TRAPS, "negatives_kept", "negatives_without_abs"),
    ),
    "user_based": Topic("User-based", partial(_prediction, "users", False), _NEIGHBOUR_TRAPS),
    "item_based": Topic("Item-based", partial(_prediction, "items", False), _NEIGHBOUR_TRAPS),
    "centred": Topic(
        "Mean-centred prediction",
        partial(_prediction, "users", True),
        (*_AVERAGE_TRAPS, "not_centred", "mean_not_added", "shared_centres", "blanks_as_zero"),
    ),
    "tfidf": Topic(
        "TF-IDF", _tfidf, ("log_base_ten", "no_logarithm", "idf_upside_down", "raw_count")
    ),
    "baseline": Topic("Baseline", _baseline, _BASELINE_TRAPS, edition=2),
    "factor_prediction": Topic(
        "Factorization: prediction", partial(_factors, "error"), ("error_reversed", "factors_added")
    ),
    "factor_cost": Topic(
        "Factorization: cost", partial(_factors, "cost"), ("no_half", "no_penalty", "no_squares")
    ),
    "gradient_step": Topic(
        "One gradient step",
        partial(_factors, "step"),
        ("uphill", "no_rate", "no_penalty", "error_reversed"),
    ),
    "rmse": Topic("RMSE", partial(_held_out, False), ("no_square_root", "mae", "not_averaged"), 2),
    "precision_recall": Topic(
        "Precision and recall", partial(_held_out, True), ("other_divisor",), 2
    ),
}

# Homework needs thirty variants with different answers, and these topics' own draws have fewer.
WIDER: dict[str, Callable[[Random], Question]] = {
    "long_tail": partial(_long_tail, noise=60, shelves=6, percent=False),
    "cosine": partial(_pair, "cosine", title="cosine", items=6),
    "pearson": partial(_pair, "pearson", items=6),
    "jaccard": partial(_pair, "jaccard", items=14),
    "euclidean": partial(_pair, "euclidean", items=6),
    "manhattan": partial(_pair, "manhattan", items=9, top=10),
    "minkowski": partial(_pair, "minkowski", items=8),
    "tfidf": partial(_tfidf, most=7),
    "precision_recall": partial(_held_out, True, films=14),
}

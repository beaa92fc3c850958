"""A slow, plain account of the conventions that shares no code with the core."""

import math
import re
from functools import partial
from statistics import fmean
from types import SimpleNamespace

import numpy as np
from hypothesis import strategies as st
from scipy.spatial import distance
from sklearn.linear_model import ridge_regression
from sklearn.metrics import mean_absolute_error, root_mean_squared_error
from sklearn.metrics.pairwise import cosine_similarity

DISTANCES = ("euclidean", "manhattan", "minkowski")
MEASURES = ("cosine", "pearson", "adjusted_cosine", "jaccard", *DISTANCES)
COSINE = {"measure": "cosine", "missing": "skip", "mean": "shared", "p": 3}


@st.composite
def matrices(draw, most=6):
    users, items = draw(st.integers(2, most)), draw(st.integers(2, most))
    cell = st.sampled_from([None, None, 0, 1, 2, 2.5, 3, 4, 5])
    row = st.lists(cell, min_size=items, max_size=items)
    return draw(st.lists(row, min_size=users, max_size=users))


similarity_options = st.fixed_dictionaries(
    {
        "measure": st.sampled_from(MEASURES),
        "missing": st.sampled_from(["skip", "zero"]),
        "mean": st.sampled_from(["shared", "all"]),
        "p": st.sampled_from([1, 1.5, 3, 10]),
    }
)
neighbour_options = st.fixed_dictionaries(
    {
        "k": st.sampled_from([None, 1, 2, 3]),
        "centred": st.booleans(),
        "keep_negative": st.booleans(),
        "min_shared": st.integers(0, 2),
        "hide_known": st.booleans(),
    }
)


def rated(values):
    return [value for value in values if value is not None]


def shared(x, y):
    return [i for i in range(len(x)) if x[i] is not None and y[i] is not None]


def similarity(rows, a, b, measure, missing, mean, p):
    x, y = rows[a], rows[b]
    both = shared(x, y)
    either = [i for i in range(len(x)) if x[i] is not None or y[i] is not None]
    if measure == "jaccard":
        return len(both) / len(either) if either else math.nan
    places = both if missing == "skip" else either
    if not places:
        return math.nan

    def centre(row, i):
        if measure == "adjusted_cosine":
            return fmean(rated([other[i] for other in rows]))
        if measure != "pearson":
            return 0
        return fmean(
            [row[j] for j in both] if (mean, missing) == ("shared", "skip") else rated(row)
        )

    x, y = ([0 if row[i] is None else row[i] - centre(row, i) for i in places] for row in (x, y))
    if measure in DISTANCES:
        return distance.minkowski(x, y, {"euclidean": 2, "manhattan": 1}.get(measure, p))
    if min(np.linalg.norm(x), np.linalg.norm(y)) < 1e-9:
        return math.nan
    return 1 - distance.cosine(x, y)


def neighbours(rows, row, column, options, keep_negative=False, min_shared=2):
    """(weight, ratings) of each usable neighbour, the most similar first."""
    near = []
    for other, line in enumerate(rows):
        if other != row and line[column] is not None and len(shared(rows[row], line)) >= min_shared:
            weight = similarity(rows, row, other, **options)
            weight = 1 / (1 + weight) if options["measure"] in DISTANCES else weight
            if weight > 1e-10 or (keep_negative and weight < -1e-10):
                near.append((weight, line))
    return sorted(near, key=lambda pair: -round(pair[0], 10))


def average(own, near, column, centred):
    if not near or (centred and not rated(own)):
        return math.nan
    top = sum(w * (line[column] - centred * fmean(rated(line))) for w, line in near)
    return (fmean(rated(own)) if centred else 0) + top / sum(abs(w) for w, _ in near)


def baseline(rows, row, column, damping=0):
    everything = [value for line in rows for value in rated(line)]
    mean = fmean(everything or [math.nan])

    def damped_mean(values):
        count = len(values) + damping
        return (sum(values) + damping * mean) / count if count else math.nan

    down = [line[column] for line in rows]
    return damped_mean(rated(rows[row])) + damped_mean(rated(down)) - mean


def predict(rows, row, column, options, k, centred, keep_negative, min_shared, hide_known):
    rows = [list(line) for line in rows]
    if hide_known:
        rows[row][column] = None
    near = neighbours(rows, row, column, options, keep_negative, min_shared)
    return average(rows[row], near[:k], column, centred)


def lines(table):
    """An array with NaN for blanks, as lists with None."""
    return [[None if math.isnan(value) else value for value in row] for row in table.tolist()]


def survey(users=70, items=30, seed=0):
    """Seeded ratings with two tastes, hits and niche items, busy users and idle ones."""
    random = np.random.RandomState(seed)
    taste = random.normal(size=(users, 2)) @ random.normal(size=(2, items))
    chance = np.outer(np.linspace(0.03, 1.3, users), np.linspace(1, 0.02, items))
    table = np.where(
        random.random((users, items)) < chance, (3.3 + taste).round().clip(1, 5), np.nan
    )
    return table[random.permutation(users)][:, random.permutation(items)]


def top(scores, n):
    scored = [place for place, score in enumerate(scores) if not math.isnan(score)]
    return sorted(scored, key=lambda place: -round(scores[place], 10))[:n]


def unrated(table, user, scores):
    return np.where(np.isnan(table[user]), scores, np.nan)


def with_popularity(table, user, votes):
    """The documented blend, for tables of 50 ratings or more."""
    known = 1.0 * ~np.isnan(table)
    overlap, counts = (known @ known.T)[~np.eye(len(table), dtype=bool)].mean(), known.sum(axis=0)
    best = np.nan_to_num(unrated(table, user, votes)).max()
    if overlap >= 5 or best <= 0:
        return votes
    added = (1 / overlap - 1 / 5) * best * counts / counts.max()
    return np.where(counts > 0, np.nan_to_num(votes) + added, np.nan)


def user_votes(table, user, k=30, middle=3):
    liking = np.nan_to_num(table - middle)
    alike = cosine_similarity(liking[[user]], liking)[0]
    alike[user] = 0
    near = top(np.where(alike > 1e-10, alike, np.nan), k)
    votes = np.where(np.isnan(table[near]).all(axis=0), np.nan, alike[near] @ liking[near])
    return with_popularity(table, user, votes)


def item_votes(table, user, middle=3):
    liking = np.nan_to_num(table - middle)
    scores = cosine_similarity(liking.T) @ liking[user]
    votes = np.where(liking.any(axis=0) & (liking[user].max() > 0), scores, np.nan)
    return with_popularity(table, user, votes)


def descend(table, factors, reg, steps, biases=False, rate=None, seed=0, bias_reg=None):
    """Each step's parameters, predictions, fit and penalty, by dense gradient descent."""
    known, random = ~np.isnan(table), np.random.RandomState(seed)
    of_item, of_user = known.sum(axis=0), known.sum(axis=1)
    size = 0.3 if known.sum() < 1000 else 0.1
    unit, bias_reg = np.nanstd(table) ** 0.5 if biases and not rate else 1, bias_reg or reg
    x, theta = (
        unit * (random.normal(0, size, (factors, len(n))).round(2) * (n > 0)).T
        for n in (of_item, of_user)
    )
    b, c, mu = np.zeros(len(x)), np.zeros(len(theta)), np.nanmean(table) * biases
    spread = np.sqrt(np.nanmean((table - mu) ** 2))

    def moved(value, slope, counts, top, spread=1, reg=reg):
        alpha = rate or top / (np.maximum(counts, 1) * spread + reg)
        return value - (alpha * (slope + reg * value).T).T

    for _ in range(steps + 1):
        guess = mu + b + c[:, None] + theta @ x.T
        e = np.nan_to_num(guess - table)
        penalty = (reg * (np.sum(x**2) + np.sum(theta**2)) + bias_reg * (b @ b + c @ c)) / 2
        fit = (e**2).sum() / 2
        yield SimpleNamespace(x=x, theta=theta, b=b, c=c, guess=guess, fit=fit, penalty=penalty)
        x, theta = (
            moved(x, e.T @ theta, of_item, 1 if biases else 0.4, spread),
            moved(theta, e @ x, of_user, 1 if biases else 0.4, spread),
        )
        if biases:
            b = moved(b, e.sum(axis=0), of_item, 0.8, reg=bias_reg)
            c = moved(c, e.sum(axis=1), of_user, 0.8, reg=bias_reg)


def noise(table):
    """The documented λ: 0.45 σ (√n_u + √n_i), where n is the length of a typical rating's row."""
    lengths = [(~np.isnan(table)).sum(axis=axis) for axis in (0, 1)]
    return 0.45 * np.nanstd(table) * sum(np.average(n, weights=n) ** 0.5 for n in lengths)


def alternate(table, factors):
    """Six sweeps of ALS with biases, each row solved by scikit-learn."""
    start, mu = next(descend(table, factors, 0, 0, True)), np.nanmean(table)
    reg = noise(table) + 0.7 * np.nanstd(table)
    held, bias = start.x, start.b
    stretch = np.append(np.ones(factors), (reg / 4) ** 0.5)  # so that the bias has a λ of 4
    for rows in [table, table.T] * 6:
        features = np.column_stack([held, np.ones(len(held))]) * stretch
        best = np.zeros((len(rows), factors + 1))
        for row, y in enumerate(rows - mu - bias):
            if (known := ~np.isnan(y)).any():
                best[row] = (
                    ridge_regression(features[known], y[known], reg, check_input=False) * stretch
                )
        theta, c, held, bias = held, bias, best[:, :-1], best[:, -1]
    return SimpleNamespace(x=held, b=bias, guess=mu + bias + c[:, None] + theta @ held.T)


def held_out(table, seed, share=0.2):
    """The training table, and the (user, item) of each rating that was set aside."""
    cells = np.argwhere(~np.isnan(table))
    test = cells[np.random.RandomState(seed).permutation(len(cells))[: round(share * len(cells))]]
    train = table.copy()
    train[tuple(test.T)] = np.nan
    return train, test


def _trained(train, test, method, centre_and_biases):
    """Predictions for each k, whether each could be made, and a function to score the items."""
    known, cells = ~np.isnan(train), tuple(test.T)
    if method in ("users", "items"):
        rows, asked = (lines(train), test) if method == "users" else (lines(train.T), test[:, ::-1])
        near = [(rows[a], neighbours(rows, a, b, COSINE), b) for a, b in asked]
        by_k = {
            k: np.array([average(own, found[:k], b, centre_and_biases) for own, found, b in near])
            for k in (1, 2, 5, 10, 20, 40, 80)
        }
        return (
            by_k,
            ~np.isnan(by_k[40]),
            partial(user_votes if method == "users" else item_votes, train),
        )
    if method == "mean":
        return {40: np.full(len(test), np.nanmean(train))}, [True], lambda _: np.zeros(len(train.T))
    if method == "popular":
        means = np.array([fmean(rated(column) or [np.nan]) for column in lines(train.T)])
        return {40: means[cells[1]]}, known.any(axis=0)[cells[1]], lambda _: known.sum(axis=0)
    if biases := method == "biases" or centre_and_biases:
        end = alternate(train, 0 if method == "biases" else 8)
    else:
        *_, end = descend(train, 2, noise(train) / 3, 60)
    seen = np.outer(known.any(axis=1), known.any(axis=0))
    learnt = np.where(seen, end.guess, np.nan)
    return {40: (end.guess if biases else learnt)[cells]}, seen[cells], learnt.__getitem__


def report(table, method, centre_and_biases=True, seed=0):
    """What Compare says of one method, on under 1,000 ratings from 1 to 5."""
    train, test = held_out(table, seed)
    true, known = table[tuple(test.T)], ~np.isnan(train)
    by_k, answered, scores = _trained(train, test, method, centre_and_biases)
    by_k = {k: np.where(np.isnan(v), np.nanmean(train), v.clip(1, 5)) for k, v in by_k.items()}
    edges = [max(e for e in (0, 1, 5, 10, 20, 40) if e <= known[u].sum()) for u, _ in test]

    liked = {u: {i for v, i in test if v == u and table[u, i] >= 4} for u in range(len(table))}
    n = min(10, max(1, round((~known).sum(axis=1).mean() / 4)))
    lists = {u: top(unrated(train, u, scores(u)), n) for u in liked if liked[u]}
    lists = {u: own or top(unrated(train, u, known.sum(axis=0)), n) for u, own in lists.items()}
    hits = {u: len(liked[u].intersection(items)) for u, items in lists.items()}
    suggested = [item for items in lists.values() for item in items]
    counts, head = known.sum(axis=0), []
    for item in top(counts, None):
        if counts[head].sum() < counts.sum() / 2:
            head.append(item)
    return {
        "rmse": root_mean_squared_error(true, by_k[40]),
        "mae": mean_absolute_error(true, by_k[40]),
        "answered": fmean(answered),
        "tested": len(test),
        "precision": fmean(hits[u] / n for u in lists),
        "recall": fmean(hits[u] / len(liked[u]) for u in lists),
        "listed": len(lists),
        "skipped": len(table) - len(lists),
        "distinct": len(set(suggested)),
        "from_tail": fmean(item not in head for item in suggested),
        "by_k": {k: root_mean_squared_error(true, guess) for k, guess in by_k.items()},
        "by_activity": {
            edge: root_mean_squared_error(true, by_k[40], sample_weight=np.equal(edges, edge))
            for edge in sorted(set(edges))
        },
    }


def read_back(latex):
    """What a person with a calculator gets from a printed substitution."""
    text = re.sub(r"\\underbrace\{(.*?)\}_\{\\text\{.*?\}\}", r"(\1)", latex)
    text = re.sub(r"\[(.*) \\ge (.*)\]", r"float(\1 >= \2)", text)
    for printed, python in {
        r"\frac": "over",
        "}{": ")(",
        r"\times": "*",
        r"\lvert": "abs(",
        r"\rvert": ")",
        "^": "**",
        r"\left": "",
        r"\right": "",
        r"\log_{10}": "log10",
        r"\ln": "log",
        "{": "(",
        "}": ")",
        "\\": "",
    }.items():
        text = text.replace(printed, python)
    return eval(text, {"over": lambda top: lambda bottom: top / bottom, **vars(math)})

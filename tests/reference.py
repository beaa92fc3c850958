"""A slow, plain account of the conventions that shares no code with the core."""

import math
import re
from statistics import fmean

import numpy as np
from hypothesis import strategies as st
from scipy.spatial import distance

DISTANCES = ("euclidean", "manhattan", "minkowski")
MEASURES = ("cosine", "pearson", "adjusted_cosine", "jaccard", *DISTANCES)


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


def predict(rows, row, column, options, k, centred, keep_negative, min_shared, hide_known):
    rows = [list(line) for line in rows]
    if hide_known:
        rows[row][column] = None
    near = []
    for other, line in enumerate(rows):
        if other != row and line[column] is not None and len(shared(rows[row], line)) >= min_shared:
            weight = similarity(rows, row, other, **options)
            weight = 1 / (1 + weight) if options["measure"] in DISTANCES else weight
            if weight > 1e-10 or (keep_negative and weight < -1e-10):
                near.append((weight, line))
    near = sorted(near, key=lambda pair: -round(pair[0], 10))[:k]
    if not near or (centred and not rated(rows[row])):
        return math.nan
    top = sum(w * (line[column] - centred * fmean(rated(line))) for w, line in near)
    return (fmean(rated(rows[row])) if centred else 0) + top / sum(abs(w) for w, _ in near)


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

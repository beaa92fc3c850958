"""The right number stands under the right heading, and in the right trace of each figure."""

import json
import math
import re

import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity

from recsys_lab.charts.figure import encode
from recsys_lab.state.table import Table
from recsys_lab.widgets.mathml import cell_key
from tests import reference
from tests.lab.browsing import Tab

LECTURE = [[5, 3, None, 1], [4, None, 5, 2], [1, 1, 3, 5], [2, 3, 4, 5]]
SURVEY = reference.survey(30, 20)
METHODS = {
    "Global mean": "mean",
    "Biases": "biases",
    "Popularity": "popular",
    "User-based": "users",
    "Item-based": "items",
    "Factorization": "factorization",
}


def own(rows):
    names = (tuple(f"{c}{n + 1}" for n in range(len(x))) for c, x in (("U", rows), ("M", rows[0])))
    return Table(*names, tuple(map(tuple, rows)))


def number(text):
    found = re.search(r"-?\d[\d,]*\.?\d*", text.replace("−", "-"))
    return float(found[0].replace(",", "")) / (100 if "%" in text else 1) if found else math.nan


def printed(expected, decimals=4):
    return pytest.approx(expected, abs=0.501 * 10**-decimals, nan_ok=True)


def table(tab, label):
    """The text of each cell, as table[column heading][row heading]."""
    rows = tab.select(f'[aria-label="{label}"] tr')
    head, *body = ([cell.get_text() for cell in row.select("th, td")] for row in rows)
    return {title: {row[0]: row[n] for row in body} for n, title in enumerate(head)}


def numbers(column):
    return [number(text) for text in column.values()]


def traces(tab, name):
    return json.loads(encode(tab.view.figures[name]))["data"]


def points(trace):
    return np.array([trace["x"], trace["y"]], float).T


def headline(tab):
    return number(tab.text(".answer .value"))


@pytest.mark.parametrize(("helped", "seed"), [(True, 0), (False, 3)])
def test_compare(helped, seed):
    tab = Tab(
        "compare", table=own(reference.lines(SURVEY)), centre_and_biases=helped, split_seed=seed
    )
    splits = {
        title: [reference.report(SURVEY, m, helped, seed + more) for more in range(5)]
        for title, m in METHODS.items()
    }
    reports = {title: each[0] for title, each in splits.items()}
    columns = table(tab, "Predictions") | table(tab, "Top-4 lists")
    for heading, field, best in [
        ("RMSE ↓", "rmse", np.argmin),
        ("MAE ↓", "mae", np.argmin),
        ("Can answer", "answered", None),
        ("Precision ↑", "precision", None),
        ("Recall ↑", "recall", None),
        ("Items used", "distinct", None),
        ("From the tail", "from_tail", None),
    ]:
        scores = np.array([[one[field] for one in each] for each in splits.values()])
        for title, each in zip(splits, scores, strict=True):
            mean = round(each.mean()) if field == "distinct" else printed(each.mean(), 3)
            assert number(columns[heading][title]) == mean, (heading, title)
        if best:
            winners = {list(splits)[row] for row in best(scores, axis=0)}
            starred = {title for title, text in columns[heading].items() if "★" in text}
            assert starred == (winners if len(winners) == 1 else set())
        if field == "rmse":
            ends = [trace["x"][1] for trace in traces(tab, "rmse")[::3]]
            assert ends == printed(sorted(scores.mean(axis=1)))
    for phrase in ("tests {tested} held-out", "for {listed} users; {skipped} with no", "Above 3,"):
        assert phrase.format(**reports["Biases"]) in tab.text()

    assert [trace["name"] for trace in traces(tab, "k")][:2] == ["User-based", "Item-based"]
    for figure, field, label in (("k", "by_k", "{}"), ("activity", "by_activity", "{}+")):
        for trace in (trace for trace in traces(tab, figure) if trace["name"] in reports):
            expected = reports[trace["name"]][field]
            assert list(map(str, trace["x"])) == list(map(label.format, expected))
            assert trace["y"] == printed(list(expected.values()))

    # The five invented films miss by 0.5, 2, 0.5, 1 and 3. Two of the top 3 are among 4 liked.
    steps = {
        step.select_one(".name").get_text(): number(step.select_one(".result").get_text())
        for step in tab.select(".step")
    }
    assert steps["Root mean squared error (RMSE)"] == printed(math.sqrt(14.5 / 5))
    assert steps["Mean absolute error (MAE)"] == 1.4
    assert (steps["Precision at 3"], steps["Recall at 3"]) == (0.6667, 0.5)


@pytest.mark.parametrize(
    ("changes", "demand"),
    [
        ({"demand": "typed", "sales": (2, 10, 1, 7)}, [10, 7, 2, 1]),
        ({"demand": "data"}, [4, 4, 3, 3]),
        ({"demand": "law", "exponent": 2, "catalogue": 10}, 1000 / np.arange(1, 11) ** 2),
    ],
)
def test_the_long_tail(changes, demand):
    tab, met = Tab("long-tail", shelf=3, **changes), np.cumsum(demand) / sum(demand)
    assert headline(tab) == printed(1 - met[2], 3)
    assert numbers([*table(tab, "The most popular items").values()][1]) == printed(demand[:6], 1)
    ranked = np.array(list(enumerate(demand, 1)))
    bars, _, other_bars = traces(tab, "demand")[:3]  # each is five corners and a break
    corners = np.array([bars["x"] + other_bars["x"], bars["y"] + other_bars["y"]], float).T
    assert (corners[1::6] + corners[2::6]) / 2 == printed(ranked)
    head, tail = traces(Tab("long-tail", shelf=3, log_axes=True, **changes), "demand")[:2]
    assert (head["name"][:4], tail["name"][:4]) == ("Head", "Tail")
    assert points(head) == printed(ranked[:3])
    assert points(tail) == printed(ranked[3:])
    curve, kept, lost, dot = traces(tab, "share")
    assert curve["y"] == printed(met)
    assert [*kept["y"], *lost["y"]] == printed([0, met[2], met[2], 1])
    assert number(dot["text"][0]) == printed(met[2], 3)


def test_the_drawn_angle():
    tab, degrees = Tab("similarity"), math.degrees(math.acos(22 / math.sqrt(30 * 19)))
    arc, caption, first, a, second, b = traces(tab, "picture")
    assert a["text"] + b["text"] == ["<b>M1</b>", "<b>M2</b>"]
    assert points(first)[1] == printed([math.sqrt(30), 0])
    assert math.hypot(*points(second)[1]) == printed(math.sqrt(19))
    for x, y in (points(second)[1], points(arc)[-1]):
        assert math.degrees(math.atan2(y, x)) == printed(degrees)
    assert caption["text"] == ["<b>22.9°</b>"]
    assert "22.9° apart" in tab.text("figcaption")


def users_picture(measure, pair, **changes):
    tab = Tab("similarity", between="users", pair=pair, pair_measure=measure, **changes)
    return traces(tab, "picture")


def test_the_scatter_of_centred_ratings():
    *_, dots = users_picture("pearson", (0, 2))
    assert dots["text"] == ["M1", "M2", "M4"]
    assert points(dots) == printed(np.array([[5, 1], [3, 1], [1, 5]]) - [3, 7 / 3])


def test_the_two_sets():
    counts = users_picture("jaccard", (0, 2))[-1]["text"]
    assert [re.findall(r"M?\d", text) for text in counts] == [
        ["0"],
        ["3", "M1", "M2", "M4"],
        ["1", "M3"],
    ]


@pytest.mark.parametrize(("measure", "p"), [("manhattan", 1), ("euclidean", 2), ("minkowski", 4)])
def test_the_paths_and_the_ball(measure, p):
    ball, streets, straight, first, second = users_picture(measure, (0, 3), p=4)
    assert (first["text"], second["text"]) == (["U1"], ["U4"])  # who differ most on M1 and M4
    assert [*points(first), *points(second)] == printed(np.array([[5, 1], [2, 5]]))
    assert points(streets).tolist() == [[5, 1], [2, 1], [2, 5]]
    assert points(straight).tolist() == [[5, 1], [2, 5]]
    assert np.linalg.norm(points(ball) - [5, 1], p, axis=1) == printed(1)


@pytest.mark.parametrize("measure", ["pearson", "euclidean"])
def test_every_measure_and_every_pair(measure):
    def expected(a, b, measure):
        return reference.similarity(LECTURE, a, b, **reference.COSINE | {"measure": measure})

    tab = Tab("similarity", between="users", pair=(0, 3), pair_measure=measure)
    for title, text in table(tab, "Every measure")["Value"].items():
        name = title.lower().removesuffix(" distance").replace(" ", "_")
        assert number(text) == printed(expected(0, 3, name)), title
    heat = table(tab, "Heatmap of pairs")
    for a, b in np.ndindex(4, 4):
        assert number(heat[f"U{b + 1}"][f"U{a + 1}"]) == printed(expected(a, b, measure), 2)


def test_the_neighbours_their_pulls_and_the_curve():
    tab = Tab("user-based", k=2)
    u2, u3, u4 = 22 / math.sqrt(26 * 20), 13 / math.sqrt(35 * 27), 24 / math.sqrt(35 * 38)
    two, three = (5 * u2 + 4 * u4) / (u2 + u4), (5 * u2 + 3 * u3 + 4 * u4) / (u2 + u3 + u4)
    assert headline(tab) == printed(two, 2)
    assert "From 2 neighbours. The most similar, U2, gave it 5 and has 59%" in tab.text(".answer")
    listed = table(tab, "Neighbours")
    assert numbers(listed["Similarity"]) == printed([u2, u3, u4])
    assert listed["Rating"] == {"U2": "5", "U3": "3", "U4": "4"}
    assert listed["Counts?"]["U3"] == "Not in the top 2"
    _, bars, mark, _, votes, shares = traces(tab, "pull")
    assert tab.view.figures["pull"]["layout"]["yaxis"]["ticktext"] == ["U2", "U4"]
    assert (points(votes).tolist(), shares["text"]) == ([[5, 0], [4, 1]], ["59%", "41%"])
    corners = points(bars).reshape(2, 6, 2)
    right, left = np.prod(corners[:, 2] - corners[:, 0], axis=1)
    assert [right, -left] == printed([0.8 * (5 - two)] * 2)  # the areas balance
    assert mark["x"] == printed([two, two])
    curve, diamond = traces(tab, "k")
    assert points(curve) == printed(np.array([[1, 5], [2, two], [3, three]]))
    assert points(diamond)[0] == printed([2, two])


def test_the_tally_of_those_left_out():
    rows, options = reference.lines(SURVEY), reference.COSINE | {"measure": "pearson"}
    user, item = next(
        (u, i) for u, i in np.argwhere(np.isnan(SURVEY)).tolist()
        if len(reference.neighbours(rows, u, i, options)) > 8
    )  # fmt: skip
    raters = [v for v, row in enumerate(rows) if row[item] is not None]
    enough = [v for v in raters if len(reference.shared(rows[user], rows[v])) > 1]
    weights = np.array([reference.similarity(rows, user, v, **options) for v in enough])
    tab = Tab("user-based", table=own(rows), cell=(user, item), measure="pearson", k=8)
    rest = re.search(r"The rest: (.*?)\.", tab.text())[1]
    expected = {
        "more neighbours": 2,
        "share too few ratings": len(raters) - len(enough),
        "have an undefined similarity": np.isnan(weights).sum(),
        "have a similarity of 0": (abs(weights) < 1e-10).sum(),
        "have a negative similarity": (weights < -1e-10).sum(),
        "are outside the top k": (weights > 1e-10).sum() - 8,
        "lack the rating that is needed": len(rows) - 1 - len(raters),
    }
    assert set(rest.split("; ")) == {f"{n} {why}" for why, n in expected.items() if n}


def test_both_methods_side_by_side():
    both = table(Tab("item-based", cell=(0, 2)), "The two side by side")
    by_items = reference.predict(
        list(zip(*LECTURE, strict=True)), 2, 0, reference.COSINE, None, False, False, 2, True
    )
    assert both["User-based"]["This cell"] == "4.26"
    assert number(both["Item-based"]["This cell"]) == printed(by_items, 2)


def test_a_new_user_with_two_ratings():
    rows = [*LECTURE, [None, 4, None, 2]]
    tab, columns = Tab("cold-start", with_u5=own(rows)), list(zip(*rows, strict=True))
    alike = table(tab, "Similarities of the new user")
    assert numbers(alike["Shared"]) == [2, 1, 2, 2]
    for title in ("Cosine", "Pearson"):
        options = reference.COSINE | {"measure": title.lower()}
        assert numbers(alike[title]) == printed(
            [reference.similarity(rows, 4, other, **options) for other in range(4)]
        )
    guesses = [
        reference.predict(columns, i, 4, reference.COSINE, None, 0, 0, 1, True) for i in (0, 2)
    ]
    predicted = traces(tab, "guesses")[1]
    assert (predicted["x"], predicted["y"]) == ([0, 2], printed(guesses))


STORIES = [
    {"text": "goal goal cup", "category": "Sport", "rating": 5},
    {"text": "tax cup", "rating": 2},
    {"text": "tax vote vote vote"},
    {"text": "goal cup", "category": "Sport"},
]
COUNTS = np.array([[2, 1, 0, 0], [0, 1, 1, 0], [0, 0, 1, 3], [1, 1, 0, 0]])  # goal, cup, tax, vote
TF, IDF = COUNTS / [[3], [2], [4], [2]], np.log([4 / 2, 4 / 3, 4 / 2, 4 / 1])
VECTORS = np.column_stack([TF * IDF >= 0.17, [1, 0, 0, 1]]) * 1.0
PROFILE = (2 * VECTORS[0] - VECTORS[1]) / 2
MATCHES = cosine_similarity([PROFILE], VECTORS)[0]


@pytest.mark.parametrize(
    ("stage", "body", "last", "answer"),
    [
        ("counts", COUNTS, {}, 2),
        ("tf", TF, {}, 2 / 3),
        ("idf", COUNTS, {"IDF": IDF}, math.log(2)),
        ("tfidf", TF * IDF, {"IDF": IDF}, 2 / 3 * math.log(2)),
        ("vectors", VECTORS, {}, 1),
        ("profile", VECTORS, {"You": PROFILE}, 1),
        ("match", VECTORS, {"You": PROFILE}, MATCHES[0]),
    ],
)
def test_each_stage_from_words_to_matches(stage, body, last, answer):
    chosen = {"stage": stage, "story": 0, "word": "goal"}
    tab = Tab("content-based", stories=STORIES, tf="relative", threshold=0.17, **chosen)
    assert headline(tab) == printed(answer)
    words = table(tab, "Words by story")
    for heading, values in (dict(zip(["S1", "S2", "S3", "S4"], body, strict=True)) | last).items():
        assert numbers(words[heading]) == printed(values, 2), heading
    cosines = table(tab, "Suggestions for you")["Cosine"]
    assert list(cosines) == ["S4", "S3"]
    assert numbers(cosines) == printed(MATCHES[[3, 2]])
    names = tab.view.figures["matches"]["layout"]["yaxis"]["ticktext"]
    bars = dict(zip(names, traces(tab, "matches")[0]["x"], strict=True))
    wanted = {"S4": MATCHES[3], "S3": MATCHES[2]} if stage == "match" else {"goal": answer}
    assert {name: bars[name] for name in wanted} == printed(wanted)


@pytest.mark.parametrize("biases", [False, True])
def test_what_the_player_is_given(biases):
    run = {"rate": 0.03, "reg": 0.2, "steps": 6, "biases": biases, "seed": 4}
    tab = Tab("factorization", held_out=[(3, 1)], cell=(1, 2), at_step=6, part="cost", **run)
    true = np.array(LECTURE, float)
    known = np.where(np.arange(16).reshape(4, 4) == 13, np.nan, true)
    frames, series = list(reference.descend(known, 2, **run)), json.loads(encode(tab.view.player))
    series = series["series"]

    def assert_plays(key, value_at, decimals=4):
        assert series[key] == printed([value_at(frame) for frame in frames], decimals), key

    assert headline(tab) == printed(frames[6].guess[1, 2], 2)
    curves = [*traces(tab, "cost"), *traces(tab, "errors")]
    key_of = {trace["name"]: trace["meta"]["y"][0] for trace in curves if "name" in trace}
    assert_plays(key_of["Fit"], lambda f: f.fit)
    assert_plays(key_of["Penalty"], lambda f: f.penalty)
    assert_plays(key_of["Cost"], lambda f: f.fit + f.penalty)
    assert_plays(key_of["Trained on"], lambda f: math.sqrt(2 * f.fit / 13))
    assert_plays(key_of["Held out"], lambda f: abs(f.guess[3, 1] - 3))

    # Row 2 and column 1 of X, Θ, the predictions and the errors.
    top, row = tab.select(".edges tr")[1], tab.select(".edges tr")[-3]
    x = top.select("[data-live]")[1]["data-live"]
    theta = row.select_one("[data-live]")["data-live"]
    guess, error = (one["data-live"] for one in row.select(".guess [data-live]")[:2])
    assert_plays(x, lambda f: f.x[1, 0])
    assert_plays(theta, lambda f: f.theta[1, 0])
    assert_plays(guess, lambda f: f.guess[1, 0], 2)
    assert_plays(error, lambda f: f.guess[1, 0] - 4, 2)
    if biases:
        assert_plays(cell_key("b", 2, 0), lambda f: f.b[2])
        assert_plays(cell_key("c", 2, 0), lambda f: f.c[2])

    items = traces(tab.press("Plane"), "plane")[1]
    place = items["hovertext"].index("M3")
    assert_plays(items["meta"]["x"][place], lambda f: f.x[2, 0])
    assert_plays(items["meta"]["y"][place], lambda f: f.x[2, 1])
    assert tab.view.player["more"]["across"] == printed([f.x[2, 0] for f in frames])
    assert tab.view.player["more"]["up"] == printed([f.theta[1, 0] for f in frames])


def test_each_part_of_the_formula_sheet_says_what_its_letters_mean():
    defined = set()
    for block in Tab("recap").select(".sheet > .entry"):
        letters = {one.get_text() for one in block.select("mi") if re.fullmatch(r"\w", one.text)}
        if "symbols" in block["class"]:
            defined = letters
        else:
            assert letters <= defined, block.get_text()
    assert "L" in defined


def test_compare_concludes_only_what_the_splits_show():
    assert (
        Tab("compare")
        .text(".conclusion")
        .startswith(
            "The best RMSE does not give the best list. Factorization predicts best. "
            "Factors of likes makes the best lists."
        )
    )
    random = np.random.default_rng(0)
    noise = np.where(random.random((40, 15)) < 0.6, random.integers(1, 6, (40, 15)), np.nan)
    tab = Tab("compare", table=own(reference.lines(noise)))
    assert "No method clearly makes the best lists." in tab.text(".conclusion")
    assert "★" not in tab.select(".results")[1].get_text()

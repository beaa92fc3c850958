import json
import re
from random import Random

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recsys_core.similarities import MEASURES
from recsys_lab.calculators.plan import plan_for
from recsys_lab.calculators.training import train
from recsys_lab.charts.figure import encode
from recsys_lab.engine.course import course
from recsys_lab.lessons import presets_of, text_of
from recsys_lab.state.examples import EXAMPLES
from recsys_lab.state.table import Table, ratings_of
from tests import reference
from tests.core.test_published import EXAMPLES as PUBLISHED
from tests.lab.browsing import Tab

TRIES = [(page, changes) for page in course() for changes in presets_of(page).values() or [{}]]


@pytest.mark.parametrize(
    ("page", "changes", "expected"),
    [
        ("similarity", {}, "0.9215"),
        ("similarity", {"use_lists": True}, "0.9215"),
        ("user-based", {}, "4.26"),
        ("user-based", {"use_neighbours": True}, "4.26"),
        ("item-based", {}, "2.25"),
        ("item-based", {"see_known": False}, "2.18"),
        ("item-based", {"cell": (0, 0)}, "2.18"),
        ("baseline", {}, "3.86"),
        ("baseline", {"damping": 2}, "3.57"),
        ("cold-start", {}, "= 4"),
        ("long-tail", {"demand": "typed", "sales": (6, 3, 1), "shelf": 1}, "40%"),
    ],
)
def test_the_answer_on_screen(page, changes, expected):
    assert expected in Tab(page, **changes).text(".answer .value")


@pytest.mark.parametrize(
    ("name", "page", "expected"),
    [
        ("alice", "user-based", "4.87"),
        ("aggarwal", "user-based", "6.49"),
        ("aggarwal", "item-based", "3"),
        ("stanford", "item-based", "2.59"),
    ],
)
def test_each_example_brings_its_own_conventions(name, page, expected):
    assert Tab(page).do("use_data", name).text(".answer .value")[2:] == expected


@pytest.mark.parametrize(("page", "changes"), TRIES)
def test_every_preset_draws_valid_figures_that_have_a_sentence(page, changes):
    tab = Tab(page, **changes)
    for figure in tab.view.figures.values():
        text = encode(figure).decode()
        go.Figure(json.loads(re.sub(r"var\(--[\w-]+\)", "red", text)))
    assert len([c for c in tab.select("figcaption") if c.get_text()]) == len(tab.view.figures)


@pytest.mark.parametrize(
    ("page", "changes", "answer"),
    [
        ("similarity", {}, "0.92"),
        ("user-based", {}, "4.26"),
        ("item-based", {}, "2.2"),
        ("long-tail", {}, "54.7"),
        ("long-tail", {}, "45.3"),
        ("content-based", {}, "0.55"),
        ("baseline", {}, "3.8"),
        ("quiz", {"tab": "concepts"}, "✓"),
    ],
)
def test_a_projector_gives_nothing_away_until_the_last_click(page, changes, answer):
    tab = Tab(page, projector=True, **changes)
    assert answer not in tab.text() + encode(tab.view.figures).decode()
    assert not tab.select(".step")
    for _ in range(total := tab.view.reveals):
        tab.do("reveal", 1, total)
    assert answer in tab.text()


@settings(max_examples=40)
@given(reference.matrices(4), st.sampled_from(list(MEASURES)), st.booleans(), st.booleans())
def test_any_small_matrix_can_be_shown_on_every_lesson(rows, measure, zero, flag):
    users, items = (tuple(f"<i>{n}" for n in range(size)) for size in (len(rows), len(rows[0])))
    table = Table(users, items, tuple(map(tuple, rows)), 0, 5)
    changes = {
        "measure": measure,
        "pair_measure": measure,
        "missing": "zero" if zero else "skip",
        "centred": flag,
        "opened": 1,
    }
    for page in (
        "long-tail",
        "similarity",
        "user-based",
        "item-based",
        "baseline",
        "factorization",
        "cold-start",
    ):
        tab = Tab(
            page, table=table, with_u5=table, demand="data", own_answer="0.5", steps=5, **changes
        )
        assert "<i>0" not in tab.html
        assert "nan" not in tab.text()


@pytest.mark.parametrize("page", course())
@pytest.mark.parametrize("data", ["lecture", "movielens"])
def test_pressing_things_at_random_never_breaks_a_page(page, data):
    random, tab = Random(page), Tab(page).do("use_data", data)
    for _ in range(30):
        controls = tab.select("[data-do]")
        control = random.choice(controls)
        value = None
        if control.name == "select":
            value = random.choice(control.select("option"))["value"]
        elif control.get("type") in ("checkbox", "range"):
            value = control.get("max") or not control.has_attr("checked")
        elif control.name in ("input", "textarea"):
            value = random.choice(["", "0", "1", "3", "x"])
        tab.use(control, value)
        assert "no longer fits" not in tab.visitor.notice, control


def run_of(title, **changes):
    settings = Tab("factorization", **presets_of("factorization")[title] | changes).settings
    r = ratings_of(
        settings.factorization.single
        if settings.factorization.one_rating
        else settings.source.table
    )
    training = train(r, plan_for(settings, r))
    return training.run, training.series, training.run.Theta @ training.run.X.T


def test_each_factorization_preset_shows_what_it_claims():
    run, series, _ = run_of("Converges")
    assert np.all(np.diff(run.cost) < 0)
    assert run.cost[-10] - run.cost[-1] < 0.01
    assert series["train"][-1] < 0.3

    assert run_of("α too large")[0].diverged_at

    run, series, _ = run_of("α too small")
    assert np.all(np.diff(run.cost) < 0)
    assert series["train"][-1] > 3

    _, series, _ = run_of("λ = 0")
    assert series["train"][-1] < 0.02
    assert series["held"][-1] > 2 + series["held"].min()
    assert series["held"][-1] > 1 + run_of("λ = 0", reg=0.5)[1]["held"][-1]

    assert run_of("λ too large")[2].max() < 1
    assert np.ptp(run_of("Zero start")[0].cost) == 0
    assert run_of("Constant start")[2] == pytest.approx(np.full((2, 2), 3), abs=0.005)
    assert run_of("Constant start", start="random")[1]["train"][-1] < 0.05

    (first, _, guesses), (second, _, again) = run_of("Seed 1"), run_of("Seed 2")
    assert np.abs(first.X - second.X).max() > 1
    assert guesses == pytest.approx(again, abs=0.1)
    assert "exact" in Tab("factorization", **presets_of("factorization")["One rating"]).text(
        "figcaption"
    )


@pytest.mark.parametrize(("title", "claim"), text_of("factorization")["claims"].items())
def test_a_presets_sentence_goes_when_it_may_no_longer_be_true(title, claim):
    tab = Tab("factorization", **presets_of("factorization")[title])
    assert claim in tab.text()
    assert claim not in tab.do("type_number", "seed", value="99").text()


@pytest.mark.parametrize("stage", ["counts", "tf", "idf", "tfidf", "vectors", "profile", "match"])
@pytest.mark.parametrize("texts", [[""], ["", "Café 東京"], ["same", "same"]])
def test_odd_stories_get_a_sensible_result(stage, texts):
    tab = Tab("content-based", stage=stage, stories=[{"text": text} for text in texts])
    assert "no ratings yet" in tab.text()


def test_the_examples_are_the_four_published_ones():
    assert [list(map(list, e.table.rows)) for e in EXAMPLES.values()] == [
        e["rows"] for e in PUBLISHED
    ]

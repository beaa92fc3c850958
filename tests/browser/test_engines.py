"""The main things that a user does, in Chromium and in WebKit."""

import pytest

from recsys_core.practice import TOPICS
from recsys_lab.engine.course import course
from recsys_lab.state.examples import EXAMPLES
from recsys_lab.state.table import Table
from tests.browser.tab import LAPTOP, PHONE, labelled, until

EXAM = Table(
    ("Alexandra", "Ben", "Chen", "Dimitri", "Esperanza"),
    ("The Shawshank Redemption", "Interstellar", "Up", "Ratatouille", "Amadeus", "Oppenheimer"),
    ((5, 3, 4, 4, 2, None), (3, 1, 2, 3, 3, 3), (4, 3, 4, 3, 5, 5), *[(1, 5, 5, 2, 1, 1)] * 2),
)
TABLES = {
    **{name: ("user-based", {"table": example.table}) for name, example in EXAMPLES.items()},
    "exam matrix": ("user-based", {"table": EXAM}),
    "words": ("content-based", {"stage": "tfidf"}),
    "movielens": ("user-based", {"data": "movielens"}),
    "layers": ("baseline", {"table": EXAM}),
    "typed lists": ("similarity", {"use_lists": True}),
    "typed neighbours": ("user-based", {"use_neighbours": True}),
    "projector": ("user-based", {"table": EXAM, "projector": True}),
    "mock exam": ("quiz", {"tab": "exam", "exam": 1}),
    **{f"problem {topic}": ("quiz", {"topic": topic}) for topic in TOPICS},
}
TOP = "(e) => e.getBoundingClientRect().top"
CUT_OFF = """(table) => Math.max(0, Math.round(table.getBoundingClientRect().right -
  Math.min(innerWidth, table.parentNode.getBoundingClientRect().right)) - 3)"""


@pytest.mark.parametrize("screen", TABLES)
def test_no_table_hides_a_column(tab, screen):
    path, changes = TABLES[screen]
    tab.open(path, **changes)
    for size in (LAPTOP, PHONE):
        tab.resize(size)
        assert set(tab.each(".matrix, .given, .words", CUT_OFF)) == {0}, size


@pytest.mark.parametrize("data", ["table", "movielens"])
def test_every_lesson_is_whole(tab, data):
    for path, page in course().items():
        tab.open(path, data=data)
        assert page.title in tab.run("() => document.title")
        assert tab.each(".failed, .stException") == []


def test_an_edit_moves_answer_and_plot_and_outlives_back_and_reload(tab):
    tab.open("similarity")
    tab.go_on_to("User-based")
    before = until(lambda: tab.drawn("pull"))
    tab.type_in(labelled("U2, M3"), "1")
    tab.shows(".answer", "2.38")
    until(lambda: tab.drawn("pull") != before)
    tab.engine.back()
    tab.shows("h1", "Similarity")
    tab.holds("U2, M3", "1")
    tab.reload()
    tab.holds("U2, M3", "1")


def test_tab_moves_between_cells_and_leaves_from_the_last(tab):
    tab.open("user-based")
    tab.click(labelled("U1, M1"))
    tab.keys("Tab", "4", "Tab", "1", "Tab", "3", "Tab", "3", "Enter")
    tab.settle()
    for cell, value in {"U1, M2": "4", "U1, M3": "1", "U1, M4": "3", "U2, M1": "3"}.items():
        tab.holds(cell, value)
    tab.keys("ArrowDown", "Tab", "Tab", "Tab", "Tab")
    assert tab.focused() == "+ User"


def test_pointing_lights_cells(tab):
    tab.open("similarity")
    tab.hover(".step .own", "3")
    until(tab.lit_cells, {"ra0.1"})


def test_the_clicker_reveals_and_then_scrolls_on(tab):
    tab.open("user-based", projector=True)
    for count in range(1, 7):
        tab.keys("PageDown")
        until(lambda: len(tab.each(".step")), count)
    tab.shows(".answer", "4.26")
    before = tab.each(".lab", TOP)
    tab.keys(*["PageDown"] * 3)
    until(lambda: tab.each(".lab", TOP) < before)


def test_the_player_plays_to_the_end(tab):
    tab.open("factorization")
    before = until(lambda: tab.drawn("plane"))
    tab.click("[data-play=toggle]")
    tab.shows(".answer h2", "at step 80")
    assert tab.drawn("plane") != before


def test_a_quiz_answer_is_kept_in_progress(tab):
    tab.open("quiz", topic="euclidean", final_only=True)
    tab.type_in(".ask input", "99")
    tab.shows(".ask.wrong", "✗")
    tab.reload()
    tab.press("Progress")
    tab.shows(".queue", "Euclidean distance, problem 1")

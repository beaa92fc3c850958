"""A link that is handed out brings back its screen, and carries nothing else."""

import pytest

from recsys_lab.engine.course import course
from recsys_lab.state import links
from recsys_lab.state.examples import LECTURE
from recsys_lab.state.settings import DEFAULT, STORIES
from recsys_lab.state.table import Table
from tests.lab.browsing import Tab

HOMEWORK = LECTURE.rated(1, 2, 1)
# Something of one's own on every page.
BUSY = {
    "table": HOMEWORK,
    "measure": "pearson",
    "pair": (1, 3),
    "cell": (1, 1),
    "shelf": 77,
    "stories": STORIES[:4],
    "damping": 2,
    "factors": 3,
    "at_step": 9,
    "film": 30,
    "stars": [("Toy Story (1995)", 5)],
    "films_page": 1,
    "blank_item": 2,
    "list_length": 2,
    "scene": "arrows",
    "topic": "jaccard",
    "answers": [("In both sets", "2")],
    "sheet_title": "Final exam",
}
NOT_USED = "Your matrix is too small to test on, so this is MovieLens."
SHOW_THE_MATRIX = {"similarity", "user-based", "item-based", "baseline", "factorization"}


def shared(tab):
    return links.decode(tab.shared_link().partition("?s=")[2]).settings


@pytest.mark.parametrize(
    ("page", "more"),
    [
        *((page, {}) for page in course()),
        ("long-tail", {"demand": "data"}),
        ("content-based", {"use_genres": True}),
        ("cold-start", {"newcomer": True}),
        ("user-based", {"data": "movielens"}),
    ],
)
def test_a_shared_link_has_its_screen_and_no_other_work(page, more):
    tab = Tab(page, **BUSY | more)
    state = shared(tab)
    theirs = Tab(page, **state.unlike(DEFAULT))
    assert theirs.text() == tab.text().replace(NOT_USED, "")
    on_screen = (page in SHOW_THE_MATRIX and "data" not in more) or "demand" in more
    assert (state.source.table == HOMEWORK) == on_screen
    assert bool(state.quiz.answers) == (page == "quiz")
    assert not state.worksheets.sheet_title


@pytest.mark.parametrize(
    ("page", "more", "on_screen"),
    [
        ("content-based", {}, False),
        ("cold-start", {}, False),
        ("cold-start", {"newcomer": True}, True),
    ],
)
def test_a_whole_survey_is_shared_only_where_it_shows(page, more, on_screen):
    users, items = (tuple(f"{stem}{n}" for n in range(15)) for stem in "UM")
    survey = Table(users, items, tuple(tuple(1 + u * i % 5 for i in range(15)) for u in range(15)))
    assert (shared(Tab(page, table=survey, **more)).source.table == survey) == on_screen

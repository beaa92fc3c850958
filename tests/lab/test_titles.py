"""MovieLens titles read as people say them, and its own spelling still finds them."""

import re

import pytest

from recsys_core import Ratings, predict
from recsys_lab.learn.moment import try_out
from recsys_lab.learn.path import read_path
from recsys_lab.movielens import movielens
from recsys_lab.state import links
from recsys_lab.state.settings import DEFAULT
from tests.lab.browsing import Tab

FILED, SAID = "Silence of the Lambs, The (1991)", "The Silence of the Lambs (1991)"


@pytest.mark.parametrize(
    ("filed", "said"),
    [
        (FILED, SAID),
        ("Beautiful Mind, A (2001)", "A Beautiful Mind (2001)"),
        ("Boot, Das (Boat, The) (1981)", "Das Boot (The Boat) (1981)"),
        ("Atalante, L' (1934)", "L'Atalante (1934)"),
        (
            "Macbeth (a.k.a. Tragedy of Macbeth, The) (1971)",
            "Macbeth (a.k.a. The Tragedy of Macbeth) (1971)",
        ),
        ("I, Robot (2004)", "I, Robot (2004)"),
        ("Monsters, Inc. (2001)", "Monsters, Inc. (2001)"),
    ],
)
def test_either_spelling_finds_the_film(filed, said):
    r = movielens()
    assert r.items[r.by_item.number(filed)] == said


def test_no_article_is_left_behind_and_no_two_films_share_a_name():
    titles = movielens().items
    assert len(set(titles)) == 9066
    assert not [title for title in titles if re.search(r", (The|An?)( \(|\)|:)", title)]


def test_python_takes_the_catalogues_spelling():
    assert predict(movielens(), "U1", FILED).value == predict(movielens(), "U1", SAID).value


def test_ones_own_labels_stay_as_typed():
    r = Ratings.from_matrix([[1, 5]], ["Ana"], ["The Fly", "Fly, The"])
    assert (r.get("Ana", "The Fly"), r.get("Ana", "Fly, The")) == (1, 5)


@pytest.mark.parametrize("page", ["", "cold-start", "film-map"])
def test_an_older_links_stars_show_and_can_be_taken_back(page):
    tab = Tab(page, stars=[(FILED, 4)], newcomer=True)
    star = tab.select(f"[aria-label='Rate {SAID}'] [aria-pressed=true]")[0]
    assert star["aria-label"] == "4 of 5"
    assert ", The" not in tab.text()
    assert tab.use(star).settings.cold_start.stars == ()


def test_an_older_path_still_opens():
    screen = DEFAULT.changed(data="movielens", cell=(0, movielens().items.index(SAID)))
    try_out(
        read_path(f"""version = 1
        [[scene]]
        title = "Lambs"
        lesson = "baseline"
        link = "{links.encode(screen)}"
        text = "{{Mean of {FILED}}} and {{U2 on {FILED}}}"
        steps = [{{ step = "Offset of {FILED}" }}]""")
    )

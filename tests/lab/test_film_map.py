"""The film map, as a visitor uses it."""

import re
from itertools import combinations

import numpy as np
import pytest

from recsys_lab.charts.film_map import GENRES
from recsys_lab.charts.training import short_title
from recsys_lab.movielens import movielens
from recsys_lab.paths import ASSETS
from tests.lab.browsing import Tab
from tests.lab.test_factorization_page import survey

TOYS = "Toy Story (1995)"
# Machado, Oliveira and Fernandes (2009): how linear RGB looks without red cones, or without green.
EYES = [
    np.eye(3),
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
]


def traces(tab):
    return tab.view.figures["map"]["data"]


def span(tab):
    return tab.view.figures["map"]["layout"]["xaxis"]["range"]


def you(tab):
    return [(*one["x"], *one["y"]) for one in traces(tab) if one.get("text") == ["<b>You</b>"]]


def number(text):
    return float(text.lstrip("≈= ").replace("−", "-"))


def test_each_dot_is_in_a_genre_that_its_film_has():
    genres, dots = movielens().genres, [one for one in traces(Tab("film-map")) if "name" in one]
    assert sum(len(one["x"]) for one in dots) == 400
    assert all(one["name"] in genres[item] for one in dots[:-1] for item in one["customdata"])
    war, others = (one["customdata"] for one in traces(Tab("film-map", genre="War"))[:2])
    assert {"War" in genres[item] for item in war} == {True}
    assert {"War" in genres[item] for item in others} == {False}


def test_a_search_finds_a_film_whose_cosine_follows_from_the_factors_on_screen():
    tab = Tab("film-map").do("search", "Film", value="toy story").press(TOYS)
    assert "Toy Story 2" in tab.text(".near")
    rows = tab.select("[aria-label='Their factors'] tbody tr")
    a, b = (np.array([number(cell.text) for cell in row.select("td")]) for row in rows)
    assert number(tab.text(".result").split()[0]) == pytest.approx(a @ b, abs=1e-4)
    assert number(tab.text(".value")) == round(a @ b / np.sqrt((a @ a) * (b @ b)), 2)


def test_a_little_known_film_joins_the_map_with_a_warning():
    film = int(np.flatnonzero(movielens().by_item.counts == 3)[0])
    tab = Tab("film-map", film=film)
    assert "only 3 ratings" in tab.text(".chosen-film")
    assert any(film in one.get("customdata", ()) for one in traces(tab))


def test_you_move_as_you_rate_and_cold_start_has_the_same_stars():
    tab = Tab("film-map")
    assert you(tab) == []
    first = you(tab.do("rate_item", TOYS, 5))
    assert you(tab.do("rate_item", "Pulp Fiction (1994)", 1)) not in ([], first)
    assert "Films that suit you" in tab.text(".near")
    assert you(tab.press("Undo")) == first
    tab.back_to("cold-start").do("apply", {"newcomer": True})
    assert tab.select(f"[aria-label='Rate {TOYS}'] [aria-pressed=true]")


def test_zooming_halves_the_view_and_comes_back():
    whole = span(tab := Tab("film-map"))
    assert np.ptp(span(tab.press("Zoom in"))) == pytest.approx(np.ptp(whole) / 2, abs=1e-4)
    assert span(tab.press("Zoom out")) == whole
    assert span(Tab("film-map", window=(1, 1, 0, 0), film=10**7)) == whole


def test_a_projector_hides_the_cosines():
    answer = Tab("film-map").text(".value").removeprefix("≈ ")
    assert answer not in Tab("film-map", projector=True).text(".working")


def test_a_survey_without_genres_has_a_map_too():
    tab = Tab("film-map", **survey()).do("rate_item", "F3", 5)
    assert len(traces(tab)[0]["x"]) == 18
    assert you(tab)


@pytest.mark.parametrize("theme", [0, 1])
@pytest.mark.parametrize("eyes", EYES)
def test_colour_blind_eyes_can_tell_the_genres_apart(theme, eyes):
    found = re.findall(r"--genre\d: #(\w+)", (ASSETS / "web" / "factors.css").read_text())
    colours = np.array([[*bytes.fromhex(one)] for one in found[5 * theme :][:5]]) / 255
    seen = (colours**2.2 @ np.transpose(eyes)).clip(0, 1) ** (1 / 2.2)
    assert min(np.linalg.norm(a - b) for a, b in combinations(seen, 2)) > 0.3
    assert len({*GENRES.values()}) == len(colours)


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("Matrix, The (1999)", "The Matrix"),
        ("Star Wars: Episode IV - A New Hope (1977)", "A New Hope"),
        ("Lord of the Rings: The Two Towers, The (2002)", "The Two Towers"),
        ("Terminator 2: Judgment Day (1991)", "Terminator 2"),
        ("(500) Days of Summer (2009)", "(500) Days of Summer"),
    ],
)
def test_titles_are_shortened_as_people_say_them(name, short):
    assert short_title(name, 24) == short

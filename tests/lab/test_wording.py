"""What a page says is true of what it shows."""

import pytest

from recsys_lab.state.examples import LECTURE
from recsys_lab.state.table import Table
from tests.lab.browsing import Tab


@pytest.mark.parametrize("page", ["user-based", "item-based"])
@pytest.mark.parametrize("changes", [{"centred": True}, {"k": 1}, {"missing": "zero"}])
def test_a_handout_note_appears_only_where_its_numbers_hold(page, changes):
    assert Tab(page).select(".handout")
    assert not Tab(page, **changes).select(".handout")


def test_only_the_handouts_problem_lets_the_similarities_see_the_answer():
    assert "have seen" in Tab("item-based", table=LECTURE.rated(2, 0, 2)).text(".answer")
    rows = ((1, 2, 3, 4), (2, 2, 4, 5), (5, None, 1, 1), (4, 5, 2, 1))
    typed_over = Tab("item-based", table=Table(LECTURE.users, LECTURE.items, rows)).text(".answer")
    assert "U3 on M2" in typed_over
    assert "true rating" not in typed_over


def test_the_shelf_suits_the_data_and_can_be_typed():
    tab = Tab("long-tail").do("choose", "shelf", value="7")
    (menu,) = tab.select("select")
    tab.use(menu, menu.find("option", string="Typed sales")["value"])
    assert "44.8%" in tab.text(".answer")  # 146 of 326, beyond the first two
    assert "4.6%" in tab.do("type_number", "shelf", value="7").text(".answer")
    assert "44.8%" in Tab("long-tail", demand="typed", shelf=2000).text(".answer")


def test_a_number_of_ones_own_stays_with_its_question():
    tab = Tab("user-based").do("type_text", "own_answer", value="2.908")
    assert tab.select(".diagnosis")
    assert not tab.back_to("item-based").settings.prediction.own_answer
    assert not tab.go(tab.view.link("similarity")).settings.prediction.own_answer
    assert tab.back_to("user-based").select(".diagnosis")
    assert not tab.do("rate", "table", 0, 0, value="1").settings.prediction.own_answer


def test_the_threshold_suits_a_relative_tf():
    tab = Tab("content-based", tf="relative", stage="vectors", word="goal", story=0)
    assert tab.text(".answer .value") == "= 1"
    assert tab.do("choose", "word", value='"the"').text(".answer .value") == "= 0"


def test_the_predictions_heading_names_the_biases():
    assert "Predictions θᵀx" in Tab("factorization").text(".edges")
    assert "Predictions μ + b + c + θᵀx" in Tab("factorization", biases=True).text(".edges")


@pytest.mark.parametrize(
    ("page", "changes", "line"),
    [
        ("user-based", {}, "U2,4,,5,2"),
        ("long-tail", {}, "Forrest Gump (1994),341"),
        ("long-tail", {"demand": "typed"}, "Item 2,60"),
        ("similarity", {"use_lists": True}, "user,A,B"),
        ("user-based", {"use_neighbours": True}, "Neighbour 1,0.965,5"),
        ("content-based", {}, "Late goal wins the cup final,Sport,Leeds,5"),
        ("cold-start", {}, "U5,,4,,"),
        ("quiz", {}, "U1,3,,1,3,1"),
    ],
)
def test_share_downloads_the_data_on_screen(page, changes, line):
    text = Tab(page, **changes).press("Share").download("data")
    assert line in text.lstrip("\ufeff").splitlines()


def test_claims_about_the_methods():
    assert "need no ratings from the new user" in Tab("cold-start").text()
    assert len(Tab("compare").select(".results")[0].select("tbody tr")) == 6
    assert len(Tab("compare").select(".results")[1].select("tbody tr")) == 9

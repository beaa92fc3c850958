"""The Baseline page. The lecture's 14 ratings have a mean of 22/7."""

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from recsys_core import Ratings, baseline
from recsys_lab import plot
from recsys_lab.state.table import Table
from tests import reference
from tests.lab.browsing import Tab
from tests.lab.test_shapes import opened


def layers(tab):
    return [[cell.text for cell in table.select("tbody td")] for table in tab.select(".layer")]


def test_the_layers():
    mean, users, items, usual, left_over, ratings = layers(Tab("baseline"))
    assert mean == ["3.14"]
    assert users == ["−0.14", "+0.52", "−0.64", "+0.36"]  # means of 3, 11/3, 5/2 and 7/2
    assert items == ["−0.14", "−0.81", "+0.86", "+0.11"]  # and of 3, 7/3, 4 and 13/4
    assert usual[:4] == ["2.86", "2.19", "3.86", "3.11"]
    assert left_over[:4] == ["+2.14", "+0.81", "?", "−2.11"]
    assert ratings[:4] == ["5", "3", "?", "1"]


def test_long_titles_turn_the_layers_on_their_side():
    table = Table(("A", "B", "C"), ("A film with a long name", "Up"), ((1, None), (3, 5), (2, 4)))
    _, users, items, usual, *_ = layers(Tab("baseline", table=table, example="own"))
    assert (users, items) == (["−2", "+1", "0"], ["−1", "+1.5"])
    assert usual == ["0", "3", "2", "2.5", "5.5", "4.5"]


def test_a_baseline_is_a_button_that_hides_the_known_rating():
    tab = Tab("baseline")
    tab.use(tab.select(".layer button")[0])
    assert tab.text(".answer .value") == "≈ 1.33"  # 2 + 7/3 − 3
    assert layers(tab)[-1][0] == "?"
    assert tab.do("choose", "see_known", value=True).text(".answer .value") == "≈ 2.86"


def test_a_projector_fills_each_layer_in_with_its_step():
    tab, filled = Tab("baseline", projector=True), []
    for _ in range(total := tab.view.reveals):
        filled.append(sum(set(layer) != {"?"} for layer in layers(tab)))
        assert "Neighbours on the leftovers" not in tab.text()
        tab.do("reveal", 1, total)
    assert filled == [1, 2, 2, 3, 3, 4]
    assert tab.do("choose", "damping", value=2).text(".answer .value") == "≈ 3.57"


def test_the_leftovers_lead_to_their_working():
    assert "from 3.86 to 3.89" in (plain := Tab("baseline").text())
    tab = Tab("baseline", damping=2)
    assert "cancels" in plain
    assert "cancels" not in tab.text()
    # Each neighbour's damped offset comes off their rating, and U1's goes on. M3's cancels.
    sims, offsets = np.array([0.964764, 0.42289, 0.65809]), np.array([11 / 35, -3 / 7, 5 / 21])
    expected = f"{sims @ ([5, 3, 4] - offsets) / sims.sum() - 3 / 35:.2f}"
    assert f"from 3.57 to {expected}" in tab.text()
    assert expected in Tab("").go(tab.select(".further-on a")[0]["href"]).text(".answer .value")


@pytest.mark.parametrize("page", ["user-based", "item-based"])
def test_the_neighbour_pages_offer_it(page):
    tab = Tab(page, damping=2)
    assert "Handout" in tab.text()
    assert "β" not in tab.text()
    assert "β = 2" in tab.do("choose", "centred", value='"baseline"').text(".in-force")
    assert "Offset of U1" in tab.text(".steps")


def test_a_wide_fraction_keeps_its_denominator_together():
    table = Table(("A", "B"), tuple("abcdefghijkl"), ((None, *[2.25] * 11), (4.5,) * 12))
    assert "÷(11+2)" in Tab("baseline", table=table, example="own", damping=2).text(
        ".steps"
    ).replace(" ", "")


def test_why_is_my_answer_different():
    assert "averaged, not added" in Tab("baseline", own_answer="3.50").text(".diagnosis")


def test_an_undefined_baseline_says_why_and_damping_mends_it():
    table = Table(("A", "B"), ("X", "Y"), ((None, None), (5, 3)))
    tab = Tab("baseline", table=table, example="own")
    assert "A has no ratings" in tab.text(".answer")
    assert tab.do("choose", "damping", value=1).text(".answer .value") == "= 4.5"


@pytest.mark.parametrize(("times", "plus"), [(1, 0), (5, -15), (1000, 0), (0, 1)])
def test_an_upload_on_any_scale(times, plus):
    table = reference.survey() * times + plus
    upload = Ratings.from_matrix(table, scale=None)
    tab = opened("baseline", upload, cell=(0, 0), damping=3, see_known=True)
    shown = tab.draw().text(".answer .value").split()[1].replace("−", "-")
    expected = reference.baseline(reference.lines(table), 0, 0, 3)
    assert float(shown) == pytest.approx(expected, abs=0.005)
    assert "The best of Large" in tab.text()
    assert "nan" not in tab.html


def test_show():
    def script():
        from recsys_core import Ratings, baseline
        from recsys_lab import show

        show(baseline(Ratings.from_matrix([[None, 2], [5, 2]]), "U1", "M1"))

    app = AppTest.from_function(script).run(timeout=30)
    drawn = str(app.main.children[0].proto)
    assert all(part in drawn for part in ("Baseline for U1 on M1", "= 4", "to predict"))


def test_plot(lecture):
    start, end = (trace.y[0] for trace in plot(baseline(lecture, "U1", "M3")).data[-2:])
    assert (start, end) == pytest.approx((22 / 7, 27 / 7))
    nothing = baseline(Ratings.from_matrix([[None, 1]]), "U1", "M1")
    assert "M1 has no ratings" in plot(nothing).layout.annotations[0].text

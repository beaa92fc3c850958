"""Colours, handles, folds and spelling, as the server sends them."""

import math
import re

import numpy as np
import pytest

from recsys_lab.state.examples import LECTURE
from recsys_lab.state.table import Table
from tests.lab.browsing import Tab
from tests.lab.test_numbers import own, points, printed, traces

SIGNS = {"×": "*", "−": "-", "÷": "/"}


def sliders(tab):
    return {one["aria-label"]: one for one in tab.select(".handle [role=slider]")}


def shades(tab):
    cells = tab.select(".matrix tbody td")
    return [next((name for name in cell.get("class", []) if name[0] == "r"), "") for cell in cells]


def test_cells_are_shaded_by_their_place_on_the_scale():
    assert shades(Tab("user-based"))[:8] == ["r5", "r3", "", "r1", "r4", "", "r5", "r2"]
    signed = Table(("A", "B"), ("x", "y"), ((-10, 0), (4, 10)), -10, 10)
    assert shades(Tab("similarity", table=signed, example="own")) == ["r1", "r3", "r4", "r5"]
    assert shades(Tab("user-based", use_neighbours=True))[:2] == ["", "r5"]  # 0.965 is no rating
    assert {"r3", "r5"} < set(shades(Tab("user-based", data="movielens")))


def test_two_shared_ratings_are_drawn_in_their_own_plane():
    tab = Tab("similarity", between="users")
    wedge, angle, first, _, second, _ = traces(tab, "picture")
    layout = tab.view.figures["picture"]["layout"]
    assert [layout[side]["title"]["text"] for side in ("xaxis", "yaxis")] == ["M1", "M4"]
    assert [*points(first)[1], *points(second)[1]] == [5, 1, 4, 2]
    turns = [math.atan2(y, x) for x, y in points(wedge)[[1, -1]]]
    assert turns == printed([math.atan2(1, 5), math.atan2(2, 4)])
    assert angle["text"] == ["<b>15.3°</b>"]
    assert sliders(tab)["U2’s rating of M4"]["data-axis"] == "y"


@pytest.mark.parametrize(
    ("page", "changes", "label", "table", "cell"),
    [
        ("similarity", {"between": "users"}, "U2’s rating of M4", "table", (1, 3)),
        ("similarity", {"pair_measure": "pearson"}, "U3’s rating of M2", "table", (2, 1)),
        ("similarity", {"use_lists": True}, "U4’s rating of A", "lists", (3, 0)),
        ("user-based", {"projector": True}, "U3’s rating of M3", "table", (2, 2)),
        ("user-based", {"centred": True, "k": 2}, "U4’s rating of M3", "table", (3, 2)),
        ("user-based", {"use_neighbours": True}, "Neighbour 2’s rating", "neighbours", (1, 1)),
        ("item-based", {}, "U1’s rating of M4", "table", (0, 3)),
        ("cold-start", {}, "U5’s rating of M2", "with_u5", (4, 1)),
    ],
)
def test_a_handle_sits_on_the_rating_that_it_changes(page, changes, label, table, cell):
    tab = Tab(page, **changes)
    before = tab.settings[table]
    assert float(sliders(tab)[label]["value"]) == before.rows[cell[0]][cell[1]]
    assert tab.use(sliders(tab)[label], "3.5").settings[table] == before.rated(*cell, 3.5)


def test_what_cannot_be_edited_has_no_handle():
    assert not sliders(Tab("user-based", data="movielens"))
    assert "U2’s rating of M2" not in sliders(Tab("similarity", missing="zero"))


@pytest.mark.parametrize(
    ("page", "changes", "secret"),
    [
        ("long-tail", {}, "54.7"),
        ("similarity", {"between": "users"}, "15.3"),
        ("content-based", {}, "0.552"),
        ("content-based", {"stage": "tfidf"}, "2.197"),
        ("cold-start", {"with_u5": LECTURE.extended(0, "U").rated(4, 1, 4).rated(4, 3, 1)}, "2.8"),
    ],
)
def test_a_picture_keeps_the_answer_until_it_is_revealed(page, changes, secret):
    assert secret in str(Tab(page, **changes).view.figures)
    hidden = Tab(page, projector=True, **changes)
    assert hidden.view.figures
    assert secret not in str(hidden.view.figures) + hidden.text()


def as_python(node):
    """What a reader would key into a calculator from this MathML."""
    parts = [as_python(child) for child in node.find_all(recursive=False)]
    forms = {
        "mfrac": "(({})/({}))",
        "msup": "(({})**({}))",
        "msqrt": "(" + "{}" * len(parts) + ")**0.5",
    }
    if node.name in forms:
        return forms[node.name].format(*parts)
    return "".join(parts) or SIGNS.get(node.get_text(), node.get_text())


@pytest.mark.parametrize("seed", range(12))
def test_a_value_has_one_spelling_and_every_step_adds_up_as_printed(seed):
    rows = np.random.default_rng(seed).integers(1, 6, (5, 3)).tolist()
    rules = {"centred": seed % 2 == 1, "measure": "pearson" if seed % 3 == 2 else "cosine"}
    tab = Tab("user-based", table=own(rows), cell=(0, 0), opened=1, keep_negative=True, **rules)
    for step in tab.select(".step > .numbers:has(.result)"):
        text = "".join(as_python(piece) for piece in step.select("math[displaystyle]"))
        *_, numbers, result = re.split("[=≈]", text)
        if "min" in numbers or "undefined" in text:
            continue
        numbers = re.sub(r"\|(.*?)\|", r"abs(\1)", numbers).replace("√", "math.sqrt")
        assert eval(numbers) == printed(float(result), len(result.partition(".")[2]))

    results = {one.get_text() for one in tab.select(".result")}
    reused = {
        one.get_text() for one in tab.select(".inside .from, .paced > :not(:has(.opener)) .from")
    }
    assert reused <= results
    assert tab.text(".answer .value").split()[-1] in results | {"undefined"}
    listed = {one.get_text() for one in tab.select("[aria-label=Neighbours] tr:has(b) button")}
    assert listed <= results


def test_the_lectures_problems_keep_their_usual_figures():
    assert Tab("user-based").text(".result") == "0.9648 0.4229 0.6581 8.725 2.046 4.26"
    assert Tab("item-based").text(".result") == "0.9215 0.5567 3.321 1.478 2.25"


def test_a_step_lights_only_the_cells_that_it_puts_in():
    lit = {
        s.select_one(".name").get_text(): s["data-cells"] for s in Tab("user-based").select(".step")
    }
    assert lit["Weighted sum"] == "ra1.2 ra2.2 ra3.2"
    assert lit["Total weight"] == lit["Prediction for U1 on M3"] == ""
    assert (
        lit["Similarity of U1 and U2"] == "ra0.0 ra0.3 ra1.0 ra1.3"
    )  # its own steps are not shown


def test_long_sums_and_handout_notes_start_folded():
    head = Tab("long-tail").select(".step")[0]
    assert "341+324" in head.select_one("details:not([open])").get_text()
    assert "341" not in head.select_one(".numbers").get_text()
    tab = Tab("user-based")
    assert not tab.select(".step details")
    assert "8.726 over 2.046" in tab.text("details.handout:not([open])")

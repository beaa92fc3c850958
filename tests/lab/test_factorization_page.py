"""The edges picture, typed factors, a fixed side and ALS, as the page shows them."""

import json

import numpy as np
import pytest

from recsys_lab.charts.figure import encode
from recsys_lab.lessons import presets_of
from recsys_lab.state import work
from recsys_lab.state.storage import Storage
from recsys_lab.state.table import Table
from recsys_lab.widgets.matrix import shade
from tests.lab.browsing import Tab

PRESETS = presets_of("factorization")
# One user, who gave 5, 3 and 1 to items with the factors (1, 0), (1, 1) and (0, 2).
SMALL = {
    "example": "own",
    "table": Table(("Ana",), ("A", "B", "C"), ((5, 3, 1),)),
    "start": [[[1, 0], [1, 1], [0, 2]], [[0, 0]]],
    "reg": 1,
}


def played(tab):
    return json.loads(encode(tab.view.player))["series"]


def lines(tab, label):
    rows = tab.select(f"[aria-label='{label}'] tbody tr")
    return [" ".join(cell.get_text() for cell in row) for row in rows]


def survey(users=30, items=18):
    rows = np.random.default_rng(0).integers(1, 6, (users, items)).tolist()
    names = (
        tuple(f"{stem}{n}" for n in range(count)) for stem, count in (("P", users), ("F", items))
    )
    return {"example": "own", "table": Table(*names, tuple(map(tuple, rows)))}


def test_each_prediction_is_its_rows_factors_times_its_columns():
    tab = Tab("factorization", at_step=9)
    series, rows = played(tab), tab.select(".edges tr")

    def numbers(row, kind):
        return [series[one["data-live"]][9] for one in row.select(f".{kind} [data-live]")]

    x = np.array([numbers(row, "x") for row in rows[1:3]])
    theta = np.array([numbers(row, "theta") for row in rows[4:]])
    assert np.array([numbers(row, "guess") for row in rows[4:]]) == pytest.approx(
        theta @ x, abs=0.0051
    )


def test_a_prediction_is_coloured_as_that_rating_would_be():
    series = played(Tab("factorization"))
    for guess, level in zip(series["gu0.0"], series["sh0.0"], strict=True):
        assert f"r{level}" == shade(min(max(guess, 1), 5), (1, 5))
    assert {*series["sh0.0"]} == {1, 2, 3, 4, 5}


def test_a_hidden_answer_has_no_number_no_colour_and_no_error():
    tab = Tab("factorization", projector=True, cell=(2, 0), held_out=[(2, 0)], at_step=80)
    [cell] = tab.select(".edges [data-cell='ra2.0']")
    assert not cell.select("[data-live]")
    assert "data-shade" not in cell.attrs
    assert "held" not in str(tab.view.figures["errors"]["data"])
    tab.do("reveal", 1, 12)
    assert tab.select(".edges [data-cell='ra2.0'][data-shade] [data-live]")
    assert "held" in str(tab.view.figures["errors"]["data"])


@pytest.mark.parametrize("chart", ["plane", "errors", "contour"])
def test_no_chart_opens_empty(chart):
    for figure in Tab("factorization", chart=chart).view.figures.values():
        assert any("whole" in trace.get("meta", ()) for trace in figure["data"])


def test_four_presets_show_and_the_rest_fold_away():
    tab = Tab("factorization")
    assert len(tab.select(".tries > .chip")) == 4
    assert len(tab.select(".tries .chip")) == len(PRESETS)


def test_the_matrix_spells_a_number_as_the_working_does():
    tab = Tab("factorization", at_step=30, projector=True, clicks=9)
    spelt, printed = tab.view.player["spelt"], {n.get_text() for n in tab.select(".steps mn")}
    assert spelt["x2.0"] in printed
    on_show = {one["data-live"] for one in tab.select(".edges [data-live]")}
    assert {spelt[key].lstrip("−") for key in on_show & spelt.keys()} <= printed


def test_a_half_step_is_two_equations_in_two_unknowns():
    tab = Tab("factorization", method="als", **SMALL)
    assert lines(tab, "What each rating asks") == [
        "A 1 θ₁ + 0 θ₂ ≈ 5",
        "B 1 θ₁ + 1 θ₂ ≈ 3",
        "C 0 θ₁ + 2 θ₂ ≈ 1",
    ]
    # 1 + 1 + λ, 1 × 1 and 1 + 4 + λ on the left; 5 + 3 and 3 + 2 on the right.
    assert lines(tab, "The equations") == [
        "Equation 1 3 θ₁ + 1 θ₂ = 8",
        "Equation 2 1 θ₁ + 6 θ₂ = 5",
    ]
    assert [one.get_text() for one in tab.select(".result")][-2:] == ["2.53", "0.41"]
    assert [played(tab)[key][1] for key in ("th0.0", "th0.1")] == pytest.approx([43 / 17, 7 / 17])
    assert "of A" in tab.do("choose", "at_step", value=1).do("apply", {"cell": (0, 0)}).text(
        ".part"
    )


@pytest.mark.parametrize("method", ["descent", "als"])
def test_a_held_side_stays_and_the_other_reaches_the_ridge_solution(method):
    tab = Tab("factorization", method=method, fixed="items", part="update", **SMALL)
    series = played(tab)
    assert {*series["x2.1"]} == {2}
    assert [series["th0.0"][-1], series["th0.1"][-1]] == pytest.approx([43 / 17, 7 / 17], abs=1e-4)
    assert "of Ana" in tab.text(".part")


@pytest.mark.parametrize("changes", [{"biases": True}, {"factors": 1}, {"factors": 8, "reg": 0}])
@pytest.mark.parametrize("step", [0, 1])
def test_every_shape_of_half_step_has_an_equation_for_each_unknown(changes, step):
    tab = Tab("factorization", method="als", at_step=step, **changes)
    assert len(lines(tab, "The equations")) == changes.get("factors", 3)


def test_a_class_sees_the_equations_only_once_their_numbers_are_worked_out():
    assert not Tab("factorization", method="als", projector=True, clicks=5).select(".equations")
    assert Tab("factorization", method="als", projector=True, clicks=6).select(".equations")


def test_nothing_can_be_picked_in_a_scene_that_is_about_one_cell():
    buttons = Tab("learn", scene="factor-product").select(".edges button")
    assert {button.has_attr("disabled") for button in buttons} == {True}


def test_the_new_presets_show_what_they_claim():
    costs = played(Tab("factorization", **PRESETS["Least squares"]))["cost"]
    assert costs == sorted(costs, reverse=True)
    series = played(Tab("factorization", **PRESETS["Romance and action"]))
    assert series["th0.0"][-1] > 4 > 1.5 > series["th0.1"][-1]  # Ana loves romance, not action


def test_typed_factors_are_used_and_kept_as_work():
    tab = Tab("factorization").press("Type the start")
    assert not work.pieces(Storage(tab.stored))
    for label, typed in {
        "1 of U1": "2",
        "2 of U1": "-1",
        "1 of M3": "3/2",
        "2 of M3": "0.5",
    }.items():
        tab.use(tab.select(f"[aria-label='Factor {label}']")[0], typed)
    assert tab.text(".answer .value") == "= 2.5"  # 2 × 1.5 − 1 × 0.5
    assert len(work.pieces(Storage(tab.stored))) == 1
    assert "from −1000" in tab.do("type_factor", "x", 0, 0, value="1e6").text(".fault")
    assert tab.press("Converges").reload().text(".answer .value") != "= 2.5"
    assert tab.press("Go back to it").text(".answer .value") == "= 2.5"


def test_typed_factors_outlive_a_change_of_shape():
    tab = Tab("factorization", **SMALL).do("type_number", "factors", value="3")
    assert "another shape" in tab.text(".inputs")
    x, _ = tab.press("Type the start").settings.factorization.start
    assert [row[:2] for row in x] == [(1, 0), (1, 1), (0, 2)]
    assert "another shape" not in tab.text(".inputs")


def test_a_factor_can_be_named():
    tab = Tab("factorization").press("Type the start").do("name_factor", 1, value="<Action>")
    assert tab.press("Done typing").text(".factor-name").count("<Action>") == 2
    assert tab.view.figures["plane"]["layout"]["yaxis"]["title"]["text"] == "&lt;Action&gt;"


def test_a_survey_says_what_is_left_out_and_shows_the_chosen_cell():
    tab = Tab("factorization", cell=(27, 16), at_step=80, biases=False, **survey())
    assert "5 of the 30 users and 5 of the 18 items" in tab.text(".product")
    [chosen] = tab.select(".edges .guess [aria-pressed=true] [data-live]")
    series = played(tab)
    product = sum(series[f"th27.{k}"][-1] * series[f"x16.{k}"][-1] for k in (0, 1))
    assert series[chosen["data-live"]][-1] == pytest.approx(product, abs=0.0051)
    assert "This shows" not in Tab("factorization").text(".product")


@pytest.mark.parametrize(
    "changes", [{"rate": 0.18}, {"rate": 1, "steps": 2}]
)  # 2 is too few to blow up
def test_a_failed_run_gives_no_prediction(changes):
    tab = Tab("factorization", at_step=2, **changes)
    assert tab.text(".answer .value") == "no prediction"
    assert "Predictions" not in tab.text(".edges")


def test_a_survey_gets_biases_and_keeps_them_when_a_setting_is_typed():
    rows = [[(user * item) % 5 + 1 for item in range(8)] for user in range(8)]
    table = {"users": [*"abcdefgh"], "items": [*"stuvwxyz"], "rows": rows}
    assert "μ" not in Tab("factorization", table=table, reg=1).text(".steps")  # a saved exercise
    tab = Tab("factorization", table=table)
    assert "μ" in tab.text(".steps")
    tab.use(tab.select("""input[data-args='["reg"]']""")[0], "1")
    assert (tab.settings["reg"], "μ" in tab.text(".steps")) == (1, True)

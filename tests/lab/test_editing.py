import pytest

from recsys_core.practice import generate
from recsys_lab.actions.dispatch import Event
from recsys_lab.engine.exchange import Message, receive
from recsys_lab.lessons import presets_of
from recsys_lab.quiz.opening import calculator_link
from recsys_lab.state.examples import LECTURE
from tests.lab.browsing import Tab


@pytest.mark.parametrize(
    ("typed", "reason"), [("7", "outside the scale, 1 to 5"), ("five", "not a number")]
)
def test_a_bad_entry_is_marked_where_it_is_and_the_rest_stay(typed, reason):
    tab = (
        Tab("user-based")
        .do("rate", "table", 1, 2, value=typed)
        .do("rate", "table", 3, 2, value="2,5")
    )
    (marked,) = tab.select("[aria-invalid]")
    assert (marked["aria-label"], marked["value"]) == ("U2, M3", typed)
    assert reason in tab.text(".fault")
    assert [row[2] for row in tab.settings.source.table.rows] == [None, 5, 3, 2.5]
    assert not tab.do("rate", "table", 1, 2, value="4").select("[aria-invalid]")


def test_undo_walks_back_through_every_kind_of_edit():
    tab = (
        Tab("user-based")
        .do("rate", "table", 0, 0, value="")
        .do("rename", "table", 0, 0, value="Ana")
    )
    tab.do("extend", "table", 1, "M").do("shorten", "table", 0, 3).do(
        "set_scale", "high", value="10"
    )
    table = tab.settings.source.table
    assert (table.users, table.items[-1], table.rows[0][0], table.high) == (
        ("Ana", "U2", "U3"),
        "M5",
        None,
        10,
    )
    tab.do("use_data", "alice")
    for _ in range(6):
        tab.do("undo")
    assert tab.settings.source.table == LECTURE
    assert "4.26" in tab.text(".answer")


def test_undo_also_takes_back_a_link_that_was_followed():
    tab = Tab("").go("./quiz").do("rate", "table", 1, 0, value="1")
    tab.go(calculator_link(tab.view, generate("user_based", 1)))
    assert tab.do("undo").settings.source.table == LECTURE.rated(1, 0, 1)


def test_trying_a_measure_on_a_pair_leaves_the_predictions_alone():
    tab = Tab("similarity", **presets_of("similarity")["The Pearson exercise"])
    assert "−0.866" in tab.text(".answer")
    assert "4.26" in tab.go(tab.view.link("user-based")).text(".answer")


def test_the_opening_cell_stays_chosen_when_an_earlier_column_goes():
    assert "U1 on M3" in Tab("user-based").do("shorten", "table", 1, 0).text(".answer")


def test_the_chosen_cell_follows_its_user_when_a_row_goes():
    tab = Tab("user-based", cell=(1, 1)).do("shorten", "table", 0, 0)
    assert "U2 on M2" in tab.text(".answer")


@pytest.mark.parametrize(
    ("action", "args", "typed", "reason"),
    [
        ("rename", ("table", 0, 0), "U2", "already in use"),
        ("rename", ("table", 0, 0), " ", "1 to 60 characters"),
        ("set_scale", ("high",), "4", "5 for U1 on M1 is outside the scale"),
        ("type_number", ("k",), "1.5", "whole number from 1"),
    ],
)
def test_refusals_say_why_and_change_nothing(action, args, typed, reason):
    tab = Tab("user-based").do(action, *args, value=typed)
    assert reason in tab.text(".fault")
    assert tab.visitor.token == ""


def test_search_ignores_case_and_accents():
    tab = Tab("user-based", data="movielens").do("search", "Item", value="AMÉLIE poulain")
    assert "Amelie (Le Fabuleux destin" in tab.text(".found")


def test_a_late_copy_of_a_message_undoes_no_later_edit():
    tab = Tab("user-based")
    late = Message(str(tab.sent + 1), tab.link, [Event("rate", ["table", 1, 2], "1")])
    tab.do("rate", "table", 1, 2, value="1").do("rate", "table", 1, 2, value="2")
    receive(tab.visitor, late)
    assert tab.settings.source.table.rows[1][2] == 2

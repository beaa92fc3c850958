"""The projector never shows an answer that was not revealed."""

import pytest

from recsys_lab.forms.share import addresses
from recsys_lab.state import links
from recsys_lab.state.examples import LECTURE
from tests.lab.browsing import Tab


def clicked(tab, times):
    for _ in range(times):
        tab.press("Reveal ▶")
    return tab


def headline(tab):
    return tab.text(".answer .value")


@pytest.mark.parametrize(
    "change",
    [
        lambda tab: tab.do("rate", "table", 2, 2, value=""),
        lambda tab: tab.do("choose", "measure", value='"pearson"'),
        lambda tab: tab.do("type_number", "k", value="1"),
        lambda tab: tab.restart_server().do("choose", "measure", value='"pearson"'),
    ],
)
def test_steps_that_go_do_not_bring_the_answer_out(change):
    tab = clicked(Tab("user-based", projector=True), 5)
    assert tab.text(".clicker [role=status]") == "5 of 6"
    assert headline(change(tab)) == "?"
    assert not tab.select(".step:-soup-contains('Prediction for')")


@pytest.mark.parametrize(
    "change",
    [
        lambda tab: tab.do("choose", "measure", value='"pearson"'),
        lambda tab: tab.back_to("similarity"),
        lambda tab: tab.back_to("item-based").reload(),
        lambda tab: tab.do("use_data", "alice"),
        lambda tab: tab.do("rate", "table", 1, 1, value="2").press("Reset"),
    ],
)
def test_another_question_starts_hidden(change):
    tab = clicked(Tab("user-based", projector=True), 6)
    assert headline(tab.do("rate", "table", 1, 2, value="1")) == "≈ 2.38"
    assert headline(change(tab)) == "?"


def test_filling_the_blank_that_was_asked_about_hides_the_next_one():
    tab = clicked(Tab("user-based", projector=True, example="own"), 6)
    assert headline(tab.do("rate", "table", 0, 2, value="4")) == "?"


@pytest.mark.parametrize(
    ("page", "changes", "number"),
    [
        ("similarity", {"pair_measure": "euclidean"}, "2.236"),  # √(2² + 0² + 1²)
        ("user-based", {"measure": "pearson", "keep_negative": True}, "−0.54"),
        ("factorization", {"start": "constant"}, "0.02"),  # 0.1 × 0.1, twice
    ],
)
def test_no_step_prints_the_answer_while_the_headline_hides_it(page, changes, number):
    tab = Tab(page, projector=True, **changes)
    while headline(tab) == "?":
        assert number not in tab.text(".result")
        clicked(tab, 1)
    assert number in tab.text(".result")


def test_a_revealed_similarity_opens_and_a_hidden_one_does_not():
    tab = clicked(Tab("user-based", projector=True), 1).press("Open: Similarity of U1 and U2")
    assert "5×4+1×2" in tab.text(".inside")
    assert not tab.do("apply", {"opened": 2}).select(".inside")


def test_an_undefined_result_takes_one_click():
    unrated = LECTURE.extended(1, "M")
    tab = Tab("user-based", projector=True, table=unrated, cell=(0, 4))
    assert tab.text(".clicker [role=status]") == "0 of 1"
    assert "Nobody has rated M5" in clicked(tab, 1).text(".answer")


def test_the_shared_link_is_the_students_view():
    tab = clicked(Tab("quiz", projector=True, problem=5), 1)
    students, slides = (links.decode(link.partition("?s=")[2])[0] for link in addresses(tab.view))
    assert (students.display.projector, students.quiz.problem) == (False, 5)
    assert slides == tab.settings

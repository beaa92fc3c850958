"""The Teach page, an instructor's own problems, and what is printed."""

import json
import re
from pathlib import Path

import pytest

from recsys_core import RefusalError
from recsys_core.practice import TOPICS
from recsys_lab.engine.course import course, is_calculator
from recsys_lab.engine.view import View
from recsys_lab.forms.own_problems import practice_link
from recsys_lab.homework.kept import PROBLEMS, keep, secret_in
from recsys_lab.homework.key import key_to, slips_that_pass
from recsys_lab.homework.order import Order
from recsys_lab.homework.own import own_problem, recipe_of
from recsys_lab.homework.screens import recipe_on
from recsys_lab.homework.variants import variants_of
from recsys_lab.lessons import presets_of
from recsys_lab.state import links
from recsys_lab.state.table import Table
from recsys_lab.state.visitor import Visitor
from tests.lab.browsing import Tab
from tests.lab.platforms import soup
from tests.lab.test_banks import AWKWARD

SAVED = json.loads(Path(__file__).with_name("saved-teach-v1.json").read_text("utf-8"))
TYPED = {"one_rating": True, "factors": 1, "start": [[[1]], [[2]]], "rate": 0.1, "reg": 0.5}


def printed(ending, topics=(), recipes=(), variants=1, first=None):
    files = Order(ending, "Week 3", topics, recipes, variants, "a secret", first=first).files()
    return [data.decode() for data in files.values()]


def opened(tab, recipe):
    return Tab("").go("./" + practice_link(tab.view, recipe).removeprefix(Tab.origin))


@pytest.mark.parametrize(
    ("page", "changes", "answer"),
    [
        ("user-based", {}, "4.26"),  # the handout's three
        ("similarity", {}, "0.9215"),
        ("item-based", {}, "2.25"),
        ("item-based", {"see_known": False}, "2.18"),
        ("user-based", {"use_neighbours": True}, "4.26"),
        ("similarity", {"use_lists": True}, "0.9215"),
        ("cold-start", {}, "4"),
        ("baseline", {}, "3 + 4 - 44/14"),
        ("long-tail", {"demand": "typed"}, "146/326"),
        ("content-based", {"stage": "tfidf", "story": 2, "word": "goal"}, "2*ln(3)"),
        ("factorization", TYPED, "2"),
        ("factorization", TYPED | {"part": "cost"}, "9/2 + 5/4"),
        ("factorization", TYPED | {"part": "update"}, "1 - 0.1*(-3*2 + 0.5)"),
        ("factorization", TYPED | {"at_step": 1}, "1.55 * 2.2"),
        ("factorization", TYPED | {"method": "als"}, "5*1/(1 + 0.5)"),
    ],
)
def test_a_screen_becomes_a_link_that_marks_its_answer(page, changes, answer):
    tab = Tab(page, **changes)
    assert "Make this a problem" in tab.text(".foot")
    student = opened(tab, recipe := recipe_on(tab.view))
    assert not student.select(".answer, .step")
    student.do("answer_step", own_problem(recipe).asked[-1], value=answer)
    assert "✓ Right." in student.do("check_answers").reload().text(".verdict")
    assert not student.attempts  # the queue could not open it again
    assert "set for you" not in student.press("New problem").text()


SCREENS = [
    (page, preset)
    for page in filter(is_calculator, course())
    for preset in ({}, *presets_of(page).values())
    if page != "compare" and preset.get("data", "table") == "table" and not preset.get("newcomer")
]
SCREENS += [
    ("content-based", {"stage": stage}) for stage in ("counts", "idf", "vectors", "profile")
]


@pytest.mark.parametrize(("page", "changes"), SCREENS)
def test_any_screen_gives_its_own_answer_or_a_reason(page, changes):
    tab = Tab(page, **changes)
    try:
        problem = own_problem(recipe := recipe_on(tab.view))
    except RefusalError as error:
        reason = str(error)
    else:
        reason = ""
        if page != "factorization":  # whose factors are rounded
            assert problem.value == pytest.approx(tab.view.result.value)
        assert len(soup(printed("html", recipes=(recipe,))[1]).select("li")) == len(problem.asked)
        student = opened(tab, recipe).do("hint").do("hint").do("hint")
        student.go(student.select("a.button")[-1]["href"])
        assert student.view.result.value == pytest.approx(problem.value)
    assert re.search("^$|too large|too much data|too many steps|no answer|no biases", reason)


def test_a_problem_about_factors_does_not_speak_of_ratings():
    problem = own_problem(recipe_on(Tab("film-map").view))
    assert problem.convention == "Cosine, over all the numbers."


def test_compare_asks_for_the_measure_that_is_chosen():
    view = View(Visitor(), "compare")
    assert own_problem(recipe_on(view)).value == pytest.approx((14.5 / 5) ** 0.5)
    assert own_problem(recipe_on(view, "Recall at 3")).value == pytest.approx(2 / 4)


def test_a_large_table_is_refused_with_its_size():
    with pytest.raises(RefusalError, match=r"671 × 9,066, which is too large"):
        recipe_on(Tab("user-based", data="movielens").view)


def test_a_problems_link_holds_none_of_the_instructors_other_work():
    tab = Tab("similarity", table=AWKWARD, use_lists=True, own_answer="0.92", sheet_title="Exam")
    state = links.decode(recipe_on(tab.view).split("/")[2]).settings
    assert state.source.table.items == ("A", "B")
    assert not state["own_answer"] + state["sheet_title"]


def test_a_hidden_rating_is_not_printed():
    problem = own_problem(recipe_on(Tab("user-based", cell=(0, 0)).view))
    assert problem.tables[0].cells[0] == (None, 3, None, 1)


def test_numbers_that_let_a_slip_pass_are_pointed_out():
    table = Table(("A", "B"), ("Similarity", "Rating"), ((0.5, 4), (0.51, 3)), -1000, 1000)
    problem = own_problem(recipe_of("user-based", use_neighbours=True, neighbours=table))
    assert "plain average" in slips_that_pass(problem)[0]


def test_the_key_derives_every_similarity_and_gives_ranges_and_slips():
    lines = key_to(own_problem(recipe_on(Tab("user-based", k=2).view)))
    names = ["Dot product", "Length of U1", "Length of U3", "Similarity of U1 and U3"]
    assert [step.name for step in lines[1].working] == names  # though U3 is left out
    assert [step.value for step in lines[1].working[:3]] == pytest.approx([13, 35**0.5, 27**0.5])
    assert lines[3].remark.startswith("U2, U4. U3 has the rating")
    low, high = map(float, re.findall(r"\d\.\d+", lines[-1].remark))
    assert 4.55 < low < (0.9648 * 5 + 0.6581 * 4) / 1.6229 < high < 4.65
    assert lines[-1].likely[0].startswith("4.5: It is a plain average")


def test_sheets_have_a_name_line_and_no_answer_or_number_to_look_up():
    sheet, key = printed("html", ("cosine", "user_based"), variants=3)
    pages = soup(sheet).select("section")
    assert [page.h1.text for page in pages] == [f"Week 3, variant {n}" for n in (1, 2, 3)]
    for page, problem in zip(pages, variants_of("cosine", 3, "a secret", "Week 3"), strict=True):
        assert page.header.p.text == "Name:"
        assert f"{problem.value:.4f}".rstrip("0") in key
        assert str(problem.seed) not in sheet + key
    assert not re.search(r"\d\.\d", soup(sheet).body.text)
    assert "a secret" not in sheet + key
    assert "http" not in sheet + key.partition("</style>")[2]


def test_latex_is_a_whole_document_in_which_names_stay_text():
    recipe = recipe_of("user-based", table=AWKWARD, cell=(0, 2), k=2)
    for document in printed("tex", tuple(TOPICS)[-5:], (recipe,)):
        assert document.startswith("\\documentclass")
        assert document.endswith("\\end{document}\n")
        assert r"{a\_b \& 50\% \textbackslash{}input\{x\}} & \mbox{5} & \mbox{3}" in document
        assert "the 2 most similar" in document
        assert not re.search(r"\\input|[\x00-\x09]|[αλθΘμᵀ]", document)


def test_a_root_too_long_for_the_line_is_fitted_to_it():
    key = printed("tex", recipes=(recipe_on(Tab("content-based").view),))[1]
    assert r"\fitted{\sqrt{1^{2} + 1^{2}" in key


def test_an_older_worksheet_link_still_gives_its_numbered_sheets():
    tab = Tab("quiz", tab="worksheets", sheet_topics=["cosine"], sheet_seed=1)
    app = tab.do("follow", *tab.visitor.leaving).app("teach")
    assert "anyone can open its solution" in app.warning[0].value
    key = app.button("make").click().run().session_state.made[1]["worksheet-key.html"]
    assert b"0.5913" in key  # 10 / √(11 × 26)


def test_each_browser_gets_its_own_secret_and_never_loses_one():
    tab = Tab("teach")
    first = secret_in(tab.visitor.storage)
    assert len(first) >= 24
    assert first != secret_in(Tab("teach").visitor.storage)
    assert first == secret_in(tab.reload().visitor.storage)
    app = tab.app().text_input("secret").set_value("abc").run()
    assert "could guess" in app.warning[0].value
    assert secret_in(tab.draw().reload().visitor.storage) == "abc"
    assert not tab.link
    next(one for one in tab.app().button if one.label.startswith("Go back")).click().run()
    assert secret_in(tab.draw().reload().visitor.storage) == first


def test_the_link_and_the_secret_make_the_same_files_again():
    tab = Tab("teach", sheet_topics=["tfidf", "gone"])
    keep(tab.visitor.storage, PROBLEMS, recipe_on(Tab("baseline").view))
    app = tab.app().number_input[0].set_value(7).run()
    assert app.button("make").label == "Make 7 variants of 1 problem"
    _, files = app.button("make").click().run().session_state.made
    assert re.fullmatch(r"Homework, \d\d \w+ \d{4}", tab.draw().settings["sheet_title"])
    assert len(app.get("download_button")) == 2
    assert not app.number_input[0].set_value(8).run().get("download_button")
    app.number_input[0].set_value(7).run()
    again = tab.draw().reload().app()
    assert again.button("make").click().run().session_state.made[1] == files
    assert again.checkbox[-1].check().run().button("make").label == "Make 7 variants of 2 problems"


def test_what_an_instructor_saved_still_opens():
    tab = Tab("teach", dict(SAVED["stored"]))
    assert "Predict the rating of U1 for M3" in tab.app().checkbox[-1].label
    for topic, inputs in SAVED["first variants"].items():
        [problem] = variants_of(topic, 1, secret_in(tab.visitor.storage), SAVED["title"])
        assert problem.inputs == inputs
    student = Tab("").go(SAVED["link"]).do("answer_step", "Prediction for U1 on M3", value="4.26")
    assert "✓ Right." in student.do("check_answers").text(".verdict")


@pytest.mark.parametrize(
    "recipe", ["2/baseline/", "1/recap/", "x", "1/baseline/2.abc", "1/baseline/"]
)
def test_a_damaged_recipe_is_refused(recipe):
    with pytest.raises(RefusalError):
        own_problem(recipe)


def test_a_key_accepts_an_answer_at_two_decimals():
    recipe = recipe_of("similarity", pair=(0, 1))  # the handout's 22/√570 = 0.92148
    remarks = {line.name: line.remark for line in key_to(own_problem(recipe))}
    assert remarks["Dot product"] == "Accept 22."
    for name, rounded in (("Length of M2", 4.36), ("Similarity of M1 and M2", 0.92)):
        low, high = map(float, re.findall(r"\d+\.\d+", remarks[name]))
        assert low <= rounded <= high


def test_a_set_that_was_made_is_listed_under_your_work():
    tab = Tab("teach", sheet_title="Week 3", sheet_topics=["rmse"], variants=4)
    for page in ("user-based", "baseline"):
        keep(tab.visitor.storage, PROBLEMS, recipe_on(Tab(page).view))
    tab.app().checkbox[-1].check().run().button("make").click().run()
    assert not any(box.value for box in Tab("teach", tab.draw().stored).app().checkbox[-2:])
    later = Tab("", tab.draw().stored).press("Your work").press("Week 3: 4 variants")
    assert (later.page, later.settings["sheet_topics"]) == ("teach", ("rmse",))
    assert [box.value for box in later.app().checkbox[-2:]] == [False, True]


def test_too_many_variants_are_refused_before_make_is_pressed():
    app = Tab("teach", sheet_topics=["pearson", "cosine"], variants=41).app()
    assert "Cosine has only 40 variants" in app.error[0].value
    assert "make" not in [button.key for button in app.button]


def test_a_removed_problem_can_be_brought_back_with_its_tick():
    tab = Tab("teach")
    keep(tab.visitor.storage, PROBLEMS, recipe_on(Tab("baseline").view))
    app = tab.app().checkbox[-1].check().run()
    for label, problems in (("Remove it", 3), ("Undo the removal", 4)):
        app = next(one for one in app.button if one.label == label).click().run()
        assert app.button("make").label == f"Make 2 variants of {problems} problems"

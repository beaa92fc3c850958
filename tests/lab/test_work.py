"""A user's work is never lost."""

import json
from random import Random

import pytest

from recsys_core.practice import generate
from recsys_lab.engine.course import course
from recsys_lab.lessons import presets_of
from recsys_lab.quiz.opening import calculator_link
from recsys_lab.state import links, work
from recsys_lab.state.examples import LECTURE
from recsys_lab.state.storage import Storage
from tests.lab.browsing import Tab
from tests.lab.test_uploads import LARGE

# Invented.
EXAM = """,Up,Heat,Alien,Jaws,Rocky,Brave
Ana,5,3,4,4,,2
Bo,3,1,2,3,3,1
Cy,4,3,4,3,5,2
Di,3,3,1,5,4,4
Ed,1,5,5,2,1,3"""


def kept(tab):
    return work.pieces(Storage(tab.stored))


@pytest.fixture
def exam():
    tab = Tab("user-based").paste(EXAM).do("choose", "measure", value='"pearson"')
    return tab.do("type_number", "k", value="2").do("choose", "centred", value=True)


@pytest.mark.parametrize(
    "replace",
    [
        lambda tab: tab.press("Problem 1"),
        lambda tab: tab.do("use_data", "movielens").do("use_data", "alice"),
        lambda tab: tab.do("apply", presets_of("factorization")["Constant start"]),
        lambda tab: tab.go(calculator_link(tab.view, generate("user_based", 1))),
    ],
)
def test_a_matrix_comes_back_with_its_options(exam, replace):
    before = exam.text(".answer"), exam.text(".in-force")
    assert "Pearson" in before[1]
    assert replace(exam).reload().text(".answer") != before[0]
    exam.press("Go back to it")
    assert (exam.text(".answer"), exam.text(".in-force")) == before


def test_reset_and_a_removed_column_survive_a_reload():
    tab = Tab("user-based").do("rate", "table", 0, 0, value="2").press("Reset").reload()
    assert tab.press("Go back to it").settings.source.table == LECTURE.rated(0, 0, 2)
    tab.press("Remove M2").reload().press("Your work").press("The lecture, but U1 on M1 is 2")
    assert tab.settings.source.table == LECTURE.rated(0, 0, 2)


def test_two_matrices_that_start_alike_are_told_apart(exam):
    exam.paste(EXAM.replace("Di,3,3,1", "Di,3,3,2")).press("Your work")
    titles = [button.get_text().partition("; ")[2] for button in exam.select(".kept .plain")]
    assert sorted(titles) == ["Di on Alien is 1", "Di on Alien is 2"]


def test_what_ifs_push_nothing_out_and_have_names_of_their_own(exam):
    for value in "234":
        exam.press("Problem 1").do("rate", "table", 0, 0, value=value)
    titles = [button.get_text() for button in exam.press("Your work").select(".kept .plain")]
    assert sorted(titles) == [
        "5 × 6 matrix: Ana, Bo, Cy… on Up, Heat, Alien…, starting 5 3 4 4 ? 2",
        *(f"The lecture, but U1 on M1 is {value}" for value in "234"),
    ]
    assert len(kept(exam.press("Discard"))) == 3
    assert len(kept(exam.press("Undo the discard"))) == 4


def test_editing_leaves_one_version_and_so_does_undoing():
    tab = Tab("user-based")
    for column in range(4):
        tab.do("rate", "table", 2, column, value="2")
    assert [piece.settings.source.table for piece in kept(tab.do("undo"))] == [
        tab.settings.source.table
    ]


def test_an_old_link_to_the_same_work_does_not_overwrite_the_newer(exam):
    bookmark = exam.view.link("user-based")
    newer = exam.do("rate", "table", 1, 1, value="5").settings.source.table
    Tab("", exam.stored).go(bookmark).do("rate", "table", 2, 2, value="1")
    assert newer in [piece.settings.source.table for piece in kept(exam)]


def test_work_that_came_in_a_link_is_kept_once_it_is_replaced():
    tab = Tab("user-based", table=LECTURE.rated(1, 1, 2))
    assert not kept(tab)
    assert tab.press("Problem 1").press("Go back to it").settings.source.table == LECTURE.rated(
        1, 1, 2
    )


def test_large_tables_in_turn_stay_out_of_the_link():
    random, tab = Random(0), Tab("user-based")
    for turn in range(3):
        lines = [["", *(f"{random.random()} film" for _ in range(15))]]
        lines += [[f"p{random.random()}", *random.choices("12345", k=15)] for _ in range(40)]
        tab.paste("\n".join(map(",".join, lines)))
        assert (tab.visitor.notice, len(kept(tab))) == ("", turn + 1)
    assert len(tab.link) < 2_900


def test_stories_outlast_a_solution_and_a_reload():
    tab = Tab("content-based").do("edit_story", 0, "text", value="My own words")
    tab.go(calculator_link(tab.view, generate("tfidf", 1))).reload()
    assert "My own words" not in tab.text("textarea")
    assert "My own words" in tab.press("Go back to it").text("textarea")


def starred(tab):
    buttons = tab.select(".stars [aria-pressed=true]")
    return [button.parent["aria-label"].removeprefix("Rate ") for button in buttons]


def test_stars_follow_labels_through_changes_of_data_and_reloads():
    tab = Tab("cold-start", newcomer=True).do("rate_item", "Heat (1995)", 5)
    assert starred(tab.do("use_data", "alice")) == ["Heat (1995)"]
    assert starred(tab.paste(LARGE).do("rate_item", "film3", 4)) == ["film3"]
    assert starred(tab.reload()) == ["Heat (1995)"]
    assert starred(tab.paste(LARGE)) == ["film3"]


def test_a_restart_that_loses_an_upload_says_so():
    tab = Tab("user-based").paste(LARGE).restart_server().do("type_number", "k", value="3")
    assert "made with an uploaded file" in tab.text(".notices")


def test_plain_quiz_offers_the_exam_under_way():
    tab = Tab("quiz", tab="exam").press("Start").do("answer_exam", 7, value="0.42")
    assert "Resume" not in tab.text()
    assert Tab("quiz", tab.stored).press("Resume it").select("[value='0.42']")


@pytest.mark.parametrize("offered", [False, True])
def test_refused_ratings_are_taken_once_the_scale_holds_them(offered):
    tab = (
        Tab("user-based").do("rate", "table", 0, 0, value="7").do("rate", "table", 0, 1, value="6")
    )
    tab.press("Widen the scale: 1 to 7") if offered else tab.do("set_scale", "high", value="7")
    assert tab.reload().settings.source.table.rows[0] == (7, 6, None, 1)


# What each action that takes typing is typing into, and the settings that hold it.
TYPED_INTO = {"edit_story": "stories", "add_story": "stories", "rate_item": "stars"}
TYPED_INTO |= {"type_sales": "sales", "answer_exam": "exam_answers"}
TYPED_INTO |= {"set_scale": "table", "widen": "table"}


def random_use(tab, random):
    """Use any control, each kind as likely as any other. Says what was typed into."""
    by_action = {}
    for control in tab.select("[data-do]:not([disabled])"):
        by_action.setdefault(control["data-do"], []).append(control)
    action = random.choice(sorted(by_action.keys() - {"discard", "open_room"}))
    control, value = random.choice(by_action[action]), None
    if control.name == "select":
        value = random.choice(control.select("option"))["value"]
    elif control.get("type") in ("checkbox", "range"):
        value = control.get("min") or not control.has_attr("checked")
    elif control.name in ("input", "textarea"):
        value = f"{random.uniform(1, 6):.3f}"
    tab.use(control, value)
    in_a_matrix = action in ("rate", "rename", "extend")
    return action, json.loads(control["data-args"])[0] if in_a_matrix else TYPED_INTO.get(action)


@pytest.mark.parametrize("seed", range(6))
def test_a_random_walk_loses_nothing(seed):
    """Whatever was typed can be opened from a new tab, unless its owner has since changed it."""
    random, pages = (
        Random(seed),
        [page for page in course() if page not in ("", "learn", "recap", "compare")],
    )
    tab, owed, attempts, fresh = (
        Tab(random.choice(pages), steps=3),
        set(),
        [],
        links.decode("").settings,
    )
    for _ in range(150):
        luck, before = random.random(), tab.settings
        if luck < 0.05:
            tab.reload()
        elif luck < 0.1:
            tab.restart_server().do("wait")
        elif luck < 0.16:
            tab.back_to(random.choice(pages))
        elif luck < 0.19:
            problem = generate(random.choice(["tfidf", "long_tail", "centred"]), seed)
            tab.go(calculator_link(tab.view, problem))
        elif luck < 0.21:
            tab = Tab("quiz", tab.stored, tab="exam", exam=seed)
        else:
            action, name = random_use(tab, random)
            changed = set(before.unlike(tab.settings)) & {name for name, _ in owed}
            for setting in changed if action == "undo" else [name] * bool(name):
                owed.discard((setting, before[setting]))
                typed = tab.settings[setting]
                if name and typed not in (fresh[name], before[name]):
                    owed.add((name, typed))
        assert "no longer fits" not in tab.visitor.notice
        lessons = [piece.settings for piece in kept(tab)]
        assert all(any(one[name] == typed for one in lessons) for name, typed in owed)
        assert set(attempts) <= set(attempts := tab.attempts)

    assert owed
    opened = [Tab("", dict(tab.stored)).do("restore", piece.key).settings for piece in kept(tab)]
    assert all(any(one[name] == typed for one in opened) for name, typed in owed)

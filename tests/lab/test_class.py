"""A live class: one projector, several phones, and who may do what."""

import json
import re
import sqlite3
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from recsys_lab.classroom import phone, rooms
from recsys_lab.classroom.actions import own_room
from recsys_lab.engine.course import course
from recsys_lab.learn import library
from recsys_lab.learn.path import read_path
from tests.lab.browsing import Tab

ASKING_SCENES = [
    s.id
    for s in read_path(library.served_text()).stops
    if s.scene.guess or s.scene.choose or s.scene.check
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(rooms.VARIABLE, str(tmp_path / "data"))
    phone._counts.clear()
    return tmp_path / "data"


class Phone:
    def __init__(self, projector, name, code=None):
        self.key, self.code = name.ljust(20), code or projector.text(".tools .class button")[:9]
        self.call()

    def call(self, do="", *args, typed=""):
        self.html = phone.respond(
            phone.Call(self.key, self.code, 0, do, list(args), typed), "here"
        ).html
        return self

    def select(self, selector):
        return BeautifulSoup(self.html, "html.parser").select(selector)

    def text(self, selector=".phone"):
        return " ".join(one.get_text() for one in self.select(selector))

    def use(self, control, typed=""):
        return self.call(control["data-do"], *json.loads(control["data-args"]), typed=typed)

    def answer(self, typed):
        return self.use(self.call().select("form")[0], typed)


def hall(page="user-based", **changes):
    return Tab(page, projector=True, **changes).press("Class").press("Close")


def test_lessons_leave_nothing_on_disk(folder):
    Tab("user-based", projector=True).press("Share")
    rooms.expire()
    assert "No room has that code" in Phone(None, "a", "ABCD-EFGH").text()
    assert not folder.exists()


def test_ask_change_reveal_and_diagnose():
    tab = hall("similarity", between="users")
    ana, bo, cy, di, silent = (Phone(tab, name) for name in "abcde")
    tab.press("Ask the class")
    assert [cell.text for cell in ana.call().select("tbody tr")[1].select("td")] == [
        "4",
        "?",
        "5",
        "2",
    ]
    assert "not a number" in ana.answer("dunno").text("[role=alert]")
    ana.answer("0.2").answer("22/sqrt(520)").answer("22/sqrt(520)")
    for one, typed in ((bo, "0.554"), (cy, "0,55"), (di, "0.3")):  # 22 / √(35 × 45) = 0.554
        one.answer(typed)
    assert tab.restart_server().do("wait").text(".answered") == "4 of 5 answered"
    assert not re.search(r"0\.96|zero", ana.call().html + bo.html + tab.text(".lab"))

    late = di.select("form")[0]
    tab.press("Show answers")
    assert "closed" in di.use(late, "0.96").text("[role=alert]")
    lines = [line.get_text() for line in tab.select(".tally li")]
    assert lines == [
        "50%(1) Blanks were counted as zero ratings.",
        "25%✓ Right.",
        "25%Other numbers and guesses.",
    ]
    assert tab.view.figures["guesses"]["data"][0]["x"] == pytest.approx(
        [0.3, 0.55, 0.55, 0.965], abs=0.013
    )
    assert "which is right" in ana.call().text()
    assert "Blanks were counted as zero" in bo.call().text()
    assert "The answer is 0.9648" in silent.call().text()

    tab.press("Ask again")
    assert not bo.call().select("input")[0].get("value")
    bo.answer("0.96")
    assert tab.press("Show answers").text(".tally li") == "100%✓ Right. At first: 25%."
    report = tab.press("Share").download("class’s report").splitlines()
    assert report[1:] == [
        "Similarity of U1 and U2 = ?,1,Blanks were counted as zero ratings.,no,2,50%",
        "Similarity of U1 and U2 = ?,1,Right.,yes,1,25%",
        "Similarity of U1 and U2 = ?,1,Other numbers and guesses.,no,1,25%",
        "Similarity of U1 and U2 = ?,2,Right.,yes,1,100%",
    ]


def test_the_clickers_last_click_closes_the_question():
    tab = hall()
    student = Phone(tab.press("Ask the class"), "a").answer("4")
    for _ in range(5):
        assert not tab.press("Reveal ▶").select(".tally")
    assert "Close, but" in tab.press("Reveal ▶").text(".tally")
    assert "4.26" in student.call().text()


def test_a_concept_has_the_same_letters_on_both_screens():
    tab = hall("quiz", tab="concepts")
    student = Phone(tab.press("Ask the class"), "a")
    assert student.text(".choices li") == tab.text(".choices li")
    assert "A" in student.text(".choices i")
    assert "closed" in student.call("answer", 1, "Q").text("[role=alert]")
    student.use(next(b for b in student.select(".choices button") if "Pearson" in b.text))
    assert tab.press("Show answers").text(".tally .right").startswith("100%")


SCREENS = [("learn", {"scene": scene}) for scene in ASKING_SCENES]
SCREENS += [
    (a, {}) for a, page in course().items() if page.menu == "Calculators" and a != "compare"
]
SCREENS += [
    ("quiz", {"topic": "tfidf"}),
    ("user-based", {"use_neighbours": True}),
    ("item-based", {"data": "movielens"}),
]


@pytest.mark.parametrize(("page", "changes"), SCREENS, ids=str)
def test_whatever_is_on_screen_can_be_asked_and_answered_rightly(page, changes):
    tab = hall(page, **changes)
    student = Phone(tab.press("Ask the class"), "a")
    (asked,) = rooms.rounds(own_room(tab.visitor))
    assert not any(one.why in student.text() for one in asked.question.choices)
    if asked.question.choices:
        student.use(
            student.select(".choices button")[[c.right for c in asked.question.choices].index(True)]
        )
    else:
        value = asked.question.value
        assert value % 0.5 == 0 or f"{value:.2f}" not in student.html
        student.answer(f"{value:.4f}")
    assert tab.press("Show answers").text(".tally .right").startswith("100%")


def test_a_scene_is_marked_on_what_its_reveal_shows():
    tab = hall("learn", scene="centring").press("Ask the class")
    student = Phone(tab, "a").answer("-1")
    assert "100%✓" in tab.do("click", 1).text(".tally")
    assert "which is right" in student.call().text()
    student = Phone(tab.do("go_to_scene", "hits").press("Ask the class"), "a").answer("54.7")
    assert tab.press("Show answers").text(".tally .right").startswith("100%")


TASTES = {"a": [5, 4, 1, None], "b": [5, 5, 2, 4], "c": [1, 2, 5, 1], "d": [4, 2, 1, 2]}


def test_the_class_becomes_the_data():
    tab, items = hall(), ["=Tea", "<b>Pie", "Soup", "Figs"]
    students = {name: Phone(tab, name) for name in TASTES}
    tab.press("The class").do("type_items", value="\n".join([*items, "", "Soup"])).press(
        "Rate films"
    )
    for name, given_stars in TASTES.items():
        for item, stars in zip(items, given_stars, strict=True):
            students[name].call("rate_item", item, 3).call("rate_item", item, stars)
    assert "closed" in students["a"].call("rate_item", "Other", 3).text("[role=alert]")
    table = tab.press("Use this class as the data").settings.source.table
    assert (table.items, [list(row) for row in table.rows]) == (tuple(items), list(TASTES.values()))
    assert ",'=Tea,5" in tab.press("Share").download("class’s ratings")

    told = students["a"].call("about_me").text(".answer h2")
    b, d = (np.corrcoef([5, 4, 1], TASTES[name][:3])[0, 1] for name in "bd")
    assert f"{table.users[1]} ≈ {b:.4f}" in told
    assert f"You on Figs ≈ {10 / 3 + (b * 0 + d * -0.25) / (b + d):.2f}" in told
    assert "cold start" in Phone(tab, "late").call("about_me").text()


def test_only_the_browser_that_opened_a_room_runs_it():
    tab = hall().press("Ask the class")
    student, key = Phone(tab, "a").answer("3"), json.loads(tab.stored["class/1/owner"])
    code = student.code.replace("-", "")
    assert key not in tab.press("The class").html + tab.link + tab.shared_link() + student.html
    assert key.encode() not in b"".join(file.read_bytes() for file in rooms.file().parent.iterdir())

    for claim in (None, code, student.key):
        other = Tab("", {"class/1/owner": json.dumps(claim)}).go(tab.view.link("user-based"))
        for action in ("reveal_answers", "ask_again", "start_rating", "use_class", "end_room"):
            assert "no open room" in other.do(action).text(".notices")
            student.call(action)
        assert "class’s report" not in other.press("Share").view.tables
    assert "4.26" not in student.call().html
    assert tab.draw().text(".answered") == "1 of 1 answered"
    assert "4.26" not in tab.press("The class").press("The class").press("Report").text(".hall")


def test_ending_deletes_everything_and_old_rooms_expire(folder, monkeypatch):
    tab = hall().press("Ask the class")
    student = Phone(tab, "a").answer("3.14159")
    tab.press("The class").press("End the room…").press("Yes, end it")
    assert "may have ended" in student.call().text()
    assert b"3.14159" not in b"".join(file.read_bytes() for file in folder.iterdir())

    empty, used = hall(), hall()
    Phone(used, "a")
    now = time.time()
    for days, left in ((1, [False, True]), (15, [False, False])):
        monkeypatch.setattr(time, "time", lambda days=days: now + days * rooms.DAY)
        rooms.expire()
        assert [bool(own_room(one.visitor)) for one in (empty, used)] == left
    assert sqlite3.connect(rooms.file()).execute("SELECT count(*) FROM member").fetchone() == (0,)


def test_limits_are_refused_with_their_reasons(monkeypatch):
    monkeypatch.setattr(rooms, "MOST_ROOMS", 1)
    monkeypatch.setattr(rooms, "MOST_MEMBERS", 2)
    monkeypatch.setattr(phone, "MOST_A_MINUTE", 3)
    one_minute = Counter()
    monkeypatch.setattr(phone, "_tally", lambda: one_minute)
    tab = hall().press("Ask the class")
    assert "limit of 1 rooms" in Tab("", projector=True).press("Class").text(".notices")
    first, _, third = (Phone(tab, name) for name in "abc")
    assert "room is full" in third.text()
    for _ in range(4):
        Phone(tab, "guesser", "AAAAAAAA")
    assert "Too many wrong codes" in Phone(tab, "guesser").text()
    assert "too many changes" in first.answer("1").answer("2").answer("3").answer("4").text()
    assert "Sent: 3." in first.text()


def test_without_a_classroom_it_says_why_phones_cannot_join():
    tab = Tab("user-based", projector=True)
    assert "cannot join" not in tab.press("Class").text(".hall")
    tab.origin = "http://localhost:8501/user-based"
    assert "--classroom" in tab.draw().text(".hall")


@settings(max_examples=15)
@given(st.lists(st.text("0123456789.-e/%", max_size=8) | st.text(max_size=4), max_size=8))
def test_any_typing_is_counted_once_or_refused(answers):
    tab = hall().press("Ask the class")
    phone._counts.clear()
    sent = sum("Sent" in Phone(tab, str(n)).answer(typed).text() for n, typed in enumerate(answers))
    assert f"{sent} answer" in tab.press("Show answers").text(".hall")
    tab.do("end_room")


def test_saved_rooms_open_and_newer_ones_are_left_alone(folder):
    folder.mkdir()
    with sqlite3.connect(folder / "rooms.sqlite") as db:
        db.executescript(Path(__file__).with_name("saved-rooms-v1.sql").read_text("utf-8"))
        db.execute("UPDATE room SET used = ?", (time.time(),))
        (code,) = db.execute("SELECT code FROM room").fetchone()
    assert "You said 2.908" in Phone(None, "a", code).text()
    assert "count of neighbours" in Phone(None, "a", code).text()

    db.execute("PRAGMA user_version = 2")
    rooms._own.path = None
    assert "newer RecSys Lab" in Phone(None, "a", code).text()


def test_an_edit_under_an_open_question_is_pointed_out_and_can_be_asked_instead():
    tab = hall()
    ana = Phone(tab, "a")
    tab.press("Ask the class").do("rate", "table", 1, 2, value="1")
    assert "numbers that were on screen when you asked" in tab.text(".notices")
    tab.press("Ask again")
    assert not tab.text(".notices")
    ana.answer("2.38")
    assert "100%✓ Right." in tab.press("Show answers").text(".hall")

"""The Data page, and how long and for whom the server holds what was uploaded."""

import gc
import re
import threading
import time
import weakref
from io import BytesIO

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from streamlit.runtime.uploaded_file_manager import DeletedFile

from recsys_core import Ratings, RefusalError
from recsys_lab.charts.histogram import histogram
from recsys_lab.engine import drafts, jobs
from recsys_lab.engine.course import course
from recsys_lab.files import Choices, Reading
from recsys_lab.files.reading import understand
from recsys_lab.forms import files
from recsys_lab.forms.lines import as_ranges, lines_in
from recsys_lab.state import uploads
from recsys_lab.state.visitor import Visitor
from tests.lab.browsing import Tab
from tests.lab.surveys import FILMS, RATED, ROWS, WIDE, text, triples, wide, workbook
from tests.lab.test_surveys import ASKED, ONES, UNASKED
from tests.lab.test_uploads import LARGE


@pytest.fixture(autouse=True)
def empty_server(monkeypatch):
    monkeypatch.setattr(uploads, "_held", {})


class Page:
    def __init__(self, content=None, tab=None):
        self.tab = tab or Tab("similarity")
        self.tab.visitor.open(self.tab.view.link("data").partition("?s=")[2])
        self.app = self.tab.app("data")
        if content:
            self.upload(content)

    def upload(self, content, box=0):
        data = content.encode() if isinstance(content, str) else content
        self.app.file_uploader[box].set_value(("class.csv", data, "text/plain")).run()
        assert not self.app.exception
        return self

    def find(self, kind, label):
        return next(one for one in getattr(self.app, kind) if one.label.startswith(label))

    def press(self, label):
        self.find("button", label).click().run()
        return self

    def set(self, kind, label, value):
        self.find(kind, label).set_value(value).run()
        assert not self.app.exception
        return self

    @property
    def asks(self):
        return all(button.label != "Use these ratings" for button in self.app.button)

    def used(self):
        return self.press("Use these ratings").left()

    def left(self):
        """The browser follows, from the link that it had before the choice was made."""
        self.tab.do("follow", *self.tab.visitor.leaving)
        assert self.tab.page == "similarity"
        return self.tab.view.ratings


@pytest.mark.parametrize("shape", ["Microsoft Forms", "grid question", "id first"])
def test_a_clear_file_takes_one_click(shape):
    assert triples(Page(UNASKED[shape]).used()) == set(RATED)


@pytest.mark.parametrize(
    ("shape", "answer"),
    [
        ("zeros for blanks", "Not rated"),
        ("heights", "No"),
        ("two small columns", "column 5"),
        ("an unclosed quote", "Ignore"),
        ("broken lines", "Skip 3 broken lines"),
    ],
)
def test_a_question_takes_one_more(shape, answer):
    page = Page(ASKED[shape][0])
    assert page.asks
    assert triples(page.press(answer).used()) == set(RATED)


def test_a_skipped_row_stays_skipped_when_a_role_changes():
    page = Page(wide() + "Moyenne,3,2.75,3.5,3.2").press("No")
    r = page.set("selectbox", "Role of Up", "skip").used()
    assert triples(r) == {cell for cell in RATED if cell[1] != "Up"}


def test_a_line_that_is_asked_about_is_shown_however_far_down():
    rows = [(f"P{n}", 1 + n % 5, 5 - n % 3) for n in range(40)]
    page = Page(text([("Name", "Up", "Heat"), *rows, ("Year", 2009, 1995)]))
    marked = [re.findall("<mark.*?>(.*?)<", one.proto.body) for one in page.app.get("html")]
    assert [cells for cells in marked if cells] == [["Year"], ["2009"], ["1995"]]
    assert "<span>42</span>" in page.app.get("html")[0].proto.body


def test_any_line_can_be_skipped_or_brought_back():
    page = Page(wide() + "Sum,1,2,3,4")
    assert page.find("text_input", "Lines to skip").value == "7"
    page.set("text_input", "Lines to skip", "2 - 4")
    assert re.findall("<s .*?>(.*?)<", page.app.get("html")[1].proto.body) == [*ROWS][:3]
    r = page.used()
    assert (r.users, r.get("Sum", "Jaws")) == ((*[*ROWS][3:], "Sum"), 4)


@pytest.mark.parametrize(("typed", "cause"), [("3, Ana", '"Ana" is not'), ("1-999999", "10,000")])
def test_a_slip_among_the_lines_is_named_and_changes_nothing(typed, cause):
    page = Page(wide()).set("text_input", "Lines to skip", "2").set("text_input", "Lines", typed)
    assert cause in page.tab.visitor.notice
    assert page.find("text_input", "Lines to skip").value == "2"
    assert not page.set("text_input", "Lines to skip", "3").tab.visitor.notice


@given(st.sets(st.integers(1, 30)))
def test_lines_are_read_as_they_are_written(lines):
    assert lines_in(as_ranges(lines)) == lines


def test_a_skipped_line_can_become_the_header():
    page = Page("Who,A,B,C,D\n" + wide()).set("selectbox", "Header row", 1)
    r = page.set("text_input", "Lines to skip", "2").set("selectbox", "Header row", 2).used()
    assert triples(r) == set(RATED)


def test_a_look_at_another_sheet_loses_no_choice():
    page = Page(workbook(A=WIDE, B=ONES)).set("selectbox", "Role of Up", "skip")
    r = page.set("selectbox", "Sheet", "B").set("selectbox", "Sheet", "A").used()
    assert r.items == tuple(FILMS[1:])


def test_a_wrong_role_can_be_undone():
    page = Page(wide()).set("selectbox", "Role of Up", "user")
    assert triples(page.set("selectbox", "Role of Name", "user").used()) == set(RATED)


def test_each_odd_value_is_listed_and_mapped():
    page = Page(wide(lambda r: {None: "Not Sure", 5: "Superb"}.get(r, r)))
    assert [line.value for line in page.app.text] == [
        "“Superb” × 4 (line 2)",
        "“Not Sure” × 3 (line 2)",
    ]
    assert page.set("pills", "Meaning of Superb", 5).asks
    assert triples(page.set("pills", "Meaning of Not Sure", "Not rated").used()) == set(RATED)


def test_a_question_about_values_puts_no_role_in_doubt():
    page = Page(wide(lambda r: r or "Not Sure", Result=["OK"] * 5))
    assert (page.asks, page.find("selectbox", "Role of Result").value) == (True, "skip")


def test_roles_can_be_changed():
    page = Page(
        text([("user", "item", "rating", "mine"), *((u, f, 1 + r % 2, r) for u, f, r in RATED)])
    )
    page.set("selectbox", "Role of mine", "rating").set("selectbox", "Role of user", "item")
    assert triples(page.used()) == {(film, user, r) for user, film, r in RATED}

    page = Page(wide(Age=[19, 20, 19, 22, 20])).set("selectbox", "Role of Up", "skip")
    r = page.set("selectbox", "Role of Name", "item").used()
    assert (r.users, r.items) == (tuple(FILMS[1:]), tuple(ROWS))


def test_the_sheet_the_header_the_sides_and_the_scale_can_be_changed():
    page = Page(workbook(A=ONES, B=[["Who", "A", "B", "C", "D"], *WIDE]))
    page.set("selectbox", "Sheet", "B").set("selectbox", "Header row", 2)
    r = page.set("checkbox", "Swap", True).set("number_input", "Highest", 7).used()
    assert (triples(r), r.scale) == ({(film, user, r) for user, film, r in RATED}, (1, 7))


def test_a_table_is_shown_below_a_long_preamble():
    page = Page("# a remark\n" * 30 + wide())
    assert page.find("selectbox", "Header row").value == 31
    assert "<b title" in page.app.get("html")[1].proto.body


@given(st.text(',;\t\n" a1.5?-#', min_size=1, max_size=40))
@settings(max_examples=25, suppress_health_check=list(HealthCheck))
def test_any_file_leaves_a_way_on(content):
    assert Page(content).find("button", "Start again")


def test_counts_stay_counts_however_few():
    page = Page("user,song,plays\na,x,30\na,y,1\nb,x,2\n")
    assert "counts or clicks" in page.app.markdown[0].value
    assert page.used().implicit


def test_titles_can_come_later_by_themselves():
    page = Page(LARGE)
    page.used()
    r = Page(tab=page.tab).upload("film1,Up,Family|Comedy\nfilm2,Heat,Crime\n", box=1).left()
    assert (r.items[:3], r.genres[0]) == (("Up", "Heat", "film4"), ("Family", "Comedy"))


def test_a_paste_changes_nothing_until_used_and_outlives_the_server():
    page = Page().set("text_area", "Copy cells", "\tUp\tHeat\nAna\t4\t3\nBo\t2\t")
    page.press("Read this table").press("← Other data")
    assert page.tab.settings.source.example == "lecture"
    again = Page(tab=page.tab.draw().reload())
    assert again.press("Read this table").used().get("Bo", "Up") == 2


def test_the_histogram_counts_every_rating():
    bars = histogram(understand(wide().encode(), None, Choices()).ratings)["data"][0]
    assert (bars["x"], bars["y"]) == (list("12345"), [3, 3, 4, 3, 4])
    plays = text([("user", "song", "plays"), *((n % 2, n, n) for n in range(1, 33))])
    bars = histogram(understand(plays.encode(), None, Choices()).ratings)["data"][0]
    assert dict(zip(bars["x"], bars["y"], strict=True)) == {
        "1+": 1,
        "2+": 2,
        "4+": 4,
        "8+": 8,
        "16+": 16,
        "32+": 1,
    }


def test_each_tab_gets_its_own_upload_back_and_another_browser_gets_none():
    first = Tab("user-based").paste(LARGE)
    link, browser = first.link, first.visitor.browser
    first.paste(LARGE.replace("secret", "other"))
    assert Visitor(link, browser).upload.ratings.users[0] == "secret0"
    assert Visitor(link).upload is None


def test_an_upload_is_freed_on_time_while_its_session_lives():
    tab = Tab("user-based").paste(LARGE)
    for page in course():
        tab.go(tab.view.link(page, newcomer=True))
    held, visitor = weakref.ref(tab.visitor.upload.ratings), tab.visitor
    uploads.keep(visitor.browser, uploads.DRAFT, uploads.Draft("file", b"1,2"))
    del tab
    uploads.sweep(time.time() + 2 * 3600 - 60)
    gc.collect()
    assert held() is not None
    uploads.sweep(time.time() + 2 * 3600 + 1)
    assert (held(), uploads.draft(visitor.browser)) == (None, None)


def test_a_full_server_refuses_and_takes_nothing_from_others(monkeypatch):
    monkeypatch.setattr(uploads, "MOST_BYTES", 1000)
    uploads.keep("first", uploads.DRAFT, uploads.Draft("file", bytes(900)))
    assert "no room" in Page(wide() * 2).tab.visitor.notice
    assert "no room" in Page("A,B\n1,2\n3,4").app.error[0].value  # once it has been read
    assert uploads.draft("first")


def test_one_browser_cannot_fill_the_server():
    for key in "abcd":
        uploads.keep("me", key, uploads.Upload(key, Ratings.from_matrix([[1]])))
    assert sorted(uploads.of("me")) == ["b", "c", "d"]


def test_a_large_file_is_read_by_the_worker_once_for_the_latest_choices(monkeypatch):
    asked, started, go_on, visitor = [], threading.Event(), threading.Event(), Visitor()

    def worker(visitor, work, data, titles, choices):
        asked.append(choices.sheet)
        started.set()
        go_on.wait(30)
        return Reading(obstacle=RefusalError("Read."))

    monkeypatch.setattr(jobs, "wait_for", worker)
    uploads.keep(visitor.browser, uploads.DRAFT, uploads.Draft("file", bytes(200_000)))
    reruns = [threading.Thread(target=drafts.read, args=[visitor]) for _ in range(4)]
    for rerun, sheet in zip(reruns, "abcd", strict=True):
        drafts.revise(visitor.browser, sheet=sheet)
        rerun.start()
        started.wait(30)
    go_on.set()
    for rerun in reruns:
        rerun.join()
    drafts.read(visitor)
    assert asked == ["a", "d"]


def test_a_rating_that_nobody_gave_is_a_gap_in_the_histogram():
    bars = histogram(Ratings.from_matrix([[1, 2], [5, 5]]))["data"][0]
    assert (bars["x"], bars["y"]) == (["1", "2", "3", "4", "5"], [1, 1, 0, 0, 2])


def test_a_file_that_the_server_has_dropped_is_no_upload(monkeypatch):
    there = BytesIO(b"a,b")
    monkeypatch.setattr(files.st, "session_state", {"gone": DeletedFile("id"), "there": there})
    assert (files.uploaded("gone"), files.uploaded("there")) == (None, there)

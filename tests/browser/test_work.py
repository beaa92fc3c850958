"""The ways to lose work that only a real browser has."""

import json

import pytest
from playwright.sync_api import expect

from benchmarks import servers
from benchmarks.servers import settle
from tests.browser.steps import PHONE, follow, press, type_in
from tests.browser.tab import until

SLOW_LINK = """() => {
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) { setTimeout(() => send.call(this, data), 100); };
}"""
FILL_STORAGE = """() => {
  for (let size = 1 << 22, n = 0; size; ) {
    try { localStorage.setItem(`other${n++}`, "x".repeat(size)); } catch { size >>= 1; }
  }
}"""
LIKE_SAFARI = """() => {
  const replace = history.replaceState.bind(history);
  window.calls = 0;
  history.replaceState = (...all) => {
    if (++calls === 2) throw new DOMException("Too many", "SecurityError");
    replace(...all);
  };
}"""


def exported(page):
    def download():
        with page.expect_download() as saved:
            press(page, "Export")
        return saved.value

    # Just after a restart, the button still names the last server's file, and the download fails.
    file = until(download, lambda file: not file.failure())
    return json.loads(file.path().read_text())["attempts"]


@pytest.mark.parametrize("leave", ["reload", "go_back"])
def test_what_is_still_being_typed_survives(visit, leave):
    page = visit("similarity")
    follow(page, "User-based")
    page.get_by_label("U2, M3", exact=True).fill("1")
    getattr(page, leave)()
    expect(page.locator("h1")).to_have_text("User-based" if leave == "reload" else "Similarity")
    settle(page)
    page.reload()
    expect(page.get_by_label("U2, M3", exact=True)).to_have_value("1")


def test_an_exam_answer_survives_leaving_at_once_for_the_plain_address(visit, server):
    page = visit("quiz", tab="exam", exam=7)
    page.get_by_label("Your answer to question 8").fill("0.42")
    page.goto(f"{server.url}/quiz")
    press(page, "Resume it")
    expect(page.get_by_label("Your answer to question 8")).to_have_value("0.42")


def test_a_matrix_is_kept_for_a_new_tab(visit, server):
    page = visit("user-based")
    type_in(page, "U2, M3", "1")
    press(page, "Reset")
    other = page.context.new_page()
    other.goto(f"{server.url}/user-based")
    press(other, "Go back to it")
    expect(other.locator(".answer")).to_contain_text("2.38")


@pytest.mark.parametrize("pause", [0, 350])
def test_a_double_click_removes_one_column(visit, pause):
    page = visit("user-based")
    page.evaluate(SLOW_LINK)
    page.get_by_label("Name of M2").click()
    page.get_by_role("button", name="Remove M2").hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.wait_for_timeout(pause)
    settle(page)
    assert page.locator(".matrix thead textarea").all_text_contents() == ["M1", "M3", "M4"]


def test_progress_left_open_through_a_restart_exports_whole(visit):
    with servers.lab() as first:
        page = visit("quiz", on=first.url, tab="concepts")
        press(page, "Jaccard on purchase histories", exact=False)
        press(page, "Progress")
    with servers.lab(first.port):
        page.get_by_role("dialog").wait_for(state="hidden")
        assert [attempt["score"] for attempt in exported(page)] == [0]


def test_a_full_browser_still_exports_its_answers(visit):
    page = visit("quiz", tab="concepts")
    page.evaluate(FILL_STORAGE)
    press(page, "Jaccard on purchase histories", exact=False)
    expect(page.locator(".notices")).to_contain_text("will not store")
    press(page, "Progress")
    assert len(exported(page)) == 1


def test_a_reload_that_began_before_the_address_caught_up_loses_nothing(visit):
    page = visit("long-tail")
    type_in(page, "Or type n", "101")
    began_at = until(lambda: page.evaluate("location.href"), lambda url: "?s=" in url)
    type_in(page, "Or type n", "140")
    until(lambda: page.evaluate("location.href"), lambda url: url != began_at)
    # The page that is leaving has the new address, and the one that arrives has the old.
    page.add_init_script(f"history.replaceState(null, '', '{began_at}')")
    page.reload()
    expect(page.locator(".answer")).to_contain_text("holds 140 of")
    page.goto(began_at)  # but a link that is opened on purpose means what it says
    expect(page.locator(".answer")).to_contain_text("holds 101 of")


def test_dragging_stays_under_safaris_limit_and_survives_a_throw(visit):
    page = visit("long-tail")
    page.evaluate(LIKE_SAFARI)
    began = page.evaluate("performance.now()")
    for shelf in range(101, 141):
        page.get_by_label("Items on the shelf").first.fill(str(shelf))
        settle(page)
    calls, now = page.evaluate("[calls, performance.now()]")
    assert 2 < calls <= 1 + (now - began) * 100 / 30_000
    page.reload()
    expect(page.locator(".answer")).to_contain_text("holds 140 of")


def test_the_lecturers_address_on_a_phone_is_the_students_view(visit):
    page = visit("quiz", window=PHONE, projector=True)
    expect(page.get_by_label("Dot product")).to_be_visible()
    expect(page.locator(".clicker")).to_have_count(0)

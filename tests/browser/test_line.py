"""Edits take the lesson's own websocket, and Streamlit's whenever that one cannot answer."""

import json

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.servers import settle
from recsys_lab.engine.line import PATH
from tests.browser.steps import press, type_in

# What each socket is sent. `lose` makes the line drop instead, as a weak signal would.
WATCH = """() => {
  const send = WebSocket.prototype.send;
  window.sentTo = [];
  WebSocket.prototype.send = function (message) {
    const name = this.url.split("/").pop();
    if (name === "line" && window.lose) return this.close();
    sentTo.push(name);
    send.call(this, message);
  };
}"""


def watched(visit):
    page = visit("user-based")
    type_in(page, "U2, M3", "2")  # by now the line is open
    settle(page)
    page.evaluate(WATCH)
    return page


def test_an_edit_needs_no_rerun_but_a_dialog_does(visit):
    page = watched(visit)
    type_in(page, "U2, M3", "1")
    expect(page.locator(".answer")).to_contain_text("2.38")
    assert page.evaluate("sentTo") == ["line"]
    press(page, "Share")
    expect(page.locator("#share-link")).to_be_visible()
    assert page.evaluate("sentTo") == ["line", "line", "stream"]


def test_an_edit_survives_a_line_that_drops(visit):
    page = watched(visit)
    page.evaluate("window.lose = true")
    type_in(page, "U2, M3", "1")
    expect(page.locator(".answer")).to_contain_text("2.38")
    type_in(page, "U3, M3", "1")
    expect(page.locator(".answer")).to_contain_text("1.97")  # (0.965 + 0.423 + 0.658×4) / 2.046
    assert set(page.evaluate("sentTo")) == {"stream"}


def test_the_line_serves_neither_a_foreign_page_nor_an_unknown_tab(server):
    address = f"ws://127.0.0.1:{server.port}{PATH}"
    with pytest.raises(InvalidStatus, match="403"):
        connect(address, origin="http://localhost:1", proxy=None)
    with connect(address, proxy=None) as line:
        line.send(json.dumps({"id": "1", "link": "", "events": [], "tab": "unknown"}))
        assert json.loads(line.recv()) == {"declined": "1"}


def test_a_late_reply_is_announced_and_more_taps_are_not_saved_up(visit):
    page = visit("learn", scene="cosine")
    page.evaluate(
        """() => {
          const [send, held] = [WebSocket.prototype.send, []];
          WebSocket.prototype.send = function (message) { held.push([this, message]); };
          window.release = () => {
            WebSocket.prototype.send = send;
            for (const [socket, message] of held) send.call(socket, message);
          };
        }"""
    )
    step, late = page.get_by_role("button", name="Step 1 of 4"), page.locator("html[data-late]")
    step.click()
    expect(late).to_be_attached()
    step.click()
    step.click()
    page.evaluate("release()")
    expect(late).not_to_be_attached()
    settle(page)
    expect(page.locator(".step")).to_have_count(1)

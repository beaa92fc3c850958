from playwright.sync_api import expect

from benchmarks.servers import settle
from tests.browser.steps import PHONE, drawn


def test_a_corner_button_never_lies_under_a_finger_that_edits(visit):
    page = visit("user-based", window=PHONE)
    for label in ("Name of M2", "Name of U1", "U2, M2"):
        page.get_by_label(label, exact=True).tap()
        button = page.locator(".corner:visible").bounding_box()
        assert button["x"] + button["width"] <= page.get_by_label("Name of M1").bounding_box()["x"]
        assert button["y"] + button["height"] <= page.get_by_label("Name of U1").bounding_box()["y"]


def test_a_failed_download_of_plotly_is_tried_again(visit, server):
    page, failed = visit(), []
    page.route("**/plotly.js", lambda route: failed.append(route.abort()), times=1)
    page.goto(f"{server.url}/user-based")
    settle(page)
    assert failed
    assert drawn(page, "pull")


def test_a_popover_far_down_a_page_shows_its_button(visit):
    page = visit("quiz", window={"viewport": {"width": 390, "height": 400}}, tab="progress")
    page.get_by_role("button", name="Reset…").click()
    expect(page.get_by_role("button", name="Yes, erase it")).to_be_in_viewport(ratio=1)

"""The whole run on one screen."""

import json

import pytest
from playwright.sync_api import expect

from benchmarks.servers import settle
from tests.browser.steps import PHONE, drawn, press, type_in
from tests.browser.tab import until
from tests.browser.test_hall import serious_faults

IN_VIEW = """(e) => {
  const { top, bottom, left, right } = e.getBoundingClientRect();
  const onTop = e.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
  return top >= 0 && bottom <= innerHeight && onTop;
}"""
THE_RUN = "[data-play=toggle]", ".edges", "[data-figure=plane]", "[data-figure=cost]", ".value"


@pytest.mark.parametrize(
    "screen", [{}, {"projector": True}, {"projector": True, "clicks": 4}, {"window": PHONE}]
)
def test_the_whole_run_is_on_the_first_screen(visit, screen):
    page = visit("factorization", **screen)
    assert [part for part in THE_RUN if not page.locator(part).evaluate(IN_VIEW)] == []


def test_on_a_phone_an_edit_shows_its_effect_on_the_same_screen(visit):
    page = visit("factorization", window=PHONE, at_step=80)
    assert page.locator(".lab").bounding_box()["height"] < 1800
    type_in(page, "U3, M4", "1")
    cell = page.locator(".edges [data-cell='ra2.3']")
    expect(cell).to_contain_text("rated 1")
    assert cell.evaluate(IN_VIEW)
    assert page.get_by_label("U3, M4", exact=True).evaluate(IN_VIEW)


def test_typed_factors_multiply_out_and_then_play(tab):
    tab.open("factorization")
    tab.press("Romance and action")
    tab.press("Type the start")
    tab.type_in("[aria-label='Factor 2 of Ana']", "3")
    tab.shows(".edges [data-cell='ra0.3']", "2.7")  # 0 × 0 + 3 × 0.9
    tab.click("[data-play=toggle]")
    tab.shows(".answer h2", "at step 40")
    tab.shows(".edges [data-cell='x3.1']", "0.9")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_als_and_typing_are_accessible(visit, theme):
    page = visit("factorization", method="als", at_step=5, theme=theme, held_out=[(0, 0)])
    expect(page.locator(".equations")).to_contain_text("Equation 2")
    assert serious_faults(page) == []
    press(page, "Type the start")
    assert serious_faults(page) == []


def test_a_dot_on_the_film_map_can_be_picked(tab):
    tab.open("film-map", genre="Western")
    tab.shows(".chosen-film", "Pulp Fiction")
    middle = "(e) => (({x, y, width}) => [x + width / 2, y + width / 2])(e.getBoundingClientRect())"
    dot = [round(at) for at in until(lambda: tab.each("[data-figure=map] .point", middle))[0]]
    tab.engine.move(*dot)
    tab.shows("[data-figure=map] .hovertext", "Dances with Wolves")
    tab.engine.click(*dot)
    tab.shows(".chosen-film", "Dances with Wolves")


def test_the_film_map_zooms_and_drags_and_a_link_keeps_the_view(visit):
    page = visit("film-map")
    press(page, "Zoom in")
    zoomed, address = drawn(page, "map"), page.url
    box = page.locator("[data-figure=map]").bounding_box()
    page.mouse.move(box["x"] + 400, box["y"] + 200)
    page.mouse.down()
    page.mouse.move(box["x"] + 200, box["y"] + 260, steps=4)
    page.mouse.up()
    page.wait_for_url(lambda url: url != address and "s=" in url)
    settle(page)
    page.wait_for_timeout(500)  # the address is written a little after the reply
    dragged = drawn(page, "map")
    page.reload()
    settle(page)
    assert drawn(page, "map") == dragged != zoomed


def test_on_a_phone_you_move_on_the_screen_where_you_rate(visit):
    page = visit("film-map", window=PHONE)
    page.locator(".to-rate .stars").last.get_by_role("button").last.tap()
    expect(page.locator("[data-figure=map]")).to_contain_text("You")
    assert page.locator("[data-figure=map]").evaluate(IN_VIEW)
    assert serious_faults(page) == []


def test_an_edit_restyles_only_a_small_part_of_the_page(visit, browser):
    page = visit("factorization")
    browser.start_tracing(page=page, categories=["devtools.timeline"])
    type_in(page, "U1, M1", "4.9")
    events = json.loads(browser.stop_tracing())["traceEvents"]
    restyled = [e["args"].get("elementCount", 0) for e in events if e["name"] == "UpdateLayoutTree"]
    assert 0 < max(restyled) < page.locator(".lab *").count() / 2

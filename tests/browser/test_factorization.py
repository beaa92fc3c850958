"""The whole run on one screen."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import PHONE, press, type_in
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
    tab.shows(".edges [data-cell='ra0.3']", "2.70")  # 0 × 0 + 3 × 0.9
    tab.click("[data-play=toggle]")
    tab.shows(".answer h2", "at step 40")
    tab.shows(".edges [data-cell='x3.1']", "0.90")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_als_and_typing_are_accessible(visit, theme):
    page = visit("factorization", method="als", at_step=5, theme=theme, held_out=[(0, 0)])
    expect(page.locator(".equations")).to_contain_text("Equation 2")
    assert serious_faults(page) == []
    press(page, "Type the start")
    assert serious_faults(page) == []

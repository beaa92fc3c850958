"""The guided course, as a student and a lecturer go through it."""

import pytest
from playwright.sync_api import expect

from benchmarks.servers import settle
from recsys_lab.learn import library
from recsys_lab.learn.path import read_path
from tests.browser.steps import PHONE, press
from tests.browser.tab import labelled, until
from tests.browser.test_hall import STICKING_OUT, serious_faults

STOPS = read_path(library.served_text()).stops
HAS_MORE_BELOW = "box => box.scrollHeight - box.scrollTop - box.clientHeight >= 1"
OUT_OF_SIGHT = """(css) => [...document.querySelectorAll(css)].filter((e) => {
  const { top, bottom, height } = e.getBoundingClientRect();
  const frame = e.closest(".telling")?.getBoundingClientRect() ?? { top: 0, bottom: innerHeight };
  return height && (top < frame.top - 1 || bottom > Math.min(frame.bottom, innerHeight) + 1);
}).map((e) => e.textContent.slice(0, 40))"""


def forward(page):
    page.keyboard.press("PageDown")
    settle(page)


def test_the_clicker_runs_the_whole_lecture_with_all_that_is_needed_on_screen(visit):
    page = visit("learn", projector=True)
    for stop in STOPS:
        forward(page)
        expect(page.locator("h1")).to_have_text(stop.scene.title)
        needed = ".stage > *, .stage tr, .text, .question, .choices li, .guess, .way-on"
        assert page.evaluate(OUT_OF_SIGHT, needed) == [], stop.id
        for _ in range(stop.scene.clicks):
            forward(page)
            assert page.evaluate(OUT_OF_SIGHT, ".after") == [], stop.id
        # A long solution takes more presses, and no step of it is skipped.
        while stop.scene.check and page.locator(".telling").evaluate(HAS_MORE_BELOW):
            forward(page)
            expect(page.locator("h1")).to_have_text(stop.scene.title)
    forward(page)
    expect(page.locator(".chapters")).to_be_visible()


def test_every_scene_fits_a_phone(visit):
    page = visit("learn", window=PHONE)
    for stop in STOPS:
        forward(page)
        expect(page.locator("h1")).to_have_text(stop.scene.title)
        assert page.evaluate(OUT_OF_SIGHT, "h1, .stage > *") == [], stop.id
        for _ in range(0 if stop.scene.check else stop.scene.clicks):
            forward(page)
        in_view = ".after, .stage .matrix" if stop.scene.steps else ".after"
        assert page.evaluate(OUT_OF_SIGHT, in_view) == [], stop.id
        assert page.evaluate(STICKING_OUT) == [], stop.id


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_each_kind_of_scene_passes_axe(visit, theme):
    page = visit("learn", theme=theme)
    assert serious_faults(page) == []
    for scene in ("hits", "shelf", "cosine", "blanks", "problem-2"):
        page.get_by_role("button", name=next(s.scene.title for s in STOPS if s.id == scene)).click()
        settle(page)
        assert serious_faults(page) == [], scene
        page.locator(".way-on .spread > button").last.click()
        settle(page)
        page.wait_for_timeout(400)  # the answer fades in
        assert serious_faults(page) == [], scene
        press(page, "☰ Contents")


def test_from_start_into_the_course_and_back_again_later(tab):
    tab.open("")
    tab.click(f".rate {labelled('5 of 5')}")
    tab.shows(".picks li", "Because you gave Forrest Gump (1994) a 5.")
    tab.click(".way-in a")
    tab.shows("h1", "A few hits")
    tab.run("() => document.querySelector('.track input').focus()")
    tab.keys("ArrowLeft", "ArrowLeft")
    tab.press("Lock in my guess")
    assert tab.each(".track b") == ["You 40%", "It is 54.7%"]
    tab.press("54.7%")
    tab.shows(".inside", "Demand for the tail")
    tab.press("Next")
    tab.open("learn")
    tab.press("Continue: How big")
    tab.shows("h1", "How big")


def test_back_and_forward_walk_the_scenes(tab):
    def go(by, title):
        tab.run("(by) => history.go(by)", by)
        tab.shows("h1", title)
        tab.settle()

    tab.open("", (390, 844))
    tab.click(".way-in a")
    tab.shows("h1", "A few hits")
    tab.press("Lock in my guess")
    tab.press("Next")
    tab.press("Show me")
    tab.press("Next")
    tab.click(".tools button", "◐")
    tab.settle()
    go(-2, "A few hits")  # neither the reveal nor the theme made an entry
    assert tab.each(".lab", "(e) => e.dataset.theme") == ["dark"]
    go(1, "How big")
    tab.reload()
    tab.shows("h1", "How big")
    go(1, "has to go on")
    tab.press("Contents")
    go(-1, "has to go on")
    go(-1, "How big")
    go(-2, "How does it know")
    tab.click(".way-in a", "Continue")
    tab.shows("h1", "How big")


def test_back_finds_a_scene_as_it_was_left_even_from_another_page(tab):
    tab.open("learn", scene="problem-2")
    tab.type_in(labelled("Your answer"), "0.9215")
    tab.press("Next chapter")
    tab.shows("h1", "Will Ana like Heat?")
    tab.engine.back()
    tab.shows(".verdict", "Right")
    tab.click(".further a", "Explore")
    tab.shows("h1", "Similarity")
    tab.engine.back()
    tab.shows(".verdict", "Right")


def test_a_check_is_typed_and_diagnosed(tab):
    tab.open("learn", scene="problem-1")
    tab.type_in(labelled("Your answer"), "2.908")
    tab.shows(".diagnosis", "count of neighbours")
    tab.type_in(labelled("Your answer"), "4.26")
    tab.click(".further a", "Explore")
    tab.shows(".answer", "4.26")


def test_playing_the_run_completes_its_scene(tab):
    tab.open("learn", scene="learning")
    tab.click("[data-play=toggle]")
    tab.shows(".after", "have parted")


@pytest.mark.parametrize(("scene", "handle", "key"), [("shelf", 0, "End"), ("pull", 0, "Home")])
def test_a_scene_is_solved_on_its_picture_and_leaves_the_calculators_alone(tab, scene, handle, key):
    tab.open("learn", scene=scene)
    until(lambda: tab.each(".stage [role=slider]"))
    tab.run("(n) => document.querySelectorAll('.stage [role=slider]')[n].focus()", handle)
    tab.keys(key)
    until(lambda: tab.each(".after"))
    assert "Your work" not in tab.each(".tools button")

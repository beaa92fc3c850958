"""Streamlit's own parts round the lessons: navigation, Share, the forms, an instructor's pages."""

import io
import json
import shutil
import sys

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from benchmarks import servers
from benchmarks.servers import settle
from tests.browser.steps import follow, press, type_in

SLOW_LINK = """() => {
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) { setTimeout(() => send.call(this, data), 400); };
}"""
PAGE_COLOURS = {"light": "rgb(244, 245, 247)", "dark": "rgb(15, 19, 25)"}


@pytest.fixture(scope="module")
def start_site(tmp_path_factory):
    """Starts a copy of the app with an instructor's scripts in it."""
    site = tmp_path_factory.mktemp("site")
    for name in ("recsys_lab", "pages", "assets", ".streamlit"):
        shutil.copytree(servers.ROOT / name, site / name)
    shutil.copytree(servers.ROOT / "recsys_core", site / "recsys_core")
    shutil.copy(servers.ROOT / "app.py", site)
    example = (servers.ROOT / "docs" / "My_lesson.py").read_text("utf-8")
    endings = {
        "My_lesson": "",
        "Two": 'show(predict(ratings, "Di", "Jaws"))',
        "Refused": 'predict(ratings, "*Zed*", "Up")',
        "Broken": "1 / 0",
    }
    for name, ending in endings.items():
        (site / "pages" / f"{name}.py").write_text(example + ending, "utf-8")

    def start(port=None):
        port = port or servers.free_port()
        command = [sys.executable, "-m", "recsys_lab", "--no-browser", f"--port={port}"]
        return servers.serving(command, port, site)

    return start


@pytest.fixture(scope="module")
def site(start_site):
    with start_site() as running:
        yield running.url


def choose(page, menu, title):
    page.get_by_role("button", name=menu, exact=True).click()
    page.get_by_role("menuitem", name=title).click()


def is_on(page, title):
    expect(page.locator("h1")).to_have_text(title)


def answers(page, text):
    expect(page.locator(".answer")).to_contain_text(text)


def open_data(page):
    page.locator("[data-role=choose-data]").click()
    is_on(page, "Choose the data")


def download(page, name):
    with page.expect_download() as saved:
        page.get_by_role("button", name=name).click()
    return saved.value.path().read_text("utf-8")


def test_each_page_is_one_step_of_history(visit):
    page = visit("user-based")
    open_data(page)
    press(page, "The Alice table")
    is_on(page, "User-based")
    for title in ("Choose the data", "User-based"):
        page.go_back()
        is_on(page, title)
    expect(page.get_by_label("Name of Alice")).to_be_visible()
    page.go_forward()
    is_on(page, "Choose the data")


def test_a_new_page_starts_at_its_top_with_the_focus(visit):
    page = visit("recap")
    page.evaluate("scrollTo(0, 400)")
    follow(page, "Factorization")
    assert page.evaluate("scrollY") == 0
    page.keyboard.press("Tab")
    expect(page.locator(".stMain :focus")).to_be_in_viewport()


@pytest.mark.parametrize("by_way_of", [("Practice", "Recap"), ("More", "My lesson")])
@pytest.mark.parametrize("reload", [False, True])
def test_an_edit_just_before_a_menu_click_survives_a_slow_link(visit, site, by_way_of, reload):
    page = visit("user-based", on=site)
    page.evaluate(SLOW_LINK)
    page.get_by_label("U2, M3", exact=True).fill("1")
    choose(page, *by_way_of)
    expect(page).to_have_title(f"{by_way_of[1]} · RecSys Lab")
    if reload:
        page.reload()
    choose(page, "Calculators", "User-based")
    is_on(page, "User-based")
    answers(page, "2.38")


def test_reloading_the_data_page_is_no_trap(visit):
    page = visit("user-based")
    open_data(page)
    page.reload()
    press(page, "← Back to the lesson")
    type_in(page, "U2, M3", "1")
    answers(page, "2.38")


def test_pages_without_a_lesson_outlive_their_server(visit, start_site):
    with start_site() as first:
        on_data, on_own = visit("user-based", on=first.url), visit("user-based", on=first.url)
        open_data(on_data)
        type_in(on_own, "U2, M3", "1")
        choose(on_own, "More", "My lesson")
        is_on(on_own, "Will Ana like Up?")
    with start_site(first.port):
        press(on_data, "The Alice table")
        expect(on_data.get_by_label("Name of Alice")).to_be_visible()
        choose(on_own, "Calculators", "User-based")
        answers(on_own, "2.38")


def test_an_instructors_results_each_light_their_own_cells(visit, site):
    page = visit("user-based", on=site, theme="dark")
    choose(page, "More", "Two")
    is_on(page, "Will Ana like Up?")
    first, second = page.locator(".lab").first, page.locator(".lab").nth(1)
    # Cosines with Ana: Bo 46/√(50×45) = 0.9698, Di 24/√(34×18) = 0.9701. They gave 5 and 4.
    expect(first).to_contain_text("4.4999")
    second.locator(".step").first.hover()
    expect(second.locator("[data-cell].lit").first).to_be_visible()
    expect(first.locator(".lit")).to_have_count(0)
    expect(page.locator(".js-plotly-plot")).to_be_visible()
    expect(page.locator("h1")).to_have_css("color", "rgb(238, 241, 245)")
    expect(first).to_have_css("color", "rgb(238, 241, 245)")


@pytest.mark.parametrize(
    ("title", "said"), [("Refused", 'no user called "*Zed*"'), ("Broken", "encountered an error")]
)
def test_a_script_that_fails_harms_no_lesson(visit, site, title, said):
    page = visit("user-based", on=site)
    type_in(page, "U2, M3", "1")
    choose(page, "More", title)
    expect(page.get_by_text(said)).to_be_visible()
    page.go_back()
    is_on(page, "User-based")
    answers(page, "2.38")


@pytest.mark.parametrize("system", ["light", "dark"])
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_share_is_readable_and_its_code_black_on_white(visit, system, theme):
    page = visit("recap", window={"color_scheme": system}, theme=theme)
    expect(page.locator(".stAppHeader")).to_have_css("background-color", PAGE_COLOURS[theme])
    press(page, "Share")
    code = Image.open(io.BytesIO(page.locator(".qr").screenshot(animations="disabled"))).convert(
        "L"
    )
    assert (code.getpixel((3, 3)), code.getextrema()) == (255, (0, 255))
    assert Axe().run(page, "[role=dialog]").response["violations"] == []


def test_share_copies_without_https_holds_the_clicker_and_reopens(visit):
    page = visit("user-based", window={"permissions": ["clipboard-read"]}, projector=True)
    page.evaluate("window.board = navigator.clipboard; delete Navigator.prototype.clipboard")
    for close in (lambda: page.keyboard.press("Escape"), page.get_by_label("Close").click):
        press(page, "Share")
        press(page, "Copy link")
        assert page.evaluate("board.readText()") == page.locator("#share-link").input_value()
        page.keyboard.press("PageDown")
        close()
        expect(page.get_by_role("dialog")).to_have_count(0)
    page.keyboard.press("PageDown")
    settle(page)
    expect(page.locator(".clicker")).to_contain_text("1 of")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_progress_is_exported_erased_and_imported(visit):
    page = visit("quiz", tab="concepts")
    press(page, "Jaccard on purchase histories", exact=False)
    press(page, "Progress")
    record, stored = (
        download(page, "Export"),
        "Object.keys(localStorage).join().includes('attempt')",
    )
    assert len(json.loads(record)["attempts"]) == 1
    assert page.evaluate(stored)
    press(page, "Reset…")
    press(page, "Yes, erase it")
    expect(page.get_by_text("Erase all your progress")).to_be_hidden()
    page.wait_for_function(f"!{stored}")
    file = {"name": "p.json", "mimeType": "application/json", "buffer": record.encode()}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.locator(".notices")).to_contain_text("Imported 1 attempt,")
    page.reload()
    assert download(page, "Export") == record


@pytest.mark.parametrize("path", ["", "teach"])
def test_the_whole_page_passes_axe_against_the_systems_theme(visit, path):
    page = visit(path, theme="dark")
    page.wait_for_load_state("networkidle")
    found = Axe().run(page)
    assert not found.violations_count, found.generate_report()


def test_a_first_visit_is_near_two_megabytes_with_no_icon_font(visit):
    page = visit("user-based")
    sizes = page.evaluate(
        "performance.getEntriesByType('resource').map(r => [r.name, r.transferSize])"
    )
    assert 1e6 < sum(size for _, size in sizes) < 2.1e6
    assert not [
        name for name, size in sizes if size > 999 and ("icons" in name or "Material" in name)
    ]

"""From a class's survey to the lessons, by way of the Data page."""

import base64
import sys

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks import servers
from tests.browser.steps import PHONE, press, streamlit_holds_a_file
from tests.browser.tab import until
from tests.lab.surveys import google_form, microsoft_form, text

# Invented: half the class likes the odd films and half the even ones, give or take a star.
RANDOM = np.random.default_rng(0)
FILMS = [f"Film {letter}" for letter in "ABCDEFGHIJKL"]
CLASS = {
    f"Secret {u}": [
        None if RANDOM.random() < 0.2 else int(1 + 3 * ((u + f) % 2) + RANDOM.integers(2))
        for f in range(len(FILMS))
    ]
    for u in range(60)
}
RATED = sum(r is not None for row in CLASS.values() for r in row)


def upload(page, content, name="class.csv"):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").first.set_input_files(file)
    page.locator(".saved-column").first.wait_for()


def open_data(page):
    page.locator("[data-role=choose-data]").click()
    expect(page.locator("h1")).to_have_text("Choose the data")


@pytest.mark.parametrize("form", [google_form, microsoft_form])
def test_a_form_goes_from_upload_to_a_sensible_compare(visit, form):
    page = visit("compare")
    open_data(page)
    upload(page, form(CLASS, FILMS))
    if form is google_form:
        page.get_by_text("Not rated", exact=True).first.click()
    expect(page.get_by_text(f"{RATED} ratings by 60 users of 12 items")).to_be_in_viewport()
    expect(page.locator(".st-key-as-read .point")).to_have_count(5)  # with a gap at 3
    press(page, "Use these ratings")
    expect(page.locator("h1")).to_have_text("Compare")
    expect(page.locator("[data-role=choose-data]")).to_contain_text("class.csv")

    def rmse(method):
        row = page.locator("table.results tr", has_text=method).first
        return float(row.locator("td").first.inner_text().split()[0])

    # Two camps three stars apart, and half a star of noise: the mean is off by √(1.5² + 0.5²).
    assert rmse("Global mean") == pytest.approx(1.58, abs=0.15)
    assert rmse("Factorization") < 0.75 * rmse("Global mean")


def test_an_upload_survives_a_reload_and_is_seen_by_nobody_else(visit, server):
    page = visit("similarity")
    open_data(page)
    upload(page, microsoft_form(CLASS, FILMS))
    assert not streamlit_holds_a_file(page, server)
    page.reload()
    press(page, "Use these ratings")
    expect(page.locator("h1")).to_have_text("Similarity")
    page.reload()
    expect(page.locator(".lesson")).to_contain_text("Secret")
    assert "recsys_lab" not in page.evaluate("document.cookie")

    other = visit()
    other.goto(page.url)
    expect(other.locator(".notices")).to_contain_text("made with an uploaded file")
    assert "Secret" not in other.content()
    open_data(other)
    assert "class.csv" not in other.content()


def test_a_file_is_freed_though_nobody_visits(visit):
    hasty = "from recsys_lab.state import uploads as u; u.HOURS, u.SWEEP_SECONDS = 3 / 3600, 0.2"
    start, port = (
        "import runpy; runpy.run_module('recsys_lab', run_name='__main__')",
        servers.free_port(),
    )
    command = [sys.executable, "-c", f"{hasty}; {start}", "--no-browser", f"--port={port}"]
    with servers.serving(command, port) as server:
        page = visit("data", on=server.url)
        upload(page, google_form())
        page.goto("about:blank")
        page.wait_for_timeout(5000)
        page.goto(f"{server.url}/data")
        expect(page.locator("h1")).to_have_text("Choose the data")


def test_kept_work_and_a_paste_are_there_after_a_reload(visit):
    page = visit("item-based")
    page.get_by_label("U2, M3", exact=True).fill("1")
    page.keyboard.press("Enter")
    open_data(page)
    page.get_by_label("Copy cells").fill("\tUp\tHeat\nAna\t5\t3\nBo\t4\t")
    press(page, "The Alice table")  # a mistap
    expect(page.get_by_label("Name of Alice")).to_be_visible()
    open_data(page)
    page.reload()
    expect(page.get_by_label("Copy cells")).to_have_value("\tUp\tHeat\nAna\t5\t3\nBo\t4\t")
    press(page, "but U2 on M3 is 1", exact=False)
    expect(page.locator("h1")).to_have_text("Item-based")
    expect(page.get_by_label("U2, M3", exact=True)).to_have_value("1")


def test_on_a_phone_the_preview_comes_into_view(visit):
    page = visit("data", window=PHONE)
    page.get_by_label("Copy cells").fill("\tUp\tHeat\nAna\t5\t3\nBo\t4\t")
    page.get_by_role("button", name="Read this table").tap()
    expect(page.get_by_role("button", name="Use these ratings")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_hostile_names_show_as_typed(visit):
    names = ["![x](http://a.test/x.png)", "www.a.test :smile: $x$", "<b>a@b.test</b> :red[**x**]"]
    page = visit("data")
    rows = [["Name", *names, "Up"], ["Ana", "x", "x", "x", names[0]], ["Bo", "y", "z", "w", 2]]
    rows += [["Cy", "s", "t", "u", names[1]], ["Di", "p", "q", "r", 3]]
    upload(page, text(rows).encode(), names[2])

    def shown(selector):
        assert page.locator(".stMain :is(a, img, .katex)").count() == 0
        return page.locator(selector).inner_text().replace("\u2060", "")

    assert all(name in shown(".st-key-question") for name in names)  # which holds the items?
    page.locator(".st-key-question button").first.click()
    rest = page.get_by_role("button", name="The rest are not rated")
    expect(rest).to_be_visible()
    assert all(name in shown(".st-key-question") for name in names[:2])
    rest.click()
    expect(page.get_by_text("Skipped")).to_be_visible()
    assert f"Skipped: {', '.join(names[1:])}." in shown(".st-key-as-saved")
    page.get_by_role("button", name="Other data").click()
    expect(page.get_by_text("Go on with")).to_be_visible()
    assert f"Go on with {names[2]}" in shown(".st-key-data")


def test_both_engines_read_a_file_and_keep_it_through_a_reload(tab):
    tab.open("data")
    until(lambda: tab.each("input[type=file]"))
    tab.run(
        """(encoded) => {
          const picked = new DataTransfer(), box = document.querySelector("input[type=file]");
          picked.items.add(new File([atob(encoded)], "class.csv"));
          box.files = picked.files;
          box.dispatchEvent(new Event("change", { bubbles: true }));
        }""",
        base64.b64encode(google_form(CLASS, FILMS)).decode(),
    )
    tab.click(".st-key-question button", "Not rated")
    tab.shows(".st-key-outcome", f"{RATED} ratings")
    tab.reload()
    tab.click("button", "Use these ratings")
    tab.shows(".answer", "Secret")

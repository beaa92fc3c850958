import numpy as np
from playwright.sync_api import expect

from benchmarks.servers import settle
from recsys_core import factorize
from tests.browser.steps import drawn, follow, lit_cells, press, type_in

COUNT_MESSAGES = """() => {
  const send = WebSocket.prototype.send;
  window.sent = 0;
  WebSocket.prototype.send = function (message) { sent++; send.call(this, message); };
}"""


def test_pointing_lights_cells_and_the_reverse(visit):
    page = visit("similarity")
    page.locator(".step").nth(1).focus()
    assert lit_cells(page) == {"ra0.0", "ra2.0", "ra3.0"}
    page.locator(".step .own").nth(1).hover()
    assert lit_cells(page) == {"ra0.1"}
    page.get_by_label("U4, M1", exact=True).hover()
    assert page.locator(".own.lit").all_text_contents() == ["2", "2"]


def test_the_matrix_by_keyboard_alone(visit):
    page = visit("user-based")
    page.get_by_label("U1, M1", exact=True).focus()
    for key in ("ArrowDown", "ArrowRight", "ArrowRight", "9", "ArrowDown", "Backspace", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".fault")).to_contain_text("9 for U2 on M3 is outside the scale")
    expect(page.locator(".answer")).to_contain_text("4.59")  # U2's 5 and U4's 4, without U3
    expect(page.get_by_label("U4, M3", exact=True)).to_be_focused()
    page.keyboard.press("Alt+Enter")
    expect(page.locator(".answer")).to_contain_text("U4 on M3")
    settle(page)
    for _ in range(2):
        page.keyboard.press("Control+z")
    expect(page.get_by_label("U3, M3", exact=True)).to_have_value("3")


def test_quick_edits_are_never_lost(visit):
    page = visit("user-based")
    page.get_by_label("U1, M4", exact=True).focus()
    page.keyboard.type("2\n3\n4\n1")
    follow(page, "Similarity")
    page.reload()
    for user, value in zip("1234", "2341", strict=True):
        expect(page.get_by_label(f"U{user}, M4", exact=True)).to_have_value(value)


def test_the_lesson_follows_through_back_and_forward(visit):
    page = visit("similarity")
    follow(page, "User-based")
    type_in(page, "U1, M1", "1")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Similarity")
    expect(page.get_by_label("U1, M1", exact=True)).to_have_value("1")


def test_a_similarity_opens_into_its_working(visit):
    page = visit("user-based")
    press(page, "Open: Similarity of U1 and U2")
    expect(page.locator(".inside .step").first).to_contain_text("5×4+1×2=22")


def test_why_is_my_answer_different(visit):
    page = visit("similarity", between="users")
    page.get_by_text("Why is my answer different?").click()
    type_in(page, "Type your own number", "0.554")
    expect(page.locator(".diagnosis").first).to_contain_text("Blanks were counted as zero")


def test_play_pause_and_scrub_show_that_very_step(visit, lecture):
    page = visit("factorization")
    run = factorize(lecture, 2, 0.03, 0.1, 80)
    before = drawn(page, "plane")
    page.evaluate(COUNT_MESSAGES)
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("document.querySelector('[data-live=step]').textContent > 5")
    sent = page.evaluate(
        "() => { const n = sent; document.querySelector('[data-play]').click(); return n; }"
    )
    settle(page)
    assert sent == 0
    assert drawn(page, "plane") != before
    paused = int(page.locator("[data-live=step]").text_content())
    expect(page.locator(".answer")).to_contain_text(f"at step {paused}")

    page.get_by_label("Step of the run").fill("12")
    press(page, "Step forward")
    press(page, "Update")
    expect(page.locator(".part")).to_contain_text("From step 13 to 14")
    new_value = page.locator(".step", has_text="New value").locator(".result").text_content()
    assert np.isclose(float(new_value.replace("−", "-")), run.at(14)["x"][0, 2], atol=5e-4)
    expect(page.locator("[data-live='x1.0']")).to_have_text(f"{run.at(13)['x'][0, 1]:.2f}")


def test_the_landscape_stays_while_the_run_moves(visit):
    page = visit("factorization")
    page.get_by_text("More to try").click()
    press(page, "One rating")
    page.get_by_label("Step of the run").fill("50")
    settle(page)
    expect(page.locator("[data-figure=contour] image")).to_be_visible()


def test_rating_a_story_changes_the_ranking(visit):
    page = visit("content-based")
    first = page.locator(".suggestions tbody th").first
    expect(first).to_have_text("S3")
    page.get_by_label("Your rating of S1").select_option("1")
    page.get_by_label("Your rating of S2").select_option("5")
    expect(first).to_have_text("S4")


def test_a_newcomer_sees_lists_appear_and_opens_one(visit):
    page = visit("cold-start", newcomer=True)
    expect(page.locator("[data-list=items]")).to_have_count(0)
    page.get_by_role("group", name="Rate Toy Story (1995)").get_by_role("button").last.click()
    expect(page.locator("[data-list]")).to_have_count(6)
    page.locator("[data-list=items]").get_by_role("button", name="Toy Story 2").click()
    expect(page.locator(".answer")).to_contain_text("Because you gave Toy Story (1995) a 5")


def test_an_upload_is_previewed_used_and_seen_by_nobody_else(visit, tmp_path):
    lines = (
        f"secret{u},{i},{1 + u * i % 5}\n" for u in range(80) for i in range(60) if (u + i) % 4
    )
    (tmp_path / "mine.csv").write_text("user,item,rating\n" + "".join(lines))
    page = visit("user-based")
    page.locator("[data-role=choose-data]").click()
    page.locator("input[type=file]").first.set_input_files(tmp_path / "mine.csv")
    expect(page.get_by_text("3,600 ratings by 80 users of 60 items")).to_be_visible()
    press(page, "Use these ratings")
    expect(page.locator(".answer")).to_contain_text("secret0")
    press(page, "Share")
    with page.expect_download() as saved:
        press(page, "Download the data (CSV)")
    assert saved.value.path().read_text("utf-8-sig").count("\n") == 3601

    other = visit()
    other.goto(page.url)
    expect(other.locator(".notices")).to_contain_text("made with an uploaded file")
    assert "secret" not in other.content()

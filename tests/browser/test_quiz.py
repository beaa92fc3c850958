from playwright.sync_api import expect

from benchmarks.servers import settle
from tests.browser.steps import PHONE, press, streamlit_holds_a_file


def test_a_slip_is_followed_through_diagnosed_and_remembered(visit):
    # The slip is in the first step: blanks counted as zeros.
    page = visit("quiz", topic="euclidean", problem=1)
    rows = page.locator(".given tbody tr").all()
    x, y = (
        [cell.replace("?", "0") for cell in row.locator("td").all_text_contents()] for row in rows
    )
    with_zeros = sum((int(a) - int(b)) ** 2 for a, b in zip(x, y, strict=True))
    page.get_by_label("Sum of squared gaps").fill(str(with_zeros))
    page.get_by_label("Euclidean distance of U1 and U2").fill(f"sqrt({with_zeros})")
    page.keyboard.press("Enter")
    expect(page.locator(".ask.wrong .diagnosis").first).to_contain_text(
        "Blanks were counted as zero"
    )
    expect(page.locator(".ask.follows")).to_contain_text("follows correctly")
    expect(page.locator("form")).to_contain_text("1 of 2 marks")
    page.reload()
    press(page, "Progress")
    expect(page.locator(".mastery tr", has_text="Euclidean")).to_contain_text("50%")
    expect(page.locator(".queue")).to_contain_text("Euclidean distance, problem 1")


def test_two_tabs_export_reset_and_import(visit, server, tmp_path):
    first = visit("quiz", tab="concepts")
    second = first.context.new_page()
    second.goto(first.url)
    press(second, "Next question →")
    press(second, "Only the hits bring in any real money", exact=False)
    press(first, "Jaccard on purchase histories", exact=False)
    press(first, "Progress")
    expect(first.locator(".queue li")).to_have_count(2)

    with first.expect_download() as saved:
        press(first, "Export")
    (tmp_path / "damaged.json").write_text(saved.value.path().read_text()[:-9])
    first.locator("input[type=file]").set_input_files(tmp_path / "damaged.json")
    expect(first.locator(".notices")).to_contain_text("damaged")
    assert first.evaluate("localStorage.length") >= 2

    press(first, "Reset…")
    press(first, "Yes, erase it")
    expect(first.locator(".queue li")).to_have_count(0)
    first.locator("input[type=file]").set_input_files(saved.value.path())
    expect(first.locator(".queue li")).to_have_count(2)
    assert not streamlit_holds_a_file(first, server)


def test_back_from_a_solution_returns_to_that_question_of_the_review(visit):
    page = visit("quiz", window=PHONE, tab="exam", exam=100_005, exam_done=True)
    link = page.get_by_role("link", name="Open it in the calculator").nth(2)
    link.click()
    expect(page.locator("h1")).not_to_have_text("Quiz")
    settle(page)
    assert page.evaluate("scrollY") == 0
    page.go_back()
    expect(link).to_be_in_viewport()


def test_the_kinds_of_practice_fit_one_row_of_a_phone(visit):
    page = visit("quiz", window=PHONE)
    boxes = [
        one.bounding_box() for one in page.get_by_label("Kinds of practice").locator("*").all()
    ]
    assert len({box["y"] for box in boxes}) == 1
    assert max(box["x"] + box["width"] for box in boxes) <= 390

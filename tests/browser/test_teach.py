import re

from playwright.sync_api import expect

from tests.browser.steps import follow, press, type_in


def test_a_screen_becomes_practice_and_part_of_a_printed_exam(visit, tmp_path):
    def saved(name):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Download the {name}").click()
        download.value.save_as(path := tmp_path / f"{name}.html")
        return path

    page = visit("user-based", sheet_topics=["cosine"])
    press(page, "Make this a problem")
    link = page.locator("#problem-link").input_value()
    press(page, "Add to my problems")
    expect(page.get_by_role("dialog")).to_have_count(0)
    follow(page, "Teach")
    press(page, "Make 2 variants of 2 problems")
    sheets, key = saved("worksheet"), saved("key")
    first = key.read_text("utf-8")

    page.reload()
    expect(page.get_by_role("checkbox", name="Predict the rating of U1 for M3")).to_be_checked()
    press(page, "Make 2 variants of 2 problems")
    assert saved("key").read_text("utf-8") == first

    page.goto(link)
    type_in(page, "Prediction for U1 on M3", "4.26")
    expect(page.locator(".verdict")).to_contain_text("Right")

    page.context.set_offline(True)
    page.goto(sheets.as_uri())
    expect(page.get_by_text("Name:")).to_have_count(2)
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 2

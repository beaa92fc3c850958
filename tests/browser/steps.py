"""What a user does, in words that the browser tests share."""

from benchmarks.servers import settle
from recsys_lab.engine.course import pages

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def type_in(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")
    settle(page)


def press(page, name, exact=True):
    page.get_by_role("button", name=name, exact=exact).first.click()
    settle(page)


def follow(page, name):
    """Another page, by way of its menu."""
    menu = next(entry.menu for entry in pages().values() if entry.title == name)
    if menu:
        page.locator("header").get_by_role("button", name=menu, exact=True).click()
    page.get_by_role("menuitem" if menu else "link", name=name, exact=True).first.click()
    page.locator("h1", has_text=name).wait_for()
    settle(page)


def drawn(page, figure):
    """Where a plot's points are on screen."""
    points = page.locator(f"[data-figure={figure}] .point")
    return points.evaluate_all("all => all.map(point => point.getAttribute('transform'))")


def lit_cells(page):
    return set(
        page.locator(".matrix .lit").evaluate_all("all => all.map(cell => cell.dataset.cell)")
    )


def streamlit_holds_a_file(page, server):
    held = page.request.get(f"{server.url}/_stcore/metrics").text()
    assert "cache_memory_bytes" in held
    return "UploadedFileManager" in held

"""What a user does, in words that the browser tests share."""

from benchmarks.servers import settle

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def type_in(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")
    settle(page)


def press(page, name, exact=True):
    page.get_by_role("button", name=name, exact=exact).first.click()
    settle(page)


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()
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

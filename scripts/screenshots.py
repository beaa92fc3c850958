"""Remake the pictures in docs/: python -m scripts.screenshots"""

from playwright.sync_api import sync_playwright

from benchmarks import servers
from recsys_lab.state import links
from recsys_lab.state.settings import DEFAULT

PICTURES = {
    "course": ("learn", {"scene": "arrows"}),
    "user-based": ("user-based", {}),
    "factorization": ("factorization", {"at_step": 30}),
    "film-map": ("film-map", {}),
    "projector": ("similarity", {"projector": True, "clicks": 2}),
}


def main():
    with servers.lab() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=servers.find_chromium(), args=servers.QUIET
        )
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        for name, (lesson, changes) in PICTURES.items():
            page.goto(
                server.url + links.address(lesson, links.encode(DEFAULT.changed(**changes)))[1:]
            )
            servers.settle(page)
            page.wait_for_timeout(500)
            page.screenshot(path=servers.ROOT / "docs" / f"{name}.png")


if __name__ == "__main__":
    main()

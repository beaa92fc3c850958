"""Edit-to-paint and first-visit bytes in Chromium: python -m benchmarks.browser

The clock runs from the key or click to the frame after the last change to the working or a plot.
"""

from statistics import median

from playwright.sync_api import sync_playwright

from recsys_lab.state import links
from recsys_lab.state.settings import DEFAULT

from .servers import PLAIN_PAGES, QUIET, find_chromium, lab, plain_page, settle

EDITS, WARM_UP = 12, 2
CLOCK = """
window.clock = {};
for (const type of ["keydown", "pointerup"]) {
  addEventListener(type, (event) => (clock = { began: event.timeStamp }), true);
}
new MutationObserver((changes) => {
  const watched = ".katex, .js-plotly-plot, .lab .lesson";
  const inside = (node) => (node.closest ? node : node.parentElement)?.closest(watched);
  if (!changes.some((change) => inside(change.target))) return;
  requestAnimationFrame(() => setTimeout(() => (clock.painted = performance.now())));
}).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
"""


def typing(label, values):
    def edit(page, turn):
        page.get_by_label(label, exact=True).fill(values[turn % len(values)])
        page.keyboard.press("Enter")

    return edit


def pressing(label, keys):
    return lambda page, turn: page.get_by_label(label).first.press(keys[turn % len(keys)])


def unseen(label):
    """A new value each time, so that nothing comes from a cache."""
    return typing(label, [str(1.125 + quarter / 4) for quarter in range(EDITS + WARM_UP)])


def star(page, turn):
    page.locator(".stars").nth(turn % 12).get_by_role("button").nth(4 - turn // 12).click()


def star_on_the_map(page, turn):
    page.locator(".inputs .stars").nth(turn % 5).get_by_role("button").nth(4 - turn // 5).click()


def plain_edit(page, turn):
    box = page.locator("[data-testid=stDataFrame] canvas").first.bounding_box()
    page.mouse.click(box["x"] + box["width"] * 0.25, box["y"] + 52)
    page.wait_for_timeout(200)
    page.keyboard.press("Enter")
    page.locator(".gdg-input").fill(str(1 + turn / 4))
    page.wait_for_timeout(300)
    page.keyboard.press("Enter")


def choose_k(page, turn):
    page.locator(".inputs details").first.evaluate("fold => fold.open = true")
    typing("Neighbours, k", [str(5 + 3 * turn)])(page, 0)


REAL = "long-tail", "film-map"
CASES = [
    ("long-tail", {}, pressing("Items on the shelf", ["PageUp", "ArrowRight", "PageDown"])),
    ("similarity", {}, unseen("U1, M1")),
    ("user-based", {}, unseen("U1, M1")),
    ("item-based", {}, unseen("U3, M1")),
    ("content-based", {}, pressing("Your rating of S2", ["ArrowUp", "ArrowDown"])),
    ("baseline", {}, unseen("U1, M1")),
    ("factorization", {"at_step": 40}, unseen("U1, M1")),
    ("cold-start", {}, unseen("U1, M1")),
    ("compare", {}, unseen("Film 1, Predicted")),
    ("learn", {"scene": "second-rating"}, unseen("Ed, Alien")),
    ("film-map", {}, star_on_the_map),
    ("similarity", {"data": "movielens"}, pressing("Measure", ["ArrowDown", "ArrowUp"])),
    ("user-based", {"data": "movielens"}, choose_k),
    ("item-based", {"data": "movielens"}, choose_k),
    ("baseline", {"data": "movielens"}, pressing("Damping", ["End", "Home"])),
    ("cold-start", {"newcomer": True}, star),
]


def open_page(browser, url, ready, encodings=None):
    """A first visit: the page, and the megabytes that it took."""
    page = browser.new_context(viewport={"width": 1280, "height": 720}).new_page()
    page.add_init_script(CLOCK)
    sizes, network = [], page.context.new_cdp_session(page)
    network.send("Network.enable")
    if encodings:
        network.send("Network.setExtraHTTPHeaders", {"headers": {"Accept-Encoding": encodings}})
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    network.on(
        "Network.webSocketFrameReceived",
        lambda e: sizes.append(len(e["response"]["payloadData"]) * 0.75),
    )
    page.goto(url)
    ready(page)
    page.wait_for_timeout(1500)
    return page, sum(sizes) / 1e6


def milliseconds(page, edit, working, quiet):
    times = []
    for turn in range(WARM_UP + EDITS):
        before = page.locator(working).all_inner_texts()
        edit(page, turn)
        page.wait_for_timeout(quiet)
        assert page.locator(working).all_inner_texts() != before, "the edit changed nothing"
        times.append(page.evaluate("clock.painted - clock.began"))
    page.context.close()
    return median(times[WARM_UP:])


def main():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        print("| page | data | edit to paint, ms | × faster: default, tuned | first visit, MB |")
        print("|---" * 5 + "|")
        plain = []
        for kind, edit in zip(PLAIN_PAGES, (plain_edit, unseen("U1, M1")), strict=True):
            with plain_page(kind) as server:
                page, size = open_page(
                    browser, server.url, lambda p: p.wait_for_selector(".js-plotly-plot")
                )
                plain.append(milliseconds(page, edit, ".katex-html", 1500))
                print(f"| {kind} | lecture | {plain[-1]:.0f} | | {size:.2f} |", flush=True)
        with lab() as server:
            for name, changes, edit in CASES:
                address = links.address(name, links.encode(DEFAULT.changed(**changes)))
                page, size = open_page(browser, server.url + address[1:], settle)
                took = milliseconds(page, edit, ".steps, .lists, .telling", 500)
                data = "MovieLens" if {"data", "newcomer"} & {*changes} or name in REAL else "small"
                faster = ", ".join(f"{theirs / took:.1f}" for theirs in plain)
                print(f"| {name} | {data} | {took:.0f} | {faster} | {size:.2f} |", flush=True)
            _, size = open_page(browser, f"{server.url}/user-based", settle, "gzip")
            print(f"\nWith gzip only, as over a classroom's plain http: {size:.2f} MB")
            print(
                f"Playing a factorization: {frames_a_second(browser, server):.0f} frames a second"
            )


def frames_a_second(browser, server):
    page, _ = open_page(browser, f"{server.url}/factorization", settle)
    page.evaluate(
        """() => new MutationObserver(() => (window.drawn ??= []).push(performance.now()))
        .observe(document.querySelector("[data-live=step]"), { childList: true })"""
    )
    page.get_by_role("button", name="Play").click()
    page.wait_for_timeout(3000)
    return page.evaluate("(drawn.length - 1) * 1000 / (drawn.at(-1) - drawn[0])")


if __name__ == "__main__":
    main()

"""What a user does and sees, in either engine. Clicks and keys are the browser's real input."""

import time

from playwright.sync_api import Error

from recsys_lab.state import links
from recsys_lab.state.settings import DEFAULT

LAPTOP, PHONE = (1280, 720), (390, 844)
PATIENCE_S = 60

_FIND = """(css, text) => [...document.querySelectorAll(css)]
  .filter((e) => e.getClientRects().length && e.textContent.includes(text))"""
# Where to aim, once the element is on screen with nothing on top of it.
_AIM = """(e) => {
  const middle = () => {
    const { x, y, width, height } = e.getBoundingClientRect();
    return [x + width / 2, y + height / 2].map(Math.round);
  };
  if (e.contains(document.elementFromPoint(...middle()))) return middle();
  e.scrollIntoView({ block: "center" });
}"""
_SETTLED = """() => document.querySelector(".lab") &&
  !("busy" in document.documentElement.dataset) &&
  document.fonts.status === "loaded" && [...document.querySelectorAll(".plot")].every((plot) => {
    const box = plot.getBoundingClientRect();
    return plot.data || box.top > innerHeight || box.bottom < 0 || !box.width;
  })"""


def labelled(label):
    return f'[aria-label="{label}"]'


def until(look, wanted=bool):
    """What `look` sees, as soon as that is `wanted`: a test of it, or its exact value."""
    deadline = time.monotonic() + PATIENCE_S
    while True:
        try:
            seen = look()
        except Error as error:  # Back or Forward may load a new document in the middle of a look
            if "context was destroyed" not in error.message:
                raise
            seen = error
        else:
            if wanted(seen) if callable(wanted) else seen == wanted:
                return seen
        assert time.monotonic() < deadline, f"Still {seen!r}, and not {wanted!r}"
        time.sleep(0.03)


class Tab:
    def __init__(self, engine, server):
        self.engine, self.server, self.run = engine, server, engine.run

    def open(self, path="", size=LAPTOP, **changes):
        self.resize(size)
        address = links.address(path, links.encode(DEFAULT.changed(**changes)))
        self.engine.goto(self.server.url + address[1:])
        self.settle()

    def resize(self, size):
        self.engine.resize(*size)
        until(lambda: self.run("() => [innerWidth, innerHeight]"), list(size))

    def settle(self):
        """Wait for the last reply, and for the plots that are in view."""
        until(lambda: self.run(_SETTLED))

    def go_on_to(self, title):
        """The following page, by the link at the foot of this one."""
        self.click(".st-key-next a", title)
        self.shows("h1", title)
        self.settle()

    def reload(self):
        self.engine.reload()
        self.settle()

    def each(self, css, function="(e) => e.textContent", text=""):
        return self.run(f"(css, text) => ({_FIND})(css, text).map({function})", css, text)

    def shows(self, css, text):
        until(lambda: self.each(css), lambda seen: any(text in one for one in seen))

    def holds(self, label, value):
        until(lambda: self.each(labelled(label), "(e) => e.value"), [value])

    def focused(self):
        return self.run(
            "() => document.activeElement.ariaLabel ?? document.activeElement.textContent"
        )

    def _aim(self, css, text):
        return until(
            lambda: self.run(f"(...of) => ({_FIND})(...of).slice(0, 1).map({_AIM})[0]", css, text)
        )

    def hover(self, css, text=""):
        self.engine.move(*self._aim(css, text))

    def click(self, css, text=""):
        self.engine.click(*self._aim(css, text))

    def press(self, text):
        self.click("button", text)
        self.settle()

    def keys(self, *keys):
        for key in keys:
            self.engine.press(key)

    def type_in(self, css, text):
        self.click(css)
        self.run("() => document.activeElement.select()")
        self.keys(*text, "Enter")
        self.settle()

    def lit_cells(self):
        return set(self.each(".matrix .lit", "(e) => e.dataset.cell"))

    def drawn(self, figure):
        """Where a plot's points are on screen."""
        return self.each(f"[data-figure={figure}] .point", "(e) => e.getAttribute('transform')")

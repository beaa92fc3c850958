"""Chromium and WebKit behind the same few methods. `tab.py` builds the rest on them."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path
from shutil import which

from selenium.webdriver import ActionChains, Keys, WebKitGTK, WebKitGTKOptions, WebKitGTKService

_KEYS = {"Alt": Keys.ALT, "Control": Keys.CONTROL, "Shift": Keys.SHIFT, "Tab": Keys.TAB}
_KEYS |= {"Enter": Keys.RETURN, "Backspace": Keys.BACKSPACE}
_KEYS |= {"PageUp": Keys.PAGE_UP, "PageDown": Keys.PAGE_DOWN, "Home": Keys.HOME, "End": Keys.END}
_KEYS |= {f"Arrow{way}": getattr(Keys, way.upper()) for way in ("Up", "Down", "Left", "Right")}
# WebDriver has no event for errors. The app's scripts start later than this, once it has connected.
_KEEP_ERRORS = """() => {
  window.errors = [];
  addEventListener("error", ({ message }) => errors.push(message));
  addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason)));
}"""


class Chromium:
    def __init__(self, page):
        self.page = page
        self.goto, self.back, self.reload = page.goto, page.go_back, page.reload
        self.move, self.click, self.press = page.mouse.move, page.mouse.click, page.keyboard.press

    def run(self, function, *args):
        return self.page.evaluate(f"(args) => ({function})(...args)", list(args))

    def drag(self, start, end):
        self.move(*start)
        self.page.mouse.down()
        self.move(*end, steps=4)
        self.page.mouse.up()

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def screenshot(self):
        return self.page.screenshot()


class WebKit:
    def __init__(self, driver):
        self.driver, self._errors = driver, []
        self.back, self.screenshot = driver.back, driver.get_screenshot_as_png

    def goto(self, url):
        self._load(lambda: self.driver.get(url))

    def reload(self):
        self._load(self.driver.refresh)

    def _load(self, navigate):
        self._errors = self.take_script_errors()
        navigate()
        self.run(_KEEP_ERRORS)

    def take_script_errors(self):
        earlier, self._errors = self._errors, []
        return earlier + self.run("() => window.errors?.splice(0) ?? []")

    def run(self, function, *args):
        return self.driver.execute_script(f"return ({function})(...arguments)", *args)

    def resize(self, width, height):
        frame = self.run("() => [outerWidth - innerWidth, outerHeight - innerHeight]")
        self.driver.set_window_size(width + frame[0], height + frame[1])

    def move(self, x, y):
        self._pointer_at(x, y).perform()

    def click(self, x, y):
        self._pointer_at(x, y).click().perform()

    def drag(self, start, end):
        actions = self._pointer_at(*start).click_and_hold()
        actions.w3c_actions.pointer_action.move_to_location(*end)
        actions.release().perform()

    def _pointer_at(self, x, y):
        actions = ActionChains(self.driver, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(x, y)
        return actions

    def press(self, chord):
        keys, actions = [_KEYS.get(key, key) for key in chord.split("+")], ActionChains(self.driver)
        for key in keys:
            actions.key_down(key)
        for key in reversed(keys):
            actions.key_up(key)
        actions.perform()


def find_webkit():
    places = ("lib/*/webkit*gtk-*/MiniBrowser", "libexec/webkit*gtk-*/MiniBrowser")
    browsers = (found for place in places for found in Path("/usr").glob(place))
    return next(browsers, None) if which("WebKitWebDriver") and which("Xvfb") else None


@contextmanager
def webkit(browser, folder):
    """WebKitGTK has no headless mode, so it gets a screen of its own."""
    options = WebKitGTKOptions()
    options.binary_location = str(browser)
    options.add_argument("--automation")
    # With its usual toolbar, the window cannot be as narrow as a phone.
    (folder / "gtk-3.0").mkdir()
    (folder / "gtk-3.0" / "gtk.css").write_text("* { min-width: 0; padding: 0; margin: 0 }")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            env = os.environ | {
                "DISPLAY": f":{screen.stdout.readline().strip()}",
                "GDK_BACKEND": "x11",
                "XDG_CONFIG_HOME": str(folder),
            }
            with WebKitGTK(options, WebKitGTKService(env=env)) as driver:
                yield WebKit(driver)
        finally:
            screen.terminate()

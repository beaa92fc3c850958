"""A visitor without a browser: the same actions and pages, called directly."""

import json
import time
from runpy import run_path

import msgspec
from bs4 import BeautifulSoup
from streamlit.logger import set_log_level
from streamlit.testing.v1 import AppTest

from recsys_lab.actions.data_choice import use_ratings
from recsys_lab.actions.dispatch import Event
from recsys_lab.engine.course import course, pages
from recsys_lab.engine.exchange import Message, receive, reply
from recsys_lab.engine.turns import in_turn
from recsys_lab.engine.view import View
from recsys_lab.files import Choices
from recsys_lab.files.reading import understand
from recsys_lab.forms import share
from recsys_lab.quiz import progress
from recsys_lab.state import links
from recsys_lab.state.settings import DEFAULT
from recsys_lab.state.storage import Storage
from recsys_lab.state.visitor import Visitor

# With no server, a script's calls of Streamlit do nothing, which leaves what it defines.
set_log_level("error")
LESSONS = {address: run_path(str(page.path))["lesson"] for address, page in course().items()}
_OTHERS = {"teach": run_path(str(pages()["teach"].path))["lesson"]}


class Tab:
    """Like a browser, it holds the link and the storage, and the server may vanish at any time."""

    origin = "http://lab.test/"

    def __init__(self, page, stored=None, **changes):
        self.page, self.stored = page, {} if stored is None else stored
        self.link, self.revision, self.sent = links.encode(DEFAULT.changed(**changes)), 0, 0
        self.reload()

    @property
    def settings(self):
        return self.visitor.settings

    @property
    def attempts(self):
        return progress.attempts_in(Storage(self.stored))

    def restart_server(self):
        self.visitor = Visitor()
        return self

    def reload(self):
        return self.restart_server().do("wait")

    def draw(self):
        began, self.first_reply = time.perf_counter(), None
        if self.visitor.going is not None:
            self.page, self.visitor.going = self.visitor.going, None
        while True:
            self.visitor.turn_to(self.page)
            self.view = View(self.visitor, self.page, self.origin)
            said = in_turn(self.visitor, reply, self.view, (LESSONS | _OTHERS)[self.page]).result()
            self.first_reply = self.first_reply or time.perf_counter() - began
            if not said["waiting"]:
                break
            time.sleep(0.02)
        self.html, self.link, self.revision = said["html"], said["link"], said["revision"]
        for key, text in said["store"].items():
            self.stored.pop(key, None) if text is None else self.stored.update({key: text})
        assert "This cannot be shown" not in self.html
        return self

    def do(self, action, *args, value=None):
        self.sent += 1
        events = [Event(action, msgspec.to_builtins(list(args)), value)]
        message = Message(str(self.sent), self.link, events, None, self.revision)
        self.visitor.turn_to(self.page)
        receive(self.visitor, message)
        if self.visitor.answered != message.id:  # a new server asks for what is stored
            reply(View(self.visitor, self.page), (LESSONS | _OTHERS)[self.page])
            receive(self.visitor, msgspec.structs.replace(message, stored=self.stored))
        return self.draw()

    def use(self, control, value=None):
        action, args = control["data-do"], json.loads(control["data-args"])
        if control.find_parent(attrs={"data-scene": True}):
            action, args = "in_scene", [action, args]
        return self.do(action, *args, value=value)

    def press(self, text):
        buttons = self.select("button[data-do]")
        return self.use(
            next(b for b in buttons if text in (b.get_text(), b.get("aria-label"), *b.strings))
        )

    def go(self, address):
        page, _, token = address.removeprefix("./").partition("?s=")
        return self.do("follow", token, page)

    def back_to(self, page):
        """Back and Forward change the page, and the lesson comes along."""
        self.page = page
        return self.draw()

    def download(self, name):
        return share.downloads(self.view)[name]()

    def shared_link(self):
        return share.addresses(self.view)[0]

    def paste(self, text):
        """What the data page does once its preview is accepted."""
        use_ratings(
            self.visitor, understand(text.encode(), None, Choices()).ratings, "Pasted table"
        )
        return self.draw()

    def app(self, page=None):
        """Streamlit's own widgets on a page, for this visitor."""
        app = AppTest.from_file(pages()[page or self.page].path, default_timeout=60)
        app.session_state.visitor = self.visitor
        return app.run()

    def select(self, selector):
        return BeautifulSoup(self.html, "html.parser").select(selector)

    def text(self, selector=".lesson"):
        return " ".join(element.get_text() for element in self.select(selector))

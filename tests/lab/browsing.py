"""A visitor without a browser: the same actions and pages, called directly."""

import time
from importlib import import_module

import msgspec
from bs4 import BeautifulSoup

from recsys_lab.actions import Event, perform
from recsys_lab.course import PAGES
from recsys_lab.frame import render
from recsys_lab.lesson import DEFAULT
from recsys_lab.view import View
from recsys_lab.visitor import Visitor

LESSONS = {address: import_module(f"pages.{page.script}").lesson for address, page in PAGES.items()}


class Tab:
    def __init__(self, page, **changes):
        self.visitor = Visitor(page=page)
        self.visitor.move_to(DEFAULT.changed(**changes), undoable=False)
        self.draw()

    @property
    def lesson(self):
        return self.visitor.lesson

    def draw(self):
        began, self.first_reply = time.perf_counter(), None
        while True:
            self.view = View(self.visitor, self.visitor.page, "http://lab.test/")
            self.html = render(self.view, LESSONS[self.visitor.page])
            self.first_reply = self.first_reply or time.perf_counter() - began
            if not self.view.waiting:
                break
            time.sleep(0.02)
        assert "This cannot be shown" not in self.html
        return self

    def do(self, action, *args, value=None):
        perform(self.visitor, Event(action, msgspec.to_builtins(list(args)), value))
        return self.draw()

    def go(self, address):
        page, _, token = address.removeprefix("./").partition("?s=")
        self.visitor.page = page
        self.visitor.open(token)
        return self.draw()

    def select(self, selector):
        return BeautifulSoup(self.html, "html.parser").select(selector)

    def text(self, selector=".lesson"):
        return " ".join(element.get_text() for element in self.select(selector))

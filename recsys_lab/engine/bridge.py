"""One Streamlit component carries a whole lesson: HTML and figures out, the user's events back.

A lesson of separate Streamlit elements is laid out again on every edit, and its charts are
remounted. Here only what changed is touched.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import streamlit as st

from ..charts.figure import encode
from ..forms.share import problem_dialog, share_dialog
from ..hosting.static import loader
from ..state import uploads
from ..state.visitor import Visitor
from . import course, jobs
from .exchange import Message, receive, reply
from .line import Line, lines
from .shell import Lesson
from .turns import in_turn
from .view import View

DIALOGS = {"share": share_dialog, "problem": problem_dialog}  # by the name of their panel


def current_visitor() -> Visitor:
    if "visitor" not in st.session_state:
        browser = st.context.cookies.get(uploads.COOKIE) or uploads.secret()
        st.session_state.visitor = Visitor(st.query_params.get("s", ""), browser)
    visitor: Visitor = st.session_state.visitor
    return visitor


def switch_to(address: str) -> None:
    token = current_visitor().token
    st.switch_page(course.pages()[address].path, query_params={"s": token} if token else None)


def component(script: str) -> Callable[..., Any]:
    """One of the scripts in `assets/web/`, as a Streamlit element."""
    return st.components.v2.component(script, js=loader(script), isolate_styles=False)


def draw(lesson: Lesson, alone: Callable[[Visitor], bool] = lambda _: False) -> View:
    """Act on what the user did, then show the lesson. It belongs to the page that defines it.

    While the lesson is `alone`, with no widgets that depend on it, its edits need no rerun.
    """
    visitor, page = current_visitor(), course.page_in(Path(lesson.__code__.co_filename)).address
    origin, sent = st.context.url or "", st.session_state.get("lesson", {}).get("message")

    def is_enough() -> bool:
        return visitor.going is None and visitor.panel not in DIALOGS and alone(visitor)

    line = st.session_state.line = Line(visitor, lesson, origin, is_enough)
    with visitor.lock:
        lines.pop(visitor.tab, None)
        visitor.turn_to(page)
        if sent:
            receive(visitor, msgspec.convert(sent, Message))
        going, visitor.going = visitor.going, None
        if going != page and going in course.pages():
            switch_to(going)
        while True:
            view = View(visitor, page, origin)
            said = encode(in_turn(visitor, reply, view, lesson, bool(sent)).result())
            if not (view.waiting and jobs.ends_soon(visitor)):
                break
        if is_enough():
            lines[visitor.tab] = line
    component("main")(key="lesson", data=said, on_message_change=lambda: None)
    if dialog := DIALOGS.get(visitor.panel):
        dialog(view)
    return view


@st.fragment
def calculator(lesson: Lesson) -> None:
    """As a fragment, an edit reruns the lesson at most, and not the page or the navigation."""
    draw(lesson, alone=lambda _: True)

"""One Streamlit component carries a whole page: HTML and figures out, the user's events back.

A page of separate Streamlit elements is laid out again by React on every edit, and its charts
are remounted. Here only what changed is touched.
"""

from functools import cache
from typing import Any

import msgspec
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from ..actions import Event, perform
from ..charts.figure import encode
from ..frame import PageFunction, render
from ..view import View
from ..visitor import Visitor
from . import uploads
from .static import FOLDER

_LOADER = f"""
const main = import(new URL("{FOLDER}/main.js", location.href));
export default async (component) => (await main).receive(component);
"""


class Message(msgspec.Struct):
    """It names the link that its events start from, so any server can answer it."""

    id: str
    link: str
    events: list[Event]


@cache
def _component(runtime: object) -> Any:
    return st.components.v2.component("recsys_lab", js=_LOADER, isolate_styles=False)


def _visitor() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state.visitor = Visitor()
        if context := get_script_run_ctx():
            uploads.sessions[st.session_state.visitor] = context.session_id
    visitor: Visitor = st.session_state.visitor
    return visitor


def show(page: str, lesson: PageFunction) -> None:
    visitor = _visitor()
    if page != visitor.page:
        visitor.page, visitor.panel, visitor.notice = page, "", ""
        visitor.faults.clear()
    sent = st.session_state.get("page", {}).get("message")
    message = msgspec.convert(sent, Message) if sent else None
    link = message.link if message else st.query_params.get("s", "")
    if message is None:
        visitor.open(link)
    elif message.id == visitor.answered[0]:  # sent again, because the reply was slow or lost
        visitor.open(visitor.answered[1])
    else:
        visitor.effects = []
        visitor.open(link)
        for event in message.events:
            perform(visitor, event)
        visitor.answered = message.id, visitor.token

    view = View(visitor, page, st.context.url or "")
    reply = {
        "html": render(view, lesson),
        "figures": view.figures,
        "player": view.player,
        "waiting": view.waiting,
        "effects": visitor.effects if message else [],
        "page": page,
        "opened": link,
        "link": visitor.token,
        "answers": message and message.id,
        "visitor": visitor.key,
    }
    _component(st.runtime.get_instance())(
        key="page", data=encode(reply), on_message_change=lambda: None
    )

"""One Streamlit component carries a whole page: HTML and figures out, the user's events back.

A page of separate Streamlit elements is laid out again by React on every edit, and its charts
are remounted. Here only what changed is touched.
"""

from functools import cache
from typing import Any

import msgspec
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from ..charts.figure import encode
from ..hosting import uploads
from ..hosting.static import FOLDER
from ..state.visitor import Visitor
from .exchange import Message, receive, reply
from .shell import PageFunction
from .view import View

_LOADER = f"""
const main = import(new URL("{FOLDER}/main.js", location.href));
export default async (component) => (await main).receive(component);
"""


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
    visitor.turn_to(page)
    sent = st.session_state.get("page", {}).get("message")
    link = st.query_params.get("s", "")
    if sent:
        receive(visitor, msgspec.convert(sent, Message))
    elif visitor.answered is None:
        visitor.open(link, arriving=True)
    else:
        visitor.effects = []
    said = reply(View(visitor, page, st.context.url or ""), lesson)
    said |= {"opened": link, "asked": bool(sent)}
    _component(st.runtime.get_instance())(
        key="page", data=encode(said), on_message_change=lambda: None
    )

"""What Streamlit's own widgets need to work with the settings and with users' text."""

import re
from typing import Any

import streamlit as st

from ..actions.dispatch import update
from ..state.visitor import Visitor


def bound(visitor: Visitor, name: str) -> dict[str, Any]:
    """The options that make a widget show a setting and change it."""
    value = visitor.settings[name]
    st.session_state[name] = list(value) if isinstance(value, tuple) else value
    return {"key": name, "on_change": lambda: update(visitor, **{name: st.session_state[name]})}


def plain(text: str) -> str:
    """Users' text for a label or a message, which Streamlit reads as Markdown."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)
    # Escaping does not stop it making a link of www. or a picture of :smile:. A word joiner does.
    return re.sub(r"(?<=:)(?=\S)|(?<=www)|(?<=@)|(?<=[-<>=])(?=\\[->=])", "\u2060", escaped)

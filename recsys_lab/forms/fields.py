"""What Streamlit's own widgets need to work with the settings and with users' text."""

import re
from collections.abc import Callable
from typing import Any

import streamlit as st

from ..actions.dispatch import update
from ..state.visitor import Visitor


def bound(visitor: Visitor, name: str) -> dict[str, Any]:
    """The options that make a widget show a setting and change it."""
    value = visitor.settings[name]
    value = list(value) if isinstance(value, tuple) else value
    return reporting(name, value, lambda new: update(visitor, **{name: new}))


def reporting(key: str, value: Any, then: Callable[[Any], object]) -> dict[str, Any]:
    """The options that make a widget show a value, and report a change of it."""
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: then(st.session_state[key])}


def plain(text: str) -> str:
    """Users' text for a label or a message, which Streamlit reads as Markdown."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)
    # Escaping does not stop it making a link of www. or a picture of :smile:. A word joiner does.
    return re.sub(r"(?<=:)(?=\S)|(?<=www)|(?<=@)|(?<=[-<>=])(?=\\[->=])", "\u2060", escaped)

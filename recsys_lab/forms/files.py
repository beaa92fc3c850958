"""An upload box that hands its file over and keeps nothing."""

from collections.abc import Callable
from io import BytesIO
from typing import Any

import streamlit as st

from recsys_core import RefusalError

from ..engine.bridge import current_visitor
from ..hosting import internals


def politely(action: Callable[..., object], *args: object) -> None:
    """For a widget's callback: a refusal becomes the page's notice."""
    current_visitor().notice = ""
    try:
        action(*args)
    except RefusalError as error:
        current_visitor().notice = str(error)


def uploaded(key: str) -> Any:
    """A box's file, if the server has it. A message sent meanwhile may name one that is gone."""
    file = st.session_state[key]
    return file if isinstance(file, BytesIO) else None


def file_box(label: str, take: Callable[[str, bytes], object], most_mb: int | None = None) -> None:
    key = f"{label} {st.session_state.setdefault('files_taken', 0)}"

    def arrived() -> None:
        if file := uploaded(key):
            st.session_state.files_taken += 1  # a new key empties the box
            internals.forget_uploaded_files()
            politely(take, file.name, file.getvalue())

    st.file_uploader(label, key=key, on_change=arrived, max_upload_size=most_mb)

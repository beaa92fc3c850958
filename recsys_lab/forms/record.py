"""Exporting, importing and erasing a student's progress."""

import streamlit as st

from recsys_core.working.numbers import counted

from ..lessons import text_of
from ..quiz import progress
from ..state.visitor import Visitor
from .files import file_box


def record_form(visitor: Visitor) -> None:
    storage = visitor.storage

    def take_file(name: str, data: bytes) -> None:
        attempts = counted(progress.restore(storage, data), "attempt")
        visitor.notice = f"Imported {attempts}, and kept the ones already here."

    def erase() -> None:
        progress.erase(storage)
        st.session_state.resetting = False

    st.header("Your record", anchor=False)
    st.caption(text_of("quiz")["record"])
    with st.container(horizontal=True):
        file = progress.exported(progress.attempts_in(storage)), "recsys-lab-progress.json"
        # Until the browser has said what it holds, the file would be empty.
        st.download_button("Export", *file, on_click="ignore", disabled=not storage.known)
        with st.popover("Reset…", key="resetting", on_change="rerun"):
            st.write("Erase all your progress in this browser? This cannot be undone.")
            st.button("Yes, erase it", on_click=erase)
    file_box("Import a progress file", take_file, most_mb=5)

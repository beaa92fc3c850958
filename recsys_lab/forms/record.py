"""Exporting, importing and erasing a student's progress."""

import streamlit as st

from recsys_core import RefusalError

from ..lessons import text_of
from ..quiz import progress
from ..state.visitor import Visitor


def record_form(visitor: Visitor) -> None:
    storage = visitor.storage

    def take_file() -> None:
        try:
            if file := st.session_state.progress_file:
                count = progress.restore(storage, file.getvalue())
                visitor.notice = f"Imported {count:,} attempts, and kept the ones already here."
        except RefusalError as error:
            visitor.notice = str(error)

    st.subheader("Your record", anchor=False)
    st.caption(text_of("quiz")["record"])
    with st.container(horizontal=True):
        file = progress.exported(progress.attempts_in(storage)), "recsys-lab-progress.json"
        # Until the browser has said what it holds, the file would be empty.
        st.download_button("Export", *file, on_click="ignore", disabled=not storage.known)
        with st.popover("Reset…"):
            st.write("Erase all your progress in this browser? This cannot be undone.")
            st.button("Yes, erase it", on_click=progress.erase, args=(storage,))
    st.file_uploader(
        "Import a progress file", key="progress_file", on_change=take_file, max_upload_size=5
    )

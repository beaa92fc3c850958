"""Choosing and downloading a worksheet and its key."""

from functools import partial

import streamlit as st

from recsys_core.practice import TOPICS
from recsys_core.working.numbers import counted

from ..engine import jobs
from ..quiz.worksheet import worksheet
from ..state.visitor import Visitor
from .fields import bound


def worksheet_form(visitor: Visitor) -> None:
    sheet = visitor.settings.worksheets
    topics = [topic for topic in TOPICS if topic in sheet.sheet_topics]
    st.subheader("A worksheet to print, and its key", anchor=False)
    field = bound(visitor, "sheet_topics")
    st.session_state.sheet_topics = topics  # a link may name a topic that is not here
    st.pills(
        "Topics", TOPICS, selection_mode="multi", format_func=lambda t: TOPICS[t].title, **field
    )
    with st.container(horizontal=True):
        st.number_input("Variants", 1, 300, width=160, **bound(visitor, "variants"))
        st.number_input("First variant", 0, 10**9, width=160, **bound(visitor, "sheet_seed"))
    st.caption(
        f"{counted(sheet.variants, 'variant')} of {counted(len(topics), 'problem')}, each starting "
        "on a new page. The same settings always give the same sheets. Open the file in a "
        "browser, and print it."
    )
    make = partial(jobs.wait_for, worksheet, topics, sheet.variants, sheet.sheet_seed)
    with st.container(horizontal=True):
        for name, file, with_key in (
            ("worksheet", "worksheet", False),
            ("key", "worksheet-key", True),
        ):
            st.download_button(
                f"Download the {name}",
                partial(make, with_key),
                f"{file}.html",
                on_click="ignore",
                type="primary",
                disabled=not topics,
            )

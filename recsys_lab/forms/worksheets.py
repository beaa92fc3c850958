"""Choosing and downloading a worksheet and its key."""

from functools import partial

import streamlit as st

from recsys_core.practice import TOPICS
from recsys_core.working.numbers import counted

from ..engine import jobs
from ..lessons import text_of
from ..quiz.worksheet import worksheet
from ..state.visitor import Visitor
from .fields import bound


def worksheet_form(visitor: Visitor) -> None:
    sheet = visitor.settings.worksheets
    topics = [topic for topic in TOPICS if topic in sheet.sheet_topics]
    st.header("A worksheet to print, and its key", anchor=False)
    field = bound(visitor, "sheet_topics")
    st.session_state.sheet_topics = topics  # a link may name a topic that is not here
    titles = {name: topic.title for name, topic in TOPICS.items()}
    st.pills("Topics", titles, selection_mode="multi", format_func=titles.__getitem__, **field)
    with st.container(horizontal=True):
        st.number_input("Variants", 1, 300, width=160, **bound(visitor, "variants"))
        st.number_input("First variant", 0, 10**9, width=160, **bound(visitor, "sheet_seed"))
    sizes = counted(sheet.variants, "variant"), counted(len(topics), "problem")
    st.caption(text_of("quiz")["worksheets"].format(*sizes))
    make = partial(jobs.wait_for, visitor, worksheet, topics, sheet.variants, sheet.sheet_seed)
    download = partial(st.download_button, on_click="ignore", type="primary", disabled=not topics)
    with st.container(horizontal=True):
        download("Download the worksheet", partial(make, False), "worksheet.html")
        download("Download the key", partial(make, True), "worksheet-key.html")

"""Set homework and exams."""

import streamlit as st

from recsys_lab import ui
from recsys_lab.engine.bridge import switch_to
from recsys_lab.forms.homework import homework_form
from recsys_lab.forms.own_problems import own_problems
from recsys_lab.homework.kept import secret_in

TEXT = ui.text_of("teach")


def lesson(view: ui.View) -> ui.Content:
    view.needs_browser = True
    if view.visitor.storage.known:
        # Now, so that a first one reaches the browser with this reply.
        secret_in(view.visitor.storage)
    return None


def in_the_lecture() -> None:
    st.header("In the lecture", anchor=False)
    for address, (label, how) in TEXT["lecture"].items():
        if st.button(f"**{label} →**", type="tertiary"):
            switch_to(address)
        st.caption(how)


@st.fragment
def teach() -> None:
    view = ui.draw(lesson)
    if not view.visitor.storage.known:
        return
    with st.container(key="teach"):
        left, right = st.columns([5, 3])
    with right.container(border=True, key="own-card"):
        st.header("My problems", anchor=False)
        own = own_problems(view)
    with right.container(border=True, key="lecture-card", gap="xsmall"):
        in_the_lecture()
    with left.container(border=True, key="form"):
        st.header("Homework or an exam", anchor=False)
        homework_form(view.visitor, own)


with st.container(key="heading", horizontal=True):
    st.title("Teach", anchor=False, width="content")
    st.caption(TEXT["intro"])
teach()

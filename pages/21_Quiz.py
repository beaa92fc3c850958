"""Practise, and find out where your number came from."""

import streamlit as st

from recsys_lab import ui
from recsys_lab.forms.record import record_form
from recsys_lab.quiz.concept_tab import concept_tab
from recsys_lab.quiz.exam_tab import exam_tab
from recsys_lab.quiz.problem_tab import problem_tab
from recsys_lab.quiz.progress_tab import progress_tab
from recsys_lab.quiz.slip_tab import slip_tab
from recsys_lab.state import links
from recsys_lab.widgets.kept_work import exam_under_way

TEXT = ui.text_of("quiz")
TABS = {"problems": problem_tab, "concepts": concept_tab, "exam": exam_tab}
TABS |= {"slips": slip_tab, "progress": progress_tab}


def lesson(view: ui.View) -> ui.Content:
    tab = view.settings.quiz.tab
    if tab == "worksheets":  # an older link, whose sheets are the numbered ones
        moved = view.settings.changed(tab="problems", numbered=True)
        view.visitor.leaving = links.encode(moved), "teach"
    body = ui.tag("div", tab in TABS and TABS[tab](view), data_key=tab)
    return [ui.tabs(view, "tab", TEXT["tabs"], "Kinds of practice"), exam_under_way(view), body]


@st.fragment
def quiz() -> None:
    visitor = ui.draw(lesson, alone=lambda one: one.settings.quiz.tab != "progress").visitor
    if visitor.settings.quiz.tab == "progress":
        with st.container(key="record", border=True):
            record_form(visitor)


with st.container(key="heading", horizontal=True):
    st.title("Quiz", anchor=False, width="content")
    st.caption(TEXT["intro"])
quiz()

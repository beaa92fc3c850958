"""Practise, and find out where your number came from."""

import streamlit as st

from recsys_lab.engine.bridge import draw
from recsys_lab.engine.view import View
from recsys_lab.forms.record import record_form
from recsys_lab.forms.worksheets import worksheet_form
from recsys_lab.quiz.concept_tab import concept_tab
from recsys_lab.quiz.exam_tab import exam_tab
from recsys_lab.quiz.problem_tab import problem_tab
from recsys_lab.quiz.progress_tab import progress_tab
from recsys_lab.widgets import controls
from recsys_lab.widgets.kept_work import exam_under_way
from recsys_lab.widgets.markup import Content, tag

TABS = {
    "problems": ("Problems", problem_tab),
    "concepts": ("Concepts", concept_tab),
    "exam": ("Mock exam", exam_tab),
    "progress": ("Progress", progress_tab),
    "worksheets": ("Worksheets", lambda view: None),
}
FORMS = {"progress": record_form, "worksheets": worksheet_form}


def lesson(view: View) -> Content:
    tab = view.settings.quiz.tab
    return [
        controls.tabs(
            view, "tab", {name: title for name, (title, _) in TABS.items()}, "Kinds of practice"
        ),
        exam_under_way(view),
        tag("div", TABS[tab][1](view), data_key=tab),
    ]


@st.fragment
def quiz() -> None:
    visitor = draw(lesson).visitor
    if form := FORMS.get(visitor.settings.quiz.tab):
        with st.container(key="form", border=True):
            form(visitor)


with st.container(key="heading", horizontal=True):
    st.title("Quiz", anchor=False, width="content")
    st.caption(
        "Each step is marked. An early slip is carried forward, and we tell you where your number "
        "came from."
    )
quiz()

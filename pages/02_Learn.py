"""The whole lecture, one picture at a time."""

import streamlit as st

from recsys_core import RefusalError
from recsys_lab.engine.bridge import draw
from recsys_lab.engine.view import View
from recsys_lab.forms.paths import path_form
from recsys_lab.learn import actions, library
from recsys_lab.learn.contents import contents
from recsys_lab.learn.screen import screen
from recsys_lab.state.visitor import Visitor
from recsys_lab.widgets.layout import note
from recsys_lab.widgets.markup import Content, tag


def lesson(view: View) -> Content:
    try:
        path, stop = library.current_path(view.visitor), library.current_stop(view.visitor)
    except RefusalError as error:
        return note(str(error), style="warn")
    if stop and view.settings.learn.scene not in (stop.id, library.FIRST):
        actions.go_to_scene(view.visitor, stop.id)  # without what was done in the removed scene
        view.settings = view.visitor.settings
    place = f"{view.settings.learn.path}/{stop.id if stop else ''}"  # for the browser's history
    return tag("div", screen(view, path, stop) if stop else contents(view, path), data_place=place)


def in_a_scene(visitor: Visitor) -> bool:
    state = visitor.settings.learn
    return bool(state.scene) and state.path in ("", *library.own_texts(visitor.storage))


@st.fragment
def learn() -> None:
    visitor = draw(lesson, alone=in_a_scene).visitor
    if not in_a_scene(visitor):
        with st.container(key="form"):
            path_form(visitor)


learn()

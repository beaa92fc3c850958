"""Adding the screen that an instructor is on to a path of their own."""

import streamlit as st
from msgspec.structs import replace

from recsys_core import RefusalError

from ..actions.dispatch import update
from ..engine.course import is_calculator
from ..engine.screen_only import screen_only
from ..engine.view import View
from ..learn import library
from ..state import links
from ..state.settings import DEFAULT
from .fields import plain


def scene_form(view: View) -> None:
    if not is_calculator(view.page) or view.settings.source.data == "upload":
        return
    visitor, own = view.visitor, library.own_titles(view.visitor.storage)
    with (
        st.expander("Add this screen to my path, as a scene"),
        st.form("scene", clear_on_submit=True, border=False),
    ):
        title = st.text_input("Title", max_chars=200)
        text = st.text_area("Two or three sentences", max_chars=1000, height=68)
        ask = st.text_input(
            "A question for the class. The answer is then hidden until you reveal it",
            max_chars=1000,
        )
        names = sorted(
            [*own, ""], key=lambda name: (name != visitor.settings.learn.path or not name, not name)
        )
        to = st.selectbox("Add it to", names, format_func=lambda name: own.get(name, "A new path"))
        if st.form_submit_button("Add the scene"):
            screen = replace(screen_only(view), display=DEFAULT.display)
            scene = {
                "title": title or view.page.capitalize(),
                "lesson": view.page,
                "link": links.encode(screen),
            }
            scene |= {"text": text, "ask": ask, "after": "It is {value}." * bool(ask)}
            try:
                update(
                    visitor,
                    **library.to_scene(""),
                    path=library.add_scene(visitor.storage, to, **scene),
                )
            except RefusalError as error:
                st.error(plain(str(error)))
            else:
                visitor.panel, visitor.notice = "", "The scene is added. Your path is under Learn."
                st.rerun()  # the lesson hands it to the browser to keep

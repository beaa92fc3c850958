"""Loading, downloading and choosing an instructor's own path."""

import streamlit as st

from recsys_core import RefusalError

from ..actions.dispatch import update
from ..learn import library
from ..learn.library import to_scene
from ..learn.moment import try_out
from ..learn.path import read_path
from ..state.visitor import Visitor
from .fields import plain
from .files import file_box


def path_form(visitor: Visitor) -> None:
    def use(name: str) -> None:
        st.session_state.path_fault = ""
        update(visitor, **to_scene(""), path=name)

    def load(name: str, data: bytes) -> None:
        try:
            text = data.decode("utf-8-sig")
            try_out(read_path(text))
            use(library.keep(visitor.storage, text))
        except UnicodeError:
            st.session_state.path_fault = "Save the file as UTF-8 text, and load it again."
        except RefusalError as error:
            st.session_state.path_fault = str(error)

    def discard(name: str) -> None:
        visitor.storage.remove(library.PATHS + name)
        use("")

    own, chosen = library.own_titles(visitor.storage), visitor.settings.learn.path
    with st.expander("For instructors: teach from your own path", expanded=bool(own or chosen)):
        st.caption(
            "A path is a text file. Download this one and edit it, or add any calculator’s screen "
            "with Share. Yours are kept in this browser."
        )
        for name, title in ({"": "The course"} | own).items() if own or chosen else ():
            st.button(
                plain(title), f"path {name}", on_click=use, args=(name,), disabled=name == chosen
            )
        text = library.own_texts(visitor.storage).get(chosen) or library.served_text
        with st.container(horizontal=True):
            st.download_button("Download this path", text, "path.toml", on_click="ignore")
            if chosen in own:
                st.popover("Discard…").button("Yes, discard it", on_click=discard, args=(chosen,))
        file_box("Load a path", load, most_mb=1)
        if fault := st.session_state.get("path_fault"):
            st.error(plain(fault))

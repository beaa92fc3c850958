"""RecSys Lab. Start it with `recsys-lab`, or with `streamlit run app.py` in a checkout."""

import streamlit as st

from recsys_core import RefusalError
from recsys_lab.engine import course
from recsys_lab.engine.bridge import current_visitor
from recsys_lab.forms.fields import plain
from recsys_lab.hosting import server, static


def main() -> None:
    menus: dict[str, list[st.Page]] = {}
    for page in course.pages().values():
        entry = st.Page(
            page.path,
            title=page.title,
            url_path=page.address or "start",
            default=not page.address,
            visibility="hidden" if page.menu is None else "visible",
        )
        menus.setdefault(page.menu or "", []).append(entry)
    chosen = st.navigation(menus, position="top")
    st.set_page_config(f"{chosen.title} · RecSys Lab", static.ICON, layout="wide")
    st.html(static.STYLE)
    st.html(static.SCRIPT, unsafe_allow_javascript=True)
    current_visitor()  # takes up the link, whichever page it leads to
    try:
        chosen.run()
    except RefusalError as error:  # the lessons catch their own, but an instructor's page need not
        st.warning(plain(str(error)))
    if following := course.page_after(chosen.url_path):
        with st.container(key="next", horizontal_alignment="right"):
            st.page_link(following.path, label=f"**Next: {following.title} →** {following.summary}")


app = st.App(main, **server.options())

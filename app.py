"""RecSys Lab. Start it with `recsys-lab`, or with `streamlit run app.py` in a checkout."""

from functools import partial
from importlib import import_module

import streamlit as st

from recsys_lab.engine import bridge
from recsys_lab.engine.course import PAGES
from recsys_lab.hosting import server

LESSONS = {address: import_module(f"pages.{page.script}").lesson for address, page in PAGES.items()}


def main() -> None:
    pages = [
        st.Page(
            partial(bridge.show, address, LESSONS[address]),
            title=page.title,
            url_path=address or "start",
            default=not address,
        )
        for address, page in PAGES.items()
    ]
    st.navigation(pages, position="hidden").run()


app = st.App(main, **server.options())

"""Choosing what to set, and downloading it."""

import re
from datetime import datetime

import streamlit as st

from recsys_core import RefusalError
from recsys_core.practice import TOPICS, Problem
from recsys_core.working.numbers import counted

from ..actions.dispatch import update
from ..engine import jobs
from ..homework.kept import SECRETS, keep, kept, secret_in
from ..homework.order import PRINTERS, Order
from ..homework.variants import check_variants
from ..lessons import text_of
from ..state import work
from ..state.visitor import Visitor
from .fields import bound, plain, reporting

TEXT = text_of("teach")
LONG_ENOUGH = 12


def homework_form(visitor: Visitor, own: dict[str, Problem]) -> None:
    """`own` has the instructor's problems that are ticked, by recipe."""
    state = visitor.settings.worksheets
    topics = tuple(topic for topic in TOPICS if topic in state.sheet_topics)
    field = bound(visitor, "sheet_topics")
    st.session_state.sheet_topics = list(topics)  # a link may name a topic that is not here
    titles = {name: topic.title for name, topic in TOPICS.items()}
    st.pills("Topics", titles, selection_mode="multi", format_func=titles.__getitem__, **field)
    # With no date, next week's exam would repeat this week's homework.
    title = state.sheet_title.strip() or f"Homework, {datetime.now():%d %b %Y}"
    with st.container(horizontal=True):
        field = bound(visitor, "sheet_title")
        st.text_input("Title", max_chars=80, placeholder=title, width=220, **field)
        st.number_input("Variants", 1, 300, width=130, **bound(visitor, "variants"))
        names = {name: words[0] for name, words in TEXT["formats"].items()}
        choice = bound(visitor, "sheet_format")
        st.segmented_control("For", names, format_func=names.__getitem__, required=True, **choice)
    st.caption(TEXT["formats"][state.sheet_format][1])
    printed = state.sheet_format in PRINTERS
    if numbered := printed and state.numbered:
        st.warning(TEXT["numbered"])
    if not printed:
        label = "Add concept questions on these topics. They are the Quiz’s own, and not secret"
        st.checkbox(label, **bound(visitor, "with_concepts"))
    asked = state.sheet_format, title, topics, tuple(own), state.variants
    first = state.sheet_seed if numbered else None
    _make(visitor, Order(*asked, secret_in(visitor.storage), state.with_concepts, first))
    with st.expander("The secret, and more options", expanded=state.numbered):
        _secret(visitor)
        if printed:
            st.checkbox("Print the Quiz’s numbered problems instead", **bound(visitor, "numbered"))
        if numbered:
            st.number_input("First variant", 0, 10**9, width=160, **bound(visitor, "sheet_seed"))


def _make(visitor: Visitor, order: Order) -> None:
    """The files are offered only while the form says what they were made from."""
    size = len(order.topics) + len(order.recipes)
    sizes = (
        f"{counted(order.variants if order.topics else 1, 'variant')} of {counted(size, 'problem')}"
    )
    row = st.container(horizontal=True, vertical_alignment="center")

    def remember() -> None:
        update(visitor, sheet_title=order.title)  # so that the link makes them again
        work.keep(visitor.storage, "homework", visitor.settings)

    try:
        if order.first is None:
            check_variants(order.topics, order.variants)
        label = f"Make {sizes}" if size else "Choose a topic"
        if row.button(label, "make", on_click=remember, type="primary", disabled=not size):
            with row.spinner("Working them out…"):
                st.session_state.made = order, jobs.wait_for(visitor, Order.files, order)
    except RefusalError as error:
        st.error(plain(str(error)))
    made, files = st.session_state.get("made", (None, {}))
    for name, data in files.items() if made == order else ():
        what = next(word for word in ("key", "worksheet", "bank") if word in name)
        named = "-".join([*re.findall(r"\w+", order.title.lower()), name])
        row.download_button(f"Download the {what}", data, named, on_click="ignore")


def _secret(visitor: Visitor) -> None:
    def use(secret: str) -> None:
        if secret.strip():
            keep(visitor.storage, SECRETS, secret.strip())

    st.caption(TEXT["secret"])
    secret = secret_in(visitor.storage)
    field = reporting("secret", secret, use)
    st.text_input("Secret", max_chars=200, type="password", autocomplete="off", **field)
    if len(secret) < LONG_ENOUGH:
        st.warning(TEXT["weak"])
    for key, entry in [*kept(visitor.storage, SECRETS).items()][-2::-1]:
        when = f"{datetime.fromtimestamp(entry.at / 1000):%d %b %Y, %H:%M}"
        st.button(
            f"Go back to the secret of {when}",
            key,
            on_click=use,
            args=[entry.text],
            type="tertiary",
        )

"""Choose the ratings that the lessons use."""

from collections.abc import Callable

import streamlit as st

from recsys_lab.actions import data_choice, restoring
from recsys_lab.engine import course, drafts, jobs
from recsys_lab.engine.bridge import draw
from recsys_lab.engine.view import View
from recsys_lab.files.reading import titled
from recsys_lab.forms import preview
from recsys_lab.forms.fields import plain
from recsys_lab.forms.files import file_box, politely
from recsys_lab.forms.roles import remarks, saved_table
from recsys_lab.movielens import CREDIT
from recsys_lab.state import uploads, work
from recsys_lab.state.examples import EXAMPLES
from recsys_lab.state.visitor import Visitor
from recsys_lab.widgets.markup import Content, tag

PASTED, PASTE_KEY, LONGEST_STORED = "Pasted table", "paste/1", 100_000


def lesson(view: View) -> Content:
    view.needs_browser = True
    draft = uploads.draft(view.visitor.browser)
    name = draft.name[:80] if draft and draft.shown else None
    # Being current scrolls it into view.
    return tag("h1", name or "Choose the data", data_current=name, data_cells="")


def leave(visitor: Visitor, action: Callable[..., None] | None = None, *args: object) -> None:
    """Back to the lesson, unless the action is refused."""
    page = visitor.settings.display.back_to
    visitor.page = page = page if page in course.course() else "user-based"
    visitor.notice = ""
    if action:
        politely(action, visitor, *args)
    if not visitor.notice:
        visitor.leaving = visitor.token, page
    visitor.going = None


def show_draft(visitor: Visitor, shown: bool) -> None:
    if draft := uploads.draft(visitor.browser):
        draft.shown = shown


def use_draft(visitor: Visitor) -> None:
    draft = uploads.draft(visitor.browser)
    if draft and draft.reading and draft.reading.ratings:
        data_choice.use_ratings(visitor, draft.reading.ratings, draft.name)
        uploads.drop(visitor.browser, uploads.DRAFT)


def look_over(visitor: Visitor) -> None:
    browser, top = visitor.browser, st.container(key="outcome")
    with top.spinner("Reading…"):
        draft = drafts.read(visitor)
    if not draft or not (reading := draft.reading):
        st.rerun()
    r = reading.ratings
    with top.container(horizontal=True, vertical_alignment="center"):
        if r is not None:
            st.button(
                "Use these ratings", type="primary", on_click=leave, args=[visitor, use_draft]
            )
        st.button("← Other data", on_click=show_draft, args=[visitor, False])
        if r is not None:
            st.markdown(preview.summary(r), width="content")
    if r is None:
        with top:
            preview.obstacle(browser, draft.choices, reading)
    with st.container(horizontal=True, gap="medium", key="sides"):
        with st.container(key="as-saved", gap="xsmall"):
            saved_table(browser, draft.choices, reading)
            st.caption(plain(remarks(reading)))
            for caution in reading.cautions[:6]:
                st.warning(plain(caution))
        if r is not None:
            with st.container(key="as-read", gap="xsmall"):
                preview.result(r)
    preview.options(browser, draft.choices, reading)


def paste_box(visitor: Visitor) -> None:
    def store() -> None:
        text = st.session_state.pasted
        visitor.storage.remove(PASTE_KEY)
        if 0 < len(text) <= LONGEST_STORED:
            visitor.storage.put(PASTE_KEY, text)

    def take() -> None:
        if (text := st.session_state.pasted).strip():
            pasted = uploads.Draft(PASTED, text.encode(errors="replace"))
            politely(uploads.keep, visitor.browser, uploads.DRAFT, pasted)

    stored = visitor.storage.read(PASTE_KEY, str).get(PASTE_KEY)
    if stored and not st.session_state.get("pasted"):
        st.session_state.pasted = stored
    st.text_area(
        "Copy cells from a spreadsheet and paste them here",
        height=130,
        placeholder="\tUp\tHeat\nAna\t5\t3\nBo\t4\t",
        key="pasted",
        on_change=store,
        persist_state="session",
    )
    st.button("Read this table", on_click=take)


def add_titles(visitor: Visitor, data: bytes) -> None:
    view = View(visitor, "data")
    with drafts.turn(visitor.browser):
        ratings, found = jobs.wait_for(visitor, titled, view.ratings, data)
    data_choice.use_ratings(visitor, ratings, view.data_name)
    st.toast(found)


def ready_to_use(visitor: Visitor) -> None:
    def offer(title: str, key: str, action: Callable[..., None], *args: object) -> None:
        # Unlike a callback, this also hears a click that was made before a restart.
        if st.button(plain(title), key=f"use {key}", width="stretch"):
            leave(visitor, action, *args)
            st.rerun()

    def removal(key: str) -> None:
        st.button("Remove", key=f"drop {key}", on_click=uploads.drop, args=[visitor.browser, key])

    if draft := uploads.draft(visitor.browser):
        with st.container(horizontal=True, wrap=False):
            title = f"Go on with {plain(draft.name[:60])}"
            st.button(title, width="stretch", on_click=show_draft, args=[visitor, True])
            removal(uploads.DRAFT)
    for key, upload in sorted(uploads.of(visitor.browser).items()):
        with st.container(horizontal=True, wrap=False):
            offer(upload.name[:60], key, data_choice.use_upload, key)
            removal(key)
    tables = work.pieces(visitor.storage, "table")[:5]
    for piece, title in zip(tables, work.titles(tables), strict=True):
        offer(title, piece.key, restoring.restore, piece.key)
    for name, example in EXAMPLES.items():
        offer(example.title, name, data_choice.use_data, name)
    offer("MovieLens: 100,004 real ratings", "movielens", data_choice.use_data, "movielens")
    st.caption(CREDIT)


def choose(visitor: Visitor) -> None:
    browser, source = visitor.browser, visitor.settings.source
    if st.button("← Back to the lesson"):
        leave(visitor)
        st.rerun()
    ready, own = st.columns(2, gap="large")
    with ready:
        st.header("Ready to use", anchor=False)
        ready_to_use(visitor)
    with own:
        st.header("Your own", anchor=False)
        file_box(
            "Ratings: CSV, text, Excel, ods or zip",
            lambda name, data: uploads.keep(browser, uploads.DRAFT, uploads.Draft(name, data)),
        )
        st.caption(
            f"Only this browser can see it. The server forgets it {uploads.HOURS} hours after you "
            "last use it."
        )
        paste_box(visitor)
        if source.data == "upload" or (source.data == "table" and source.example == "own"):
            with st.expander("Add titles to the data in use"):
                file_box(preview.TITLES, lambda name, data: leave(visitor, add_titles, data))


visitor = draw(lesson).visitor
draft = uploads.draft(visitor.browser)
if not visitor.leaving:
    with st.container(key="data"):
        (look_over if draft and draft.shown else choose)(visitor)

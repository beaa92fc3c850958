"""The link to this screen, its QR code, and the working for slides and spreadsheets."""

from collections.abc import Callable
from functools import partial
from urllib.parse import urljoin

import streamlit as st

from recsys_core import Ratings
from recsys_core.working.steps import as_latex

from .. import exports
from ..engine import jobs
from ..engine.course import is_calculator
from ..engine.screen_only import screen_only
from ..engine.shell import AS_A_PROBLEM
from ..engine.view import View
from ..hosting.network import home_address, qr_code
from ..lessons import text_of
from ..state import links
from ..widgets.markup import tag
from .new_scene import scene_form


def addresses(view: View) -> tuple[str, str]:
    """This screen as a student should see it, and exactly as it is."""
    base = home_address(view.visitor.join, view.origin, view.page)
    exact = screen_only(view)
    students, slides = map(links.encode, (exact.changed(projector=False, clicks=0), exact))
    return urljoin(base, links.address(view.page, students)), urljoin(
        base, links.address(view.page, slides)
    )


def downloads(view: View) -> dict[str, Callable[[], str]]:
    """Each file that this screen offers, made only when it is asked for."""
    tables = view.tables | ({"working": exports.step_lines(view.steps)} if view.steps else {})
    return {
        name: partial(jobs.wait_for, view.visitor, exports.ratings_csv, table)
        if isinstance(table, Ratings)
        else partial(exports.csv_text, table)
        for name, table in tables.items()
    }


def copyable(name: str, label: str, text: str, rows: int = 2) -> None:
    """`st.code` copies with the clipboard API, which a classroom's plain http does not have."""
    box = tag("textarea", text, readonly=True, rows=rows, id=name, aria_label=label)
    st.html(tag("div.copyable", box, tag("button", f"Copy {label}", type="button", data_copy=name)))


def _dialog(title: str, contents: Callable[[View], None], view: View) -> None:
    def close() -> None:
        view.visitor.panel = ""

    st.dialog(title, width="large", on_dismiss=close)(contents)(view)


def share_dialog(view: View) -> None:
    _dialog("Share this screen", _contents, view)


def problem_dialog(view: View) -> None:
    from .own_problems import problem_form  # it needs the calculators, and they need this module

    _dialog(AS_A_PROBLEM, problem_form, view)


def _contents(view: View) -> None:
    for_students, for_slides = addresses(view)
    words, picture = st.columns([3, 2], gap="medium")
    with words:
        st.write("This link brings back this screen, with your edits, and no other work.")
        shared = screen_only(view)
        if shared.source.data == "upload":
            st.warning(text_of("notices")["upload_not_shared"])
        if shared.learn.path:
            st.warning(text_of("notices")["path_not_shared"])
        copyable("share-link", "link", for_students)
        if view.projector:
            copyable("slide-link", "projector link", for_slides)
        if "//localhost" in for_students or "//127." in for_students:
            st.caption("To let other devices open it, start with `recsys-lab --classroom`.")
        if view.steps:
            with st.expander("The working as LaTeX, for slides"):
                copyable("share-latex", "LaTeX", as_latex(list(view.steps)), 8)
        scene_form(view)
        if is_calculator(view.page) and st.button(AS_A_PROBLEM):
            view.visitor.panel = "problem"
            st.rerun()
        for name, make in downloads(view).items():
            st.download_button(
                f"Download the {name} (CSV)",
                make,
                f"{name.replace('’s ', '-')}.csv",
                on_click="ignore",
            )
    if code := qr_code(for_students):
        picture.html(code)
    else:
        picture.caption("This link is too long for a QR code. Copy it instead.")

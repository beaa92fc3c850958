"""Making the screen a problem, and the list of those that an instructor has made."""

from functools import partial
from urllib.parse import urljoin

import streamlit as st

from recsys_core import RefusalError
from recsys_core.practice import Problem
from recsys_core.working.numbers import about, counted

from ..actions.dispatch import update
from ..engine.view import View
from ..homework.kept import PROBLEMS, keep, kept, name_of
from ..homework.key import slips_that_pass
from ..homework.order import Order
from ..homework.own import own_problem
from ..homework.questions import TEXT, measures_of
from ..homework.screens import recipe_on
from ..hosting.network import home_address
from ..quiz.statement import statement
from ..state import links
from ..state.settings import DEFAULT
from ..state.visitor import Visitor
from ..widgets.markup import tag
from .fields import plain, reporting
from .share import copyable

FILES = {"html": ("Sheet", "Key"), "tex": ("LaTeX sheet", "LaTeX key")}


def practice_link(view: View, recipe: str) -> str:
    token = links.encode(DEFAULT.changed(own_problem=recipe))
    if len(token) > links.LONGEST_LINK - 2500:  # the student's answers must fit too
        raise RefusalError("That is more than a link can hold. Shorten some names or stories.")
    base = home_address(view.visitor.join, view.origin, view.page)
    return urljoin(base, links.address("quiz", token))


def problem_form(view: View) -> None:
    asked = view.page == "compare" and st.selectbox("Ask for", measures_of(view.settings))
    try:
        problem = own_problem(recipe := recipe_on(view, asked or ""))
        link = practice_link(view, recipe)
    except RefusalError as error:
        st.warning(plain(str(error)))
        return
    question, uses = st.columns([3, 2], gap="medium")
    with question:
        st.html(_preview(problem))
        answer = "" if view.projector else f" The answer {about(problem.value, 2)}."
        st.caption(f"{counted(len(problem.asked), 'mark')}.{answer}")
        if slips := slips_that_pass(problem):
            st.warning(
                plain(f"With these numbers, this slip also gives the right answer: {slips[0]}")
            )
    with uses:
        st.markdown("**For marked practice**")
        copyable("problem-link", "link", link)
        st.caption("It has hints and the solution, as the Quiz does.")
        st.markdown("**To print**")
        _downloads(recipe)
        st.markdown("**For homework, Moodle or Canvas**")
        if st.button("Add to my problems", type="primary"):
            keep(view.visitor.storage, PROBLEMS, recipe)
            _tick(view.visitor, recipe, True)
            view.visitor.panel = ""
            st.toast("The problem is added. It is under **Teach**.")
            st.rerun()  # the lesson hands it to the browser to keep


def _preview(problem: Problem) -> str:
    return tag("div.lab", tag("div.card", statement(problem)))


def _downloads(recipe: str) -> None:
    def file(order: Order, name: str) -> bytes:
        return order.files()[name]

    for ending, labels in FILES.items():
        order, row = Order(ending, "", (), (recipe,), 1, ""), st.container(horizontal=True)
        for label, name in zip(labels, ("worksheet", "worksheet-key"), strict=True):
            make = partial(file, order, f"{name}.{ending}")
            row.download_button(label, make, f"own-problem-{name}.{ending}", on_click="ignore")


def _tick(visitor: Visitor, recipe: str, ticked: bool) -> None:
    """The link names the problem, but only this browser has it."""
    others = [name for name in visitor.settings["sheet_problems"] if name != name_of(recipe)]
    update(visitor, sheet_problems=others[-99:] + [name_of(recipe)] * ticked)


def own_problems(view: View) -> dict[str, Problem]:
    """Lists them, and gives those that are ticked."""
    storage, ticked = view.visitor.storage, {}
    entries = kept(storage, PROBLEMS)

    def remove(key: str) -> None:
        st.session_state.removed_problem = entries[key].text
        storage.remove(key)

    st.caption(TEXT["problems" if entries else "no_problems"])
    for place, (key, entry) in enumerate(entries.items()):
        row = st.container(horizontal=True, wrap=False, vertical_alignment="center")
        try:
            problem = own_problem(entry.text)
        except RefusalError as error:
            row.caption(plain(str(error)))
            row.button("Remove it", f"remove {key}", on_click=storage.remove, args=[key])
            continue
        # Last week's exam problem must not slip into this week's homework.
        is_ticked = name_of(entry.text) in view.settings.worksheets.sheet_problems
        tick = reporting(key, is_ticked, partial(_tick, view.visitor, entry.text))
        if row.checkbox(plain(problem.text), width="stretch", **tick):
            ticked[entry.text] = problem
        with row.popover("More", key=f"more {key}"):
            copyable(f"problem-{place}", "practice link", practice_link(view, entry.text))
            st.html(_preview(problem))
            st.button("Remove it", f"remove {key}", on_click=remove, args=[key])
    removed = st.session_state.get("removed_problem")
    if removed and removed not in (entry.text for entry in entries.values()):
        st.button("Undo the removal", on_click=keep, args=[storage, PROBLEMS, removed])
    return ticked

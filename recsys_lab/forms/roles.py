"""A file as it was saved, with each column under its role."""

from collections.abc import Mapping
from functools import partial
from itertools import islice
from typing import Any

import streamlit as st

from ..engine import drafts
from ..files import Choices, Reading
from ..files.cells import listed
from ..widgets.markup import tag
from .fields import plain, reporting
from .lines import skipped

ROLES = {
    "user": "User",
    "item": "Item",
    "rating": "Rating",
    "keep": "Item’s ratings",
    "skip": "Skip",
}
MOST_COLUMNS = 20


def recast(roles: Mapping[str, str], column: str, role: str) -> dict[str, Any]:
    """The choices that give one column a new role. A role that is left over is guessed again."""
    matrix = role == "keep" or ("keep" in roles.values() and role != "rating")
    new = dict(roles)
    for name, own in roles.items():
        if own == role and role not in ("keep", "skip"):  # the two change places
            new[name] = "" if matrix else roles[column]  # in a matrix it may hold ratings
        elif matrix and own in ("user", "item") and {role, own} == {"user", "item"}:
            new[name] = "skip"  # a matrix has one column of names
        elif own == ("rating" if matrix else "keep"):
            new[name] = "keep" if matrix else ""
    new[column] = role
    holder = {own: name for name, own in new.items()}
    if matrix and {"user", "item"} <= holder.keys():
        new[holder.pop("item")] = "skip"
    whole = matrix or {"user", "item", "rating"} <= holder.keys()
    return {one: holder.get(one) for one in ("user", "item", "rating")} | {
        "layout": "wide" if matrix else "long",
        "keep": [name for name, own in new.items() if own == "keep"],
        "skip": [name for name, own in new.items() if own == "skip" and (whole or name == column)],
    }


def saved_table(browser: str, choices: Choices, reading: Reading) -> None:
    about_values = getattr(reading.obstacle, "options", {}).keys() & {"values", "zero_is_unrated"}
    undecided = "skip" if reading.ratings or about_values else ""
    roles, start = {name: role or undecided for name, role in reading.roles.items()}, 0

    def change(column: str, role: str) -> None:
        drafts.revise(browser, **recast(roles, column, role))

    if not roles and reading.opening:  # no table was found, so there is only the text
        lines = (f"Line {n}:  {'  '.join(row)[:200]}" for n, row in reading.opening.items())
        st.code("\n".join(islice(lines, 20)), None)
    if roles:
        sheet = f", sheet “{plain(reading.sheet)}”" if reading.sheets[1:] else ""
        st.caption(f"Your file{sheet}. Is the role above each column right?")
    if len(roles) > MOST_COLUMNS:
        pages, name = range(0, len(roles), MOST_COLUMNS), lambda n: f"From column {n + 1}"
        start = st.selectbox(f"{len(roles):,} columns", pages, format_func=name, width=200)
    labels = ROLES | ({"keep": "User’s ratings"} if {"item", "keep"} <= {*roles.values()} else {})
    opening = [(line, row) for line, row in reading.opening.items() if line >= reading.top]
    few = opening if st.session_state.get("all_lines") else opening[: 9 - len(reading.doubted)]
    rows, left_out = sorted((dict(few) | reading.doubted).items()), skipped(choices, reading)
    with st.container(
        horizontal=True, wrap=False, vertical_alignment="bottom", gap="xxsmall", key="saved"
    ):
        if roles:
            numbers = (tag("span", str(line)) for line, _ in rows)
            st.html(tag("div.saved-lines", numbers, title="Line"), width="content")
        for place, (column, role) in list(enumerate(roles.items()))[start : start + MOST_COLUMNS]:
            with st.container(width={"keep": 138, "skip": 88}.get(role, 112), gap="xxsmall"):
                st.selectbox(
                    f"Role of {plain(column[-80:])}",
                    ROLES,
                    format_func=labels.__getitem__,
                    label_visibility="collapsed",
                    placeholder="?",
                    **reporting(f"role {place}", role or None, partial(change, column)),
                )
                cells = (_cell(row[place][:300], n, reading, n in left_out) for n, row in rows)
                st.html(tag("div.saved-column", cells, data_role=role))
    if roles and len(opening) > 9 - len(reading.doubted):
        st.toggle(f"Show down to line {opening[-1][0]:,}", key="all_lines")


def remarks(reading: Reading) -> str:
    """What may be out of sight."""
    columns = len(reading.roles)
    names = [name for name, role in reading.roles.items() if role in (None, "skip")]
    room = 6 if reading.ratings else 9  # the matrix takes the rest
    scroll = f"{columns:,} columns: scroll sideways." if columns > room else ""
    left_out = f"Skipped: {listed(names)}." if names and reading.ratings else ""
    return f"{scroll} {reading.note} {left_out}"


def _cell(text: str, line: int, reading: Reading, struck: bool) -> str:
    """A form's headings differ only at the end."""
    start = text.rfind("[") if text.endswith("]") else 0
    asked = text.strip() in reading.odd if reading.odd else line in reading.doubted
    kind = "b" if line == reading.header else "mark" if asked and reading.doubted else "span"
    return tag("s" if struck else kind, f"…{text[start:]}" if start > 0 else text, title=text)

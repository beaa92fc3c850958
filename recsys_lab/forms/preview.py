"""The reader's questions about a file, the matrix that results, and the other choices."""

from functools import partial
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from recsys_core import Ratings
from recsys_core.working.numbers import counted, shown

from ..charts.histogram import histogram
from ..engine import drafts
from ..files import Choices, Reading, UnsettledError
from ..files.cells import rating_in
from ..files.grid import SEPARATORS
from .fields import plain, reporting
from .files import file_box
from .lines import lines_box

MOST_VALUES = 20
UNRATED, TITLES = "Not rated", "A file of ids and titles, such as movies.csv"
EXAMPLES = """\
Name,Up,Heat      user,item,rating
Ana,5,3           Ana,Up,5
Bo,4,             Bo,Up,4"""
_NO_ROLES = dict.fromkeys(("user", "item", "rating", "layout")) | {"keep": (), "skip": ()}


def obstacle(browser: str, choices: Choices, reading: Reading) -> None:
    asked = reading.obstacle
    if not isinstance(asked, UnsettledError):
        st.error(plain(str(asked)))
        if "no ratings" in str(asked):
            st.write("It needs a row for each user, or a line for each rating, like one of these:")
            st.code(EXAMPLES, None)
        return
    with st.container(border=True, key="question", gap="xsmall"):
        about_values = "values" in asked.options
        st.write(f"**{'What do these values mean?' if about_values else plain(asked.question)}**")
        if about_values:
            _odd_values(browser, choices, reading)
        with st.container(horizontal=True):
            for option, answers in asked.options.items():
                for label, to in answers.items():
                    if option != "values" or len(reading.odd) > 1:
                        answer = partial(drafts.revise, browser, **{option: to})
                        # A double click must not answer the next question too.
                        key = f"answer {asked.question} {label}"
                        st.button(plain(label[-70:]), key=key, on_click=answer)


def _odd_values(browser: str, choices: Choices, reading: Reading) -> None:
    def settle(text: str, to: Any) -> None:
        if to is not None:
            drafts.revise(browser, values={**choices.values, text: None if to == UNRATED else to})

    odd = list(reading.odd)
    low, high = choices.scale or (1, min(max(len(odd), 5), 10))
    steps = range(ceil(low), int(high) + 1) if high - low <= 10 else range(0)
    if len(odd) > MOST_VALUES:
        odd = sorted(odd, key=choices.values.__contains__)[:MOST_VALUES]
        st.caption(f"Here are {MOST_VALUES} of many. Is a column’s role wrong?")
    for n, text in enumerate(odd):
        (times, line, _), now = reading.odd[text], choices.values.get(text)
        label = f"Meaning of {plain(text[:60])}"
        numbers = sorted({to for to in (*steps, rating_in(text), now) if to is not None})
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.text(f"“{text[:60]}” × {times:,} (line {line})", width=240)
            chosen = UNRATED if text in choices.values and now is None else now
            st.pills(
                label,
                [UNRATED, *numbers],
                format_func=lambda to: to if isinstance(to, str) else shown(to),
                label_visibility="collapsed",
                **reporting(f"odd {n}", chosen, partial(settle, text)),
            )
            st.number_input(
                f"{label}, as another number",
                format="%g",
                placeholder="Other",
                label_visibility="collapsed",
                width=66,
                **reporting(f"other {n}", None, partial(settle, text)),
            )


def summary(r: Ratings) -> str:
    if not r.implicit:
        ends = "\N{NO-BREAK SPACE}to\N{NO-BREAK SPACE}".join(map(shown, r.scale))
        return f"**{r.summary}**, on a scale from {ends}"
    counts = r.summary.replace(counted(len(r), "rating"), counted(len(r), "count"))
    return f"**{counts}.** These are counts or clicks: even 1 shows interest."


def result(r: Ratings) -> None:
    st.caption("The matrix that results. A ? is not rated.")
    users, items = np.arange(min(len(r.users), 30)), np.arange(min(len(r.items), 20))
    corner = pd.DataFrame(r.block(users, items), r.users[:30], r.items[:20])
    height = 38 + int(28 * min(len(users), 6.5))  # half a row shows that it scrolls
    st.dataframe(corner, placeholder="?", row_height=28, height=height)
    st.plotly_chart(histogram(r), height=170, config={"displayModeBar": False})


def options(browser: str, choices: Choices, reading: Reading) -> None:
    def choice(name: str, value: Any, **reset: Any) -> dict[str, Any]:
        def then(new: Any) -> None:
            drafts.revise(browser, **reset | {name: new})

        return reporting(f"choice {name}", value, then)

    def set_scale(end: int, value: float | None) -> None:
        ends = (scale[0], value) if end else (value, scale[1])
        drafts.revise(browser, scale=None if value is None else ends)

    def set_header(line: int) -> None:
        skip = [n for n in choices.skip_lines if n != line]
        drafts.revise(browser, header=line or False, skip_lines=skip, **_NO_ROLES)

    def line_name(line: int) -> str:
        return f"{line}: {', '.join(reading.opening[line])[:40]}" if line else "None"

    r, afresh = reading.ratings, Choices()._asdict()
    scale = choices.scale or (r.scale if r else (1, 5))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(reading.sheets) > 1:
            sheet = reporting("sheet", reading.sheet, partial(drafts.turn_to, browser))
            st.selectbox("Sheet", reading.sheets, width=160, **sheet)
        if lines := [*reading.opening][:12]:
            header = reporting("header", reading.header, set_header)
            st.selectbox("Header row", [0, *lines], format_func=line_name, width=200, **header)
            lines_box(browser, choices, reading)
            st.checkbox("Swap users and items", **choice("swap", choices.swap))
        if choices.zero_is_unrated or (r and not r.by_user.values.all()):
            unrated = choice("zero_is_unrated", bool(choices.zero_is_unrated))
            st.checkbox("0 means not rated", **unrated)
    with st.expander("More options"):
        if reading.odd.keys() <= choices.values.keys():
            _odd_values(browser, choices, reading)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for end, label in enumerate(("Lowest rating", "Highest rating")):
                ending = reporting(label, float(scale[end]), partial(set_scale, end))
                st.number_input(label, format="%g", width=110, **ending)
            if not reading.sheet:
                marks, mark = {"": "Automatic"} | SEPARATORS, choices.separator or ""
                separator = choice("separator", mark, header=None, **_NO_ROLES)
                st.selectbox(
                    "Separator", marks, format_func=marks.__getitem__, width=130, **separator
                )
            implicit = r.implicit if r else bool(choices.implicit)
            st.checkbox("These are counts or clicks", **choice("implicit", implicit, scale=None))
        file_box(TITLES, lambda name, data: drafts.revise(browser, titles=data))
        st.button("Start again", on_click=partial(drafts.revise, browser, titles=b"", **afresh))

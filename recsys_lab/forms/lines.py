"""The box that says which lines of a file to skip, as in "3, 14-16"."""

import re
from collections.abc import Iterable
from functools import partial
from itertools import groupby

import streamlit as st

from recsys_core import RefusalError

from ..engine import drafts
from ..files import Choices, Reading
from .fields import reporting
from .files import politely

MOST_LINES = 10_000


def lines_in(text: str) -> set[int]:
    lines: set[int] = set()
    for part in re.findall(r"[^\s,;]+", re.sub(" ?[-–] ?| to ", "-", text)):
        if not re.fullmatch(r"\d{1,9}(-\d{1,9})?", part):
            raise RefusalError(f'"{part[:40]}" is not a line’s number. Type them as in 3, 14-16.')
        ends = sorted(map(int, part.split("-")))
        if len(lines) + ends[-1] - ends[0] >= MOST_LINES:
            raise RefusalError(f"At most {MOST_LINES:,} lines can be skipped.")
        lines.update(range(ends[0], ends[-1] + 1))
    return lines


def as_ranges(lines: Iterable[int]) -> str:
    runs = groupby(enumerate(sorted(lines)), lambda pair: pair[1] - pair[0])
    spans = ([line for _, line in run] for _, run in runs)
    return ", ".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)


def skipped(choices: Choices, reading: Reading) -> set[int]:
    return {*choices.skip_lines, *reading.totals}


def lines_box(browser: str, choices: Choices, reading: Reading) -> None:
    def change(text: str) -> None:
        lines = lines_in(text)
        kept = {*choices.keep_lines, *reading.totals} - lines
        drafts.revise(browser, skip_lines=sorted(lines), keep_lines=sorted(kept))

    typed = reporting("skipped", as_ranges(skipped(choices, reading)), partial(politely, change))
    st.text_input("Lines to skip", placeholder="Such as 3, 14-16", width=160, **typed)

"""Each column's role: as chosen, or as is plain, or else a question."""

import re
from collections import Counter
from itertools import groupby
from math import inf, perm
from typing import Any

import numpy as np
import pandas as pd

from recsys_core import RefusalError

from . import Choices, UnsettledError
from .cells import clean_name, distinct, is_blank, listed
from .columns import AS_LONG, NAMES, Column, order_of
from .unlike import unlike_columns, wording

_DATE = re.compile(r"\d{1,4}[-/.] ?\d{1,2}[-/.] ?\d{1,4}.*|\d{9,13}(\.0)?")
_FILM = re.compile(r"(?i).*\((19|20)\d\d\)|(item|movie|film|book|product|song)[ _]?(\d+|\w)")
_TITLED = (*NAMES, "rating", "counts")
_PART_OF_NAME = re.compile(r"(?i)(first|given|last|family|sur)[ _]?name")
_LIKELIEST = re.compile(r"(?i).*id|(user|your)?[ _]?ratings?\b.*|overall")  # of several headings


def assign_roles(columns: list[Column], choices: Choices) -> None:
    names = dict(zip(distinct([c.name for c in columns]), columns, strict=True))
    for name, c in names.items():
        opens = c.place < 2 and "time" not in c.heading.lower()
        ids = c.sample and (c.topic in NAMES or (opens and c.sample[0].isdigit()))
        dates = not ids and all(map(_DATE.fullmatch, c.sample))
        c.name, c.role = name, "skip" if dates or c.topic == "extra" else ""
    by_name = {f"column {c.place + 1}": c for c in columns} | names
    for role in ("skip", "keep", "user", "item", "rating"):
        for name in map(clean_name, map(str, pd.Series(getattr(choices, role), dtype=object))):
            if name not in by_name:
                raise RefusalError(f"There is no column {name!r}. There are: {listed([*names])}.")
            by_name[name].role = role
    live = [c for c in columns if c.role != "skip"]
    parts = [c for c in live if _PART_OF_NAME.fullmatch(c.heading)]
    aside = _side_columns(live) | {c for c in parts if len(parts) == 2}
    keys = [c for c in live if c.role or c.topic in _TITLED or c not in aside]
    long = choices.layout == "long" or choices.rating or (choices.user and choices.item)
    if long or (not choices.layout and not choices.keep and _is_long(keys, columns[-1])):
        _assign_long(keys, choices)
        _join_names(parts)
    else:
        _assign_wide(live, choices)
        if any(c.role and len({*c.cells}) < c.filled for c in parts):
            _join_names(parts)


def _side_columns(live: list[Column]) -> set[Column]:
    """Row numbers, constants and facts about a user. A long table's three are not among them."""
    numbered = {c for c in live if c.order > 1 and len(live) > 3}
    constant = {c for c in live if len(c.sample) == 1 and c.filled > 5 and len(live) > 5}
    about = {c for c in live[1:] if c.topic in ("id", "about")}
    return numbered | constant | about


def _is_long(columns: list[Column], last: Column) -> bool:
    """Whether each row is one rating: by two signs of three, or else by the first two columns."""
    topics = {c.topic for c in columns}
    one_score = sum(c.top == 10 and c.topic not in NAMES for c in columns) < 2
    rated = any(c.topic in ("rating", "counts") and (c.numeric or c.sample[1:]) for c in columns)
    if one_score + (topics >= {*NAMES}) + rated >= 2:
        return True
    if len(columns) < 2 or not (columns[0].full and columns[1].full):
        return False
    first, second, scores = columns[0], columns[1], [c for c in columns[2:] if c.numeric]
    if sum(len(second.words & c.words) > 1 for c in columns) > 2:  # the answers to a form's grid
        return False
    users, items = first.cells[:200].tolist(), second.cells[:200].tolist()
    n, pairs = len(users), len({*zip(users, items, strict=True)})
    if not second.numeric:
        backgrounds = len(scores) > 3 and pairs < 0.8 * n  # such as a year and a major
        crossed = first.repeats and (second.repeats or not second.heading)
        return len(scores) == 1 or (crossed and not backgrounds)
    # All numbers. In a long table no user and item meet twice.
    if pairs < 0.95 * n or not scores or any(number % 1 for number in second.numbers):
        return False
    are_ids = max(second.numbers) > scores[0].top >= max(scores[0].numbers)
    if are_ids and (first.repeats or (second.top == inf and not second.heading)):
        return True
    if scores[1:] or any(map(is_blank, users + items)):
        return False
    possible = len({*users}) * len({*items})
    crowded = pairs == n and perm(possible, n) / possible**n < 0.005  # the chance in a matrix
    in_turn = n > 3 and any(order_of([id for id, _ in groupby(ids)]) > 1 for ids in (users, items))
    gaps = any(map(is_blank, scores[0].cells[:200]))
    dated = last.role == "skip" and last.full
    hinted = not last.heading and (dated or scores[0].top > second.top)
    if first.repeats and (crowded or in_turn or hinted or (first.top > second.top and not gaps)):
        return True
    if gaps or (first.unique or n < 12 if second.heading else first.top > 10 and first.unique):
        return False
    question = "Is each line a user, an item and a rating? Or is it a row of a matrix?"
    raise UnsettledError(question, layout={"One rating": "long", "A row of a matrix": "wide"})


def _rivals(columns: list[Column], role: str, trust_order: bool) -> list[Column]:
    """For a side that no heading names: the columns that could be it, unless their order tells."""
    scores = [c for c in columns if "rating" in (c.role, c.topic)]
    scores += [c for c in columns if c.top == 10 and c.place > 1]  # the likeliest first
    scores += [c for c in columns[-1:] if c.numeric or len(c.words) <= 10]
    end = scores[0].place if scores else inf
    free = [c for c in columns if not c.role and c.full and c.heading and c.topic != "item"]
    could = [c for c in free if c.place < end or (c.place > end and c.top > 10)]
    wanted = 1 + (role == "user" and not any("item" in (c.role, c.topic) for c in columns))
    in_order = trust_order and sum(c.place < end for c in could) == wanted
    return could if len(could) > wanted and not in_order else []


def _assign_long(columns: list[Column], choices: Choices) -> None:
    for role in ("user", "item", "rating"):
        free = [c for c in columns if not c.role]
        if role == "rating":  # and not row numbers
            free = [c for c in free if c.topic or c.order < 2 or c is not columns[0]]
        fit = [c for c in columns if c.role == role]
        fit = fit or [c for c in free if c.topic.replace("counts", "rating") == role]
        fit = [c for c in fit if _LIKELIEST.fullmatch(c.heading)] or fit
        if role == "item":  # the song, and not its artist
            fit.sort(key=lambda c: -len(c.sample))
        rivals = [] if fit or role == "rating" else _rivals(columns, role, not choices.user)
        fit = fit or [c for c in free if c.topic not in _TITLED]
        small = [c for c in fit if c.top == 10]
        if role == "rating" and not (small and small[0].name == "column 3"):
            fit = rivals = small or [c for c in fit if c.numeric] or fit
        if rivals[1:]:
            question = f"Which column holds the {role}s?"
            ways: dict[str, Any] = {role: {c.name: c.name for c in rivals[:8]}}
            if role == "rating" and not small:
                ways["skip"] = {"None: each is a click": [*choices.skip, *(c.name for c in free)]}
            if len(columns) > 4 and not (choices.layout or choices.user or choices.item):
                ways["layout"] = {"None: each line is a row of a matrix": "wide"}
            raise UnsettledError(question, **ways)
        if fit:
            fit[0].role = role
        elif role != "rating":  # with no ratings, each row is a click
            raise RefusalError(f"No column is left for the {role}s.")


def _join_names(parts: list[Column]) -> None:
    """Ana Khan and Ana Silva are two users."""
    if sorted(c.role for c in parts) == ["", "user"]:
        first, last = parts
        first.cells = np.array([*map(str.strip, first.cells + " " + last.cells)], object)
        first.role, last.role = "user", "joined"


def _assign_wide(columns: list[Column], choices: Choices) -> None:
    free = [c for c in columns if not c.role]
    spread, most = Counter(word for c in free for word in c.words), sum(c.numeric for c in free)
    answers = {word for word in spread if spread[word] > max(most, 1)}  # such as "Good"
    named = any(c.role in NAMES for c in columns)
    if not named and free and (likely := _likely_names(free, answers)):
        films = likely[0].topic == "item" or all(map(_FILM.fullmatch, likely[0].sample))
        likely[0].role, named = "item" if films else "user", True
    last = max((c.place for c in columns if c.heading), default=inf)
    free = [c for c in free if not c.role and c.place <= last]
    # Your Name is also a film.
    free = [c for c in free if c.topic != "user" or c.like_ratings or c.words & answers]
    unlike = unlike_columns(free, next((c.place for c in columns if c.role in NAMES), 0))
    scored = any(c.numeric for c in free)
    for c in free:
        numbering = c.order > 1 and c is columns[0]
        if c.topic in ("id", "about") or (numbering and named and (c.filled > 4 or not c.heading)):
            c.role = "skip" if c.order or c.top > 10 else ""
        elif named and c in unlike and c.unique and min(c.numbers) > 1e6:  # a student's number
            c.role = "skip"
        elif (c not in unlike and not numbering) if c.numeric else c.words & answers:
            c.role = "keep"
    free = [c for c in free if not c.role]
    if odd := [c for c in free if c.numbers or (scored and len(c.words) < 3 and not c.full)]:
        first, names = odd[0], {c.name: f'"{c.name[:50]}"' for c in odd}
        at = first.cells.astype(bool).argmax()
        line, cell = first.lines[at], first.cells[at][:40]
        reason = f'{unlike.get(first, "is unlike the other columns")}: line {line} has "{cell}"'
        question, skip, keep = wording(names, reason, choices.skip, choices.keep)
        sides = [c for c in columns if c is columns[0] or c.role in NAMES]
        raise UnsettledError(
            question,
            skip=skip,
            keep=keep,
            user={} if named else {"It holds the users": first.name},
            layout=AS_LONG if any(c.repeats and c.role != "keep" for c in sides) else {},
        )


def _likely_names(columns: list[Column], answers: set[str]) -> list[Column]:
    """The columns that could say whose row it is, the likeliest first."""
    first, *rest = columns
    columns = [c for c in columns if 2 * len(c.words & answers) <= len(c.words)]
    titled = [c for c in columns if c.topic == "user" and not c.like_ratings]
    titled += [c for c in columns[:3] if c.topic == "item" and (c is first or not c.numeric)]
    worded = [c for c in columns if not c.numeric and (c is first or c.unique)]
    cornered = first.topic == "id" or (not first.heading and any(c.heading for c in rest))
    counted = [first] if cornered or first.holds_ids(rest) else []
    return sorted(titled, key=lambda c: (not c.unique, c.numeric)) + worded + counted

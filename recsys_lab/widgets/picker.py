"""Choosing a user or an item: from a menu when they are few, and by search when they are many."""

import unicodedata
from collections.abc import Callable, Mapping
from itertools import islice
from typing import Any

from recsys_core import Ratings
from recsys_core.ratings import Rows
from recsys_core.working.numbers import counted

from ..engine.view import View
from ..state.table import MOST_LINES
from . import controls
from .markup import Content, Html, tag


def picker(
    view: View,
    label: str,
    r: Ratings,
    rows: Rows,
    current: int,
    changes: Callable[[int], Mapping[str, Any]],
) -> Html:
    if len(rows) <= MOST_LINES:
        options = ((changes(row), name) for row, name in enumerate(rows.labels))
        return controls.labelled(
            label, controls.menu(options, changes(current), "choose_changes", label)
        )

    def choice(row: int) -> Html:
        count = tag("small", counted(int(rows.counts[row]), "rating"))
        return controls.changer([tag("span", rows.labels[row], dir="auto"), count], changes(row))

    return search_box(view, label, r, rows, choice, rows.labels[current])


def search_box(
    view: View,
    label: str,
    r: Ratings,
    rows: Rows,
    choice: Callable[[int], Content],
    current: str = "",
) -> Html:
    typed = view.visitor.searches.get(label, "")
    box, _ = controls.text_box(
        view, typed or current, "search", label, type="search", data_eager=True, dir="auto"
    )
    found = matches(r, rows, typed) if typed.strip() else None
    return tag(
        "div.search",
        controls.labelled(f"{label} (type to search)", box, "full"),
        tag("div.found", map(choice, found) if found else found == [] and "Nothing has that name."),
    )


def _folded(text: str) -> str:
    """Without case or accents, so that "amelie" finds Amélie."""
    plain = unicodedata.normalize("NFKD", text.casefold())
    return plain if plain.isascii() else "".join(c for c in plain if not unicodedata.combining(c))


def matches(r: Ratings, rows: Rows, typed: str, most: int = 6) -> list[int]:
    """An exact name first, then the most rated of those that have every word typed."""

    def index() -> tuple[list[int], list[str]]:
        order = rows.most_rated_first.tolist()
        return order, [_folded(rows.labels[row]) for row in order]

    order, names = r.remember(("search", rows.noun), index)
    wanted = _folded(typed).strip()
    words = wanted.split()
    having = (
        row for row, name in zip(order, names, strict=True) if all(map(name.__contains__, words))
    )
    exact = [order[names.index(name)] for name in (wanted, f"u{wanted}") if name in names]
    return list(dict.fromkeys([*exact, *islice(having, most)]))[:most]

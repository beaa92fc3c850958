"""Choosing a user or an item: from a menu when they are few, and by search when they are many."""

import unicodedata
from collections.abc import Callable, Mapping
from itertools import islice
from typing import Any

from recsys_core import Ratings
from recsys_core.sparse.rows import Rows
from recsys_core.working.numbers import counted

from ..engine.view import View
from ..state.table import MOST_LINES
from .controls import changer, labelled, menu, text_box
from .markup import Content, Html, tag

Changes = Callable[..., Mapping[str, Any]]
Choice = Callable[[int], Content]


def picker(view: View, label: str, r: Ratings, rows: Rows, now: int, changes: Changes) -> Html:
    if len(rows) <= MOST_LINES:
        options = ((changes(row), name) for row, name in enumerate(rows.labels))
        return labelled(label, menu(options, changes(now), "choose", label))

    def choice(row: int) -> Html:
        count = tag("small", counted(int(rows.counts[row]), "rating"))
        return changer([tag("span", rows.labels[row], dir="auto"), count], changes(row))

    return search_box(view, label, r, rows, choice, rows.labels[now])


def cell_pickers(view: View, r: Ratings, cell: tuple[int, int], changes: Changes) -> Content:
    user = picker(view, "User", r, r.by_user, cell[0], lambda row: changes(row, cell[1]))
    return [user, picker(view, "Item", r, r.by_item, cell[1], lambda row: changes(cell[0], row))]


def search_box(
    view: View, label: str, r: Ratings, rows: Rows, choice: Choice, now: str = ""
) -> Html:
    typed = view.visitor.searches.get(label, "")
    look = {"type": "search", "data_eager": True, "dir": "auto"}
    box, _ = text_box(view, typed or now, "search", label, **look)
    found = typed.strip() and ([*map(choice, matches(r, rows, typed))] or "Nothing has that name.")
    box = labelled(f"{label} (type to search)", box, "full")
    return tag("div.search", box, tag("div.found", found))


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
    named = zip(order, names, strict=True)
    having = (row for row, name in named if all(map(name.__contains__, words)))
    exact = [order[names.index(name)] for name in (wanted, f"u{wanted}") if name in names]
    return list(dict.fromkeys([*exact, *islice(having, most)]))[:most]

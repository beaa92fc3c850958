"""The rating matrix: editable when it is small, and a slice of it when it is large."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from math import isnan
from typing import Any

import numpy as np

from recsys_core import Ratings
from recsys_core.ratings import Scale
from recsys_core.working.expression import Cell
from recsys_core.working.numbers import digits_of, shown

from ..engine.view import View
from ..movielens import CREDIT, movielens
from ..state.table import Table
from .controls import button, changer, fault, text_box
from .layout import small
from .markup import Content, Html, tag
from .tables import heading, lit, scrolling, table

SLICE_USERS, SLICE_ITEMS = 7, 9
_CORNER: dict[str, Any] = {"style": "corner", "tabindex": -1}
WIDEST_NAMES = 22  # letters that fit side by side above the columns, on a phone
Picker = Callable[[int, int], Mapping[str, Any]]


@dataclass
class Roles:
    """What part each cell plays: target, neighbour, shared or held. `legend` explains them."""

    cells: dict[tuple[int, int], str] = field(default_factory=dict)
    users: dict[int, str] = field(default_factory=dict)
    items: dict[int, str] = field(default_factory=dict)
    legend: dict[str, str] = field(default_factory=dict)

    def key(self) -> Html:
        keys = (tag(f"span.{role}", tag("i"), text) for role, text in self.legend.items())
        return tag("p.legend", keys)


def shade(value: float | None, scale: Scale) -> str:
    """One of five classes, from the bottom of the scale to the top. A blank has none."""
    low, high = scale
    if value is None or not low <= value <= high:
        return ""
    return f"r{int(1.5 + 4 * (value - low) / (high - low)) if low < high else 5}"


def rating_cell(value: float, scale: Scale, user: int, item: int, roles: Roles) -> Html:
    """A rating to look at."""
    style = f"td.{roles.cells.get((user, item), '')}.{shade(value, scale)}"
    return lit("?" if isnan(value) else shown(value), "ratings", user, item, style)


def editor(
    view: View,
    name: str,
    roles: Roles | None = None,
    cells: str = "ratings",
    pick: Picker | None = None,
    named_columns: bool = False,
) -> Html:
    """The lesson's table of this name as a grid of inputs. `cells` is what steps call it."""
    typed: Table = view.settings[name]
    roles, reasons = roles or Roles(), []
    scale = view.settings.source.table.scale if typed.takes_any_number else typed.scale
    keypad = "decimal" if typed.low >= 0 else None  # a phone's number pad has no minus sign

    def head(axis: int, place: int, text: str) -> Html:
        role, scope = (roles.items, "col") if axis else (roles.users, "row")
        if axis and named_columns:
            return heading(text, scope, role.get(place, ""))
        look = {"element": "textarea", "rows": 1, "dir": "auto", "aria_label": f"Name of {text}"}
        box, reason = text_box(view, text, "rename", name, axis, place, tabindex=-1, **look)
        reasons.append(reason and f"{text}: {reason}")
        remove = button("×", "shorten", name, axis, place, label=f"Remove {text}", **_CORNER)
        return heading([tag("div.sized", box, data_text=text), remove], scope, role.get(place, ""))

    def cell(row: int, column: int) -> Html:
        value, where = typed.rows[row][column], f"{typed.users[row]}, {typed.items[column]}"
        text = "" if value is None else digits_of(value)
        look = {"aria_label": where, "placeholder": "?", "inputmode": keypad}
        box, reason = text_box(view, text, "rate", name, row, column, **look)
        reasons.append(reason if typed.users[row] in reason else reason and f"{where}: {reason}")
        aim = pick and changer("◎", pick(row, column), label=f"Predict {where}", **_CORNER)
        fill = "" if (name, column) == ("neighbours", 0) else shade(value, scale)
        role = roles.cells.get((row, column), "")
        return lit([box, aim], cells, row, column, f"td.{role}.{fill}")

    top, columns = [head(1, *item) for item in enumerate(typed.items)], range(len(typed.items))
    rows = [[head(0, u, who), *(cell(u, i) for i in columns)] for u, who in enumerate(typed.users)]
    long = max(map(len, typed.users + typed.items)) > 8 and not named_columns
    across = sum(max(map(len, item.split()), default=0) for item in typed.items)
    upright = across > max(WIDEST_NAMES, 3 * len(typed.items)) and not named_columns
    style = "matrix" + ".long-names" * long + ".upright" * upright
    matrix = table(style, ["", *top], rows, data_editable=True)
    return tag("div", tag("div.scroll", matrix), tag("div", map(fault, reasons)), roles.key())


def whole_matrix(r: Ratings, roles: Roles) -> Content:
    """A small matrix to look at, and not to edit."""
    block = r.block(np.arange(len(r.users)), np.arange(len(r.items))).tolist()
    head = [heading(name, "col", roles.items.get(i, "")) for i, name in enumerate(r.items)]
    rows = (
        [
            heading(name, "row", roles.users.get(u, "")),
            *(rating_cell(value, r.scale, u, i, roles) for i, value in enumerate(block[u])),
        ]
        for u, name in enumerate(r.users)
    )
    return [scrolling("The ratings", table("matrix", ["", *head], rows)), roles.key()]


def ratings_slice(r: Ratings, roles: Roles, used: Iterable[Cell]) -> Content:
    """As many of the cells `used` as fit. Items run down the side, because titles are long."""
    users, items = dict[int, None](), dict[int, None]()
    for _, user, item in islice((cell for cell in used if cell.table == "ratings"), 2000):
        if len(users.keys() | {user}) <= SLICE_USERS and len(items.keys() | {item}) <= SLICE_ITEMS:
            users[user] = items[item] = None
    block = r.block(np.array([*users], np.intp), np.array([*items], np.intp)).T.tolist()

    def line(item: int, values: list[float]) -> list[Html]:
        name = heading(r.items[item], "row", roles.items.get(item, ""))
        cells = zip(users, values, strict=True)
        return [name, *(rating_cell(value, r.scale, user, item, roles) for user, value in cells)]

    top = (heading(r.users[user], "col", roles.users.get(user, "")) for user in users)
    matrix = table("matrix.slice", ["", *top], map(line, items, block))
    about = f"The part that the working shows, out of {r.summary}. ", r is movielens() and CREDIT
    return [scrolling("Part of the ratings", matrix), roles.key(), small(about)]

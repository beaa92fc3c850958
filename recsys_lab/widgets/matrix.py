"""The rating matrix: editable when it is small, and a slice of it when it is large."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from math import isnan
from typing import Any

import numpy as np

from recsys_core import Ratings
from recsys_core.working.expression import Cell
from recsys_core.working.numbers import digits_of, shown

from ..engine.view import View
from ..movielens import CREDIT, movielens
from ..state.table import Table
from . import controls
from .layout import small
from .markup import Content, Html, tag
from .mathml import cell_key
from .tables import scrolling

SLICE_USERS, SLICE_ITEMS = 7, 9
Picker = Callable[[int, int], Mapping[str, Any]]


@dataclass
class Roles:
    """What part each cell plays: target, neighbour, shared or held. `legend` explains them."""

    cells: dict[tuple[int, int], str] = field(default_factory=dict)
    users: dict[int, str] = field(default_factory=dict)
    items: dict[int, str] = field(default_factory=dict)
    legend: dict[str, str] = field(default_factory=dict)

    def key(self) -> Html:
        return tag(
            "p.legend", (tag(f"span.{role}", tag("i"), text) for role, text in self.legend.items())
        )


def editor(
    view: View,
    name: str,
    roles: Roles | None = None,
    cells: str = "ratings",
    pick: Picker | None = None,
    named_columns: bool = False,
) -> Html:
    """The lesson's table of this name as a grid of inputs. `cells` is what steps call it."""
    table: Table = view.settings[name]
    roles, reasons = roles or Roles(), []
    keypad = "decimal" if table.low >= 0 else None  # a phone's number pad has no minus sign

    def head(axis: int, place: int, text: str) -> Html:
        role, scope = (roles.items, "col") if axis else (roles.users, "row")
        if axis and named_columns:
            return tag(f"th.{role.get(place, '')}", text, scope=scope)
        box, reason = controls.text_box(
            view,
            text,
            "rename",
            name,
            axis,
            place,
            aria_label=f"Name of {text}",
            tabindex=-1,
            dir="auto",
            element="textarea",
            rows=1,
        )
        reasons.append(reason and f"{text}: {reason}")
        remove = controls.button(
            "×", "shorten", name, axis, place, style="corner", label=f"Remove {text}", tabindex=-1
        )
        return tag(f"th.{role.get(place, '')}", box, remove, scope=scope)

    def cell(row: int, column: int, value: float | None) -> Html:
        where, role = (
            f"{table.users[row]}, {table.items[column]}",
            roles.cells.get((row, column), ""),
        )
        box, reason = controls.text_box(
            view,
            "" if value is None else digits_of(value),
            *("rate", name, row, column),
            aria_label=where,
            placeholder="?",
            inputmode=keypad,
            tabindex=-1 if row or column else None,
        )
        reasons.append(reason if table.users[row] in reason else reason and f"{where}: {reason}")
        aim = pick and controls.changer(
            "◎", pick(row, column), style="corner", label=f"Predict {where}", tabindex=-1
        )
        return tag(f"td.{role}", box, aim, data_cell=cell_key(cells, row, column))

    top = tag("tr", tag("td"), [head(1, place, item) for place, item in enumerate(table.items)])
    body = [
        tag("tr", head(0, row, user), [cell(row, c, v) for c, v in enumerate(table.rows[row])])
        for row, user in enumerate(table.users)
    ]
    long = max(map(len, table.users + table.items)) > 8 and not named_columns
    matrix = tag(
        "table.matrix" + ".long-names" * long,
        tag("thead", top),
        tag("tbody", body),
        data_editable=True,
    )
    return tag(
        "div",
        tag("div.scroll", matrix),
        tag("div", (controls.fault(reason) for reason in reasons if reason)),
        roles.key(),
    )


def ratings_slice(r: Ratings, roles: Roles, used: Iterable[Cell]) -> Content:
    users: dict[int, None] = {}
    items: dict[int, None] = {}
    for cell in islice((cell for cell in used if cell.table == "ratings"), 2000):
        if (cell.row in users or len(users) < SLICE_USERS) and (
            cell.column in items or len(items) < SLICE_ITEMS
        ):
            users[cell.row] = items[cell.column] = None
    return [
        read_only(r, list(users), list(items), roles),
        roles.key(),
        small(
            f"The part that the working shows, out of {r.summary}. ",
            CREDIT if r is movielens() else None,
        ),
    ]


def read_only(r: Ratings, users: list[int], items: list[int], roles: Roles) -> Html:
    """Items run down the side here, because titles are long."""
    block = r.block(np.array(users, np.intp), np.array(items, np.intp)).T.tolist()
    names = (
        tag(f"th.{roles.users.get(u, '')}", r.users[u], scope="col", dir="auto") for u in users
    )
    body = (
        tag(
            "tr",
            tag(
                f"th.{roles.items.get(item, '')}",
                r.items[item],
                scope="row",
                title=r.items[item],
                dir="auto",
            ),
            (
                tag(
                    f"td.{roles.cells.get((user, item), '')}",
                    "?" if isnan(value) else shown(value, 2),
                    data_cell=cell_key("ratings", user, item),
                )
                for user, value in zip(users, values, strict=True)
            ),
        )
        for item, values in zip(items, block, strict=True)
    )
    table = tag("table.matrix.slice", tag("thead", tag("tr", tag("td"), names)), tag("tbody", body))
    return scrolling("Part of the ratings", table)

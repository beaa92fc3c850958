"""The rating matrix: editable when it is small, and a slice of it when it is large."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from math import isnan
from typing import Any

import numpy as np

from recsys_core import Ratings
from recsys_core.expression import Cell
from recsys_core.numbers import digits_of, shown

from ..examples import EXAMPLES
from ..lesson import DEFAULT
from ..markup import Content, Html, tag
from ..mathml import cell_key
from ..movielens import CREDIT, movielens
from ..table import Table
from ..view import View
from . import controls
from .layout import card, note, scrolling, small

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
    table: Table = getattr(view.lesson, name)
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


def edit_buttons(
    view: View, name: str, *adding: tuple[str, int, str], original: Any = None
) -> Html:
    """Each of `adding` is a label, an axis and the start of the new name."""
    original = original or getattr(DEFAULT, name)
    return tag(
        "div.row.edits",
        (controls.button(text, "extend", name, axis, stem) for text, axis, stem in adding),
        controls.button("Undo", "undo", disabled=not (view.visitor.history or view.visitor.faults)),
        controls.changer(
            "Reset", {name: original}, disabled=original == getattr(view.lesson, name)
        ),
    )


def data_button(view: View, name: str | None = None) -> Html:
    text = [tag("span", name or view.data_name, dir="auto"), " ▾"]
    chooser = controls.button(text, "show_panel", "data", style="data", data_role="choose-data")
    return tag("div.row.source", tag("h2", "Data"), chooser)


def ratings_card(
    view: View, roles: Roles, used: Iterable[Cell], *more: Content, pick: Picker | None = None
) -> Html:
    """The chosen data. `used` is the cells that the working uses, the most important first."""
    if not view.editable:
        return card(None, data_button(view), ratings_slice(view.ratings, roles, used), more)
    set_aside = bool(view.lesson.kept) and not view.lesson.edited
    back = controls.button("Go back to it", "use_kept", 0, style="plain")
    example = EXAMPLES.get(view.lesson.example)
    original = example.table if example else view.visitor.pasted_table or view.lesson.table
    return card(
        None,
        data_button(view),
        tag("div", set_aside and note("Your own matrix is kept. ", back, style="rare")),
        editor(view, "table", roles, pick=pick),
        edit_buttons(view, "table", ("+ User", 0, "U"), ("+ Item", 1, "M"), original=original),
        more,
    )


def scale_fields(view: View) -> Content:
    table = view.lesson.table
    ends = (("low", "Lowest rating", table.low), ("high", "Highest rating", table.high))
    fields = (
        controls.field(view, label, digits_of(v), "set_scale", end, style="short")
        for end, label, v in ends
    )
    return view.editable and [
        controls.row(fields),
        small(
            "In the matrix, arrow keys move, and an empty cell is “not rated”. Type over a name to "
            "change it. Alt+Enter presses a cell’s corner button: ◎ to predict it, × to remove it."
        ),
    ]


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

"""The chosen data, with the buttons that change it."""

from collections.abc import Iterable
from typing import Any

from recsys_core.expression import Cell
from recsys_core.numbers import digits_of

from ..examples import EXAMPLES
from ..lesson import DEFAULT
from ..markup import Content, Html, tag
from ..view import View
from . import controls
from .layout import card, note, small
from .matrix import Picker, Roles, editor, ratings_slice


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

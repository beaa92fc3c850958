"""The chosen data, with the buttons that change it."""

from collections.abc import Iterable

from recsys_core.working.expression import Cell
from recsys_core.working.numbers import digits_of, shown

from ..actions.editing import original, wider_scale
from ..engine.view import View
from ..lessons import text_of
from .controls import button, field, row
from .kept_work import way_back
from .layout import inputs, small
from .markup import Content, Html, tag
from .matrix import Picker, Roles, editor, ratings_slice

# For each table that can grow: what its rows, then its columns, are, and how new ones are named.
_GROWS = {
    "table": {"User": "U", "Item": "M"},
    "lists": {"User": "U"},
    "neighbours": {"Neighbour": "Neighbour "},
    "trial": {"Film": "Film "},
}


def edit_buttons(view: View, name: str, *more: Content) -> Content:
    """What goes under anything that is typed in."""
    visitor, widen = view.visitor, None
    if name == "table" and (scale := wider_scale(visitor)):
        text = f"Widen the scale: {shown(scale[0])} to {shown(scale[1])}"
        widen = button(text, "widen", *scale, style="primary")
    sides = enumerate(_GROWS.get(name, {}).items())
    grow = [button(f"+ {noun}", "extend", name, axis, stem) for axis, (noun, stem) in sides]
    undo = button("Undo", "undo", disabled=not (visitor.history or visitor.faults))
    reset = button("Reset", "reset", name, disabled=original(visitor, name) == view.settings[name])
    return [tag("div", widen), row(grow, more, undo, reset, style="edits"), way_back(view, name)]


def data_button(view: View, name: str | None = None) -> Html:
    text = [tag("span", name or view.data_name, dir="auto"), " ▾"]
    chooser = tag("a.button.data", text, href=view.link("data"), data_role="choose-data")
    return row(tag("h2", "Data"), chooser, style="source")


def chosen_ratings(
    view: View, roles: Roles, used: Iterable[Cell], pick: Picker | None = None
) -> Content:
    """The matrix to edit or, of large data, the cells `used`, the most important first."""
    if view.editable:
        return editor(view, "table", roles, pick=pick)
    return ratings_slice(view.ratings, roles, used)


def scale_fields(view: View) -> Content:
    table = view.settings.source.table
    low = field(view, "Lowest rating", digits_of(table.low), "set_scale", "low", style="short")
    high = field(view, "Highest rating", digits_of(table.high), "set_scale", "high", style="short")
    return view.editable and [row(low, high), small(text_of("notices")["matrix_keys"])]


def ratings_inputs(view: View, matrix: Content, *controls: Content) -> Content:
    edits = view.editable and edit_buttons(view, "table")
    return inputs(data_button(view), matrix, edits, controls)

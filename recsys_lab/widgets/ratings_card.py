"""The chosen data, with the buttons that change it."""

from collections.abc import Iterable

from recsys_core.working.expression import Cell
from recsys_core.working.numbers import digits_of, shown

from ..actions.editing import original, wider_scale
from ..engine.view import View
from . import controls
from .kept_work import way_back
from .layout import card, small
from .markup import Content, Html, tag
from .matrix import Picker, Roles, editor, ratings_slice


def edit_buttons(view: View, name: str, *adding: Content) -> Content:
    """What goes under anything that is typed in. `adding` is the buttons that make it longer."""
    visitor, wider = view.visitor, name == "table" and wider_scale(view.visitor)
    widen = wider and controls.button(
        f"Widen the scale: {shown(wider[0])} to {shown(wider[1])}", "widen", *wider, style="primary"
    )
    untouched = original(visitor, name) == view.settings[name]
    buttons = tag(
        "div.row.edits",
        adding,
        controls.button("Undo", "undo", disabled=not (visitor.history or visitor.faults)),
        controls.button("Reset", "reset", name, disabled=untouched),
    )
    return [tag("div", widen), buttons, way_back(view, name)]


def extender(name: str, noun: str, axis: int, stem: str) -> Html:
    return controls.button(f"+ {noun}", "extend", name, axis, stem)


def data_button(view: View, name: str | None = None) -> Html:
    text = [tag("span", name or view.data_name, dir="auto"), " ▾"]
    chooser = tag("a.button.data", text, href=view.link("data"), data_role="choose-data")
    return tag("div.row.source", tag("h2", "Data"), chooser)


def ratings_card(
    view: View, roles: Roles, used: Iterable[Cell], *more: Content, pick: Picker | None = None
) -> Html:
    """The chosen data. `used` is the cells that the working uses, the most important first."""
    if not view.editable:
        return card(None, data_button(view), ratings_slice(view.ratings, roles, used), more)
    return card(
        None,
        data_button(view),
        editor(view, "table", roles, pick=pick),
        edit_buttons(
            view, "table", extender("table", "User", 0, "U"), extender("table", "Item", 1, "M")
        ),
        more,
    )


def scale_fields(view: View) -> Content:
    table = view.settings.source.table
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

"""Buttons, boxes and menus. Each names the action that it asks for."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

import msgspec

from recsys_core.working.numbers import digits_of

from ..actions.dispatch import control_key
from ..engine.view import View
from .markup import Content, Html, tag

# On any other button, a double click is one press.
_REPEATABLE = {"reveal", "undo", "extend", "add_story"}


def as_json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def asking(do: str, *args: Any) -> dict[str, Any]:
    return {"data_do": do, "data_args": as_json(args)}


def row(*content: Content) -> Html:
    return tag("div.row", content)


def button(
    text: Content,
    do: str,
    *args: Any,
    style: str = "",
    pressed: bool | None = None,
    label: str | None = None,
    **attributes: Any,
) -> Html:
    return tag(
        f"button.{style}",
        text,
        type="button",
        aria_pressed=None if pressed is None else str(pressed).lower(),
        aria_label=label,
        title=label,
        data_repeats=do in _REPEATABLE,
        **asking(do, *args),
        **attributes,
    )


def changer(text: Content, changes: Mapping[str, Any], **options: Any) -> Html:
    """A button that changes some settings."""
    return button(text, "apply", changes, **options)


def grid_cell(
    text: str, changes: Mapping[str, Any], chosen: bool, cell: str, inner: str = ""
) -> Html:
    """A table cell that is a button. There are hundreds, so this does without `tag`.

    `cell` and `inner` are the app's own attributes, for the cell and for its button.
    """
    return Html(
        f'<td {cell}><button type="button" {inner} aria-pressed="{"true" if chosen else "false"}" '
        f'data-do="apply" data-args="{escape(as_json([changes]))}">{escape(text)}</button></td>'
    )


def tabs(view: View, name: str, labels: Mapping[Any, str], title: str, **also: Any) -> Html:
    current = view.settings[name]
    buttons = (
        changer(label, {name: value, **also}, pressed=value == current)
        for value, label in labels.items()
    )
    return tag("div.tabs", buttons, role="group", aria_label=title)


def labelled(label: Content, control: Content, style: str = "") -> Html:
    return tag(f"label.field.{style}", tag("span", label), control)


def menu(
    options: Iterable[tuple[Any, str]], current: Any, do: str, *args: Any, **more: Any
) -> Html:
    items = (tag("option", text, value=as_json(v), selected=v == current) for v, text in options)
    return tag("select", items, **asking(do, *args), **more)


def select(view: View, name: str, label: str, options: Mapping[Any, str]) -> Html:
    return labelled(label, menu(options.items(), view.settings[name], "choose", name))


def check(label: Content, checked: bool, do: str, *args: Any) -> Html:
    box = tag("input", type="checkbox", checked=checked, **asking(do, *args))
    return tag("label.check", box, tag("span", label))


def checkbox(view: View, name: str, label: str, checked: bool | None = None) -> Html:
    return check(label, view.settings[name] if checked is None else checked, "choose", name)


def slider(
    view: View,
    name: str,
    label: str,
    low: float,
    high: float,
    step: float = 1,
    value: float | None = None,
) -> Html:
    value = view.settings[name] if value is None else value
    track = tag(
        "input", type="range", min=low, max=high, step=step, value=value, **asking("choose", name)
    )
    return labelled([f"{label}: ", tag("b", f"{value:,.10g}")], track, "full")


def text_box(
    view: View, value: str, do: str, *args: Any, element: str = "input", **more: Any
) -> tuple[Html, str]:
    """A box, and the reason why what is typed in it was refused, if it was."""
    key = control_key(do, *args) if view.visitor.faults else ""
    value, reason = view.visitor.faults.get(key, (value, ""))[:2]
    view.faults_shown.add(key)
    more |= {"aria_invalid": "true", "aria_description": reason} if reason else {}
    more |= {"autocomplete": "off", **asking(do, *args)}
    if element == "textarea":
        return tag(element, value, **more), reason
    return tag(element, value=value, **more), reason


def fault(reason: str) -> Html:
    return tag("span.fault", reason, role="alert")


def field(
    view: View, label: Content, value: str, do: str, *args: Any, style: str = "", **more: Any
) -> Html:
    box, reason = text_box(view, value, do, *args, **more)
    return labelled(label, [box, reason and fault(reason)], style)


def number(view: View, name: str, label: str, blank: str = "") -> Html:
    """`blank` is what an empty box stands for."""
    value = view.settings[name]
    text = "" if value is None else str(value) if isinstance(value, int) else digits_of(value, 8)
    return field(
        view,
        label,
        text,
        "type_number",
        name,
        style="short",
        inputmode="decimal",
        placeholder=blank or None,
    )

"""Buttons, boxes and menus. Each names the action that it asks for."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from recsys_core.working.numbers import digits_of

from ..actions.dispatch import control_key
from ..engine.view import View
from .markup import Content, Html, tag

# On any other button, a double click is one press.
_REPEATABLE = {"click", "turn_scene", "reveal", "undo", "extend", "add_story"}


def as_json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def asking(do: str, *args: Any) -> dict[str, Any]:
    return {"data_do": do, "data_args": as_json(args)}


def row(*content: Content, style: str = "") -> Html:
    return tag(f"div.row.{style}", content)


def button(text: Content, do: str, *args: Any, style: str = "", **more: Any) -> Html:
    """`pressed` makes it a toggle, and `label` names one whose text is only a sign."""
    if (pressed := more.pop("pressed", None)) is not None:
        more["aria_pressed"] = str(pressed).lower()
    more["aria_label"] = more["title"] = more.pop("label", None)
    more |= {"data_repeats": do in _REPEATABLE, **asking(do, *args)}
    return tag(f"button.{style}", text, type="button", **more)


def changer(text: Content, changes: Mapping[str, Any], **options: Any) -> Html:
    """A button that changes some settings."""
    return button(text, "apply", changes, **options)


def inline(text: Content, changes: Mapping[str, Any], **options: Any) -> Html:
    """The same, looking like a link, for inside a sentence or a table."""
    return changer(text, changes, style="plain", **options)


def tabs(view: View, name: str, labels: Mapping[Any, str], title: str, now: Any = None) -> Html:
    now = view.settings[name] if now is None else now
    buttons = (changer(text, {name: value}, pressed=value == now) for value, text in labels.items())
    return tag("div.tabs", buttons, role="group", aria_label=title)


def labelled(label: Content, control: Content, style: str = "") -> Html:
    return tag(f"label.field.{style}", tag("span", label), control)


def menu(options: Iterable[tuple[Any, str]], now: Any, do: str, *args: Any, **more: Any) -> Html:
    items = (tag("option", text, value=as_json(v), selected=v == now) for v, text in options)
    return tag("select", items, **asking(do, *args), **more)


def select(
    view: View, name: str, label: str, options: Mapping[Any, str], now: Any = None, **also: Any
) -> Html:
    """A menu for one setting, which may `also` change others. `now` is the value in use."""

    def choice(value: Any) -> Any:
        return {name: value, **also} if also else value

    choices = ((choice(value), text) for value, text in options.items())
    chosen = choice(view.settings[name] if now is None else now)
    return labelled(label, menu(choices, chosen, "choose", name))


def checkbox(view: View, name: str, label: str, now: bool | None = None) -> Html:
    checked = view.settings[name] if now is None else now
    box = tag("input", type="checkbox", checked=checked, **asking("choose", name))
    return tag("label.check", box, tag("span", label))


def slider(
    view: View, name: str, label: str, low: float, high: float, step: float = 1, now: float = 0
) -> Html:
    value, action = now or view.settings[name], asking("choose", name)
    track = tag("input", type="range", min=low, max=high, step=step, value=value, **action)
    return labelled([f"{label}: ", tag("b", f"{value:,.10g}")], track, "full")


def text_box(view: View, value: str, do: str, *args: Any, **more: Any) -> tuple[Html, str]:
    """A box, and the reason why what is typed in it was refused, if it was."""
    key = control_key(do, *args) if view.visitor.faults else ""
    value, reason = view.visitor.faults.get(key, (value, ""))[:2]
    view.faults_shown.add(key)
    more |= {"aria_invalid": "true", "aria_description": reason} if reason else {}
    more |= {"autocomplete": "off", **asking(do, *args)}
    if more.pop("element", "input") == "textarea":
        return tag("textarea", value, **more), reason
    return tag("input", value=value, **more), reason


def fault(reason: str) -> Content:
    return reason and tag("span.fault", reason, role="alert")


def field(view: View, label: Content, value: str, do: str, *args: Any, **more: Any) -> Html:
    style = more.pop("style", "")
    box, reason = text_box(view, value, do, *args, **more)
    return labelled(label, [box, fault(reason)], style)


def number(
    view: View, name: str, label: str, blank: str | None = None, do: str = "type_number"
) -> Html:
    """`blank` is what an empty box stands for."""
    value = view.settings[name]
    text = "" if value is None else str(value) if isinstance(value, int) else digits_of(value, 8)
    look = {"style": "short", "inputmode": "decimal", "placeholder": blank}
    return field(view, label, text, do, name, **look)

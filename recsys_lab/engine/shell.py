"""What surrounds every lesson: the tools, the notices and the clicker."""

import logging
from collections.abc import Callable
from typing import Any

from recsys_core import RefusalError

from ..actions import data_choice, editing, factors, restoring  # noqa: F401 - it registers them
from ..classroom.projector import class_tools
from ..state import work
from ..widgets.controls import button, changer, row
from ..widgets.kept_work import work_panel
from ..widgets.layout import card, note
from ..widgets.markup import Content, Html, tag
from .course import is_calculator
from .view import View

Lesson = Callable[[View], Content]

AS_A_PROBLEM = "Make this a problem"
_log = logging.getLogger(__name__)
_NEXT_THEME = {"auto": "dark", "dark": "light", "light": "auto"}


def render(view: View, lesson: Lesson) -> Html:
    visitor = view.visitor
    body = _safely(view, lesson)
    for_the_class, hall = class_tools(view)
    # A bad entry whose box is no longer on screen has nothing left to mark.
    visitor.faults = {k: fault for k, fault in visitor.faults.items() if k in view.faults_shown}
    warning = visitor.notice and note(visitor.notice)
    notice = tag("div.notices", warning, role="status")
    panel = tag("div", visitor.panel == "work" and work_panel(view))
    to_set = not view.projector and is_calculator(view.page)
    foot = to_set and tag("div.foot.screen-only", button(AS_A_PROBLEM, "show_panel", "problem"))
    page = tag("div.lesson", notice, panel, tag("div", body, data_key=view.page), foot, tabindex=-1)
    theme = view.settings.display.theme
    return tag(
        "div.lab" + ".projector" * view.projector,
        tag("div", hall),
        _tools(view, for_the_class),
        page,
        data_theme=theme,
    )


def _safely(view: View, lesson: Lesson) -> Content:
    try:
        return tag("div", lesson(view))
    except RefusalError as error:
        reason = str(error)
    except Exception:
        _log.exception("The page %r failed for the link %r", view.page, view.visitor.token)
        reason = "Something went wrong on our side."
    data = tag("a.button", "Choose data", href=view.link("data"))
    fresh = tag("a.button", "Open the default lesson", href=f"./{view.page}")
    why = tag("p", reason, " What you typed is kept.")
    return card("This cannot be shown", why, row(button("Undo", "undo"), data, fresh))


def _tools(view: View, for_the_class: Content) -> Html:
    projector, theme = view.projector, view.settings.display.theme
    has_work = any(key.startswith(work.PREFIX) for key in view.visitor.storage.entries)
    return tag(
        "div.tools",
        tag("span", projector and bool(view.visitor.history) and button("Undo", "undo")),
        tag("span.class", for_the_class),
        tag("span", _clicker(view) if projector and view.reveals else None),
        tag("span", has_work and not projector and button("Your work", "show_panel", "work")),
        changer("Projector", {"projector": not projector}, style="wide", pressed=projector),
        button("Share", "show_panel", "share"),
        changer("◐", {"theme": _NEXT_THEME[theme]}, label=f"Theme: {theme}. Change it"),
    )


def _clicker(view: View) -> Html:
    count, total = view.clicks, view.reveals
    back = button("◀", "reveal", -1, total, label="Hide the last step", data_clicker="back")
    onward: dict[str, Any] = {"data_clicker": "forward", "data_done": count == total}
    forward = button("Reveal ▶", "reveal", 1, total, style="primary", **onward)
    return tag("span.clicker", back, tag("span", f"{count} of {total}", role="status"), forward)

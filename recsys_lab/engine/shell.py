"""What surrounds every lesson: the tools, the notices and the clicker."""

import logging
from collections.abc import Callable

from recsys_core import RefusalError

from ..actions import data_choice, editing  # noqa: F401 - importing them registers their actions
from ..state import work
from ..widgets import controls
from ..widgets.kept_work import work_panel
from ..widgets.markup import Content, Html, tag
from . import jobs
from .view import View

Lesson = Callable[[View], Content]

_log = logging.getLogger(__name__)
_NEXT_THEME = {"auto": "dark", "dark": "light", "light": "auto"}


def render(view: View, lesson: Lesson) -> Html:
    visitor, display = view.visitor, view.settings.display
    with jobs.turn(visitor):
        body = _safely(view, lesson)
    # A bad entry whose box is no longer on screen has nothing left to mark.
    visitor.faults = {k: fault for k, fault in visitor.faults.items() if k in view.faults_shown}
    notice = visitor.notice and tag("p.note.warn", visitor.notice)
    return tag(
        "div.lab.projector" if display.projector else "div.lab",
        _tools(view),
        tag(
            "div.lesson",
            tag("div.notices", notice, role="status"),
            tag("div", visitor.panel == "work" and work_panel(view)),
            tag("div", body, data_key=view.page or "start"),
            tabindex=-1,
        ),
        data_theme=display.theme,
    )


def _safely(view: View, lesson: Lesson) -> Content:
    try:
        return tag("div", lesson(view))
    except RefusalError as error:
        reason = str(error)
    except Exception:
        _log.exception("The page %r failed for the link %r", view.page, view.visitor.token)
        reason = "Something went wrong on our side."
    return tag(
        "div.card.failed",
        tag("h2", "This cannot be shown"),
        tag("p", reason, " What you typed is kept."),
        controls.row(
            controls.button("Undo", "undo"),
            tag("a.button", "Choose data", href=view.link("data")),
            tag("a.button", "Open the default lesson", href=f"./{view.page}"),
        ),
    )


def _tools(view: View) -> Html:
    visitor, projector, theme = (
        view.visitor,
        view.settings.display.projector,
        view.settings.display.theme,
    )
    has_work = any(key.startswith(work.PREFIX) for key in visitor.storage.entries)
    return tag(
        "div.tools",
        tag("span", projector and bool(visitor.history) and controls.button("Undo", "undo")),
        tag("span", _clicker(view) if projector and view.reveals else None),
        tag(
            "span",
            has_work and not projector and controls.button("Your work", "show_panel", "work"),
        ),
        controls.changer(
            "Projector", {"projector": not projector}, style="wide", pressed=projector
        ),
        controls.button("Share", "show_panel", "share"),
        controls.changer("◐", {"theme": _NEXT_THEME[theme]}, label=f"Theme: {theme}. Change it"),
    )


def _clicker(view: View) -> Html:
    count, total = view.clicks, view.reveals
    return tag(
        "span.clicker",
        controls.button("◀", "reveal", -1, total, label="Hide the last step", data_clicker="back"),
        tag("span", f"{count} of {total}", role="status"),
        controls.button(
            "Reveal ▶",
            *("reveal", 1, total),
            style="primary",
            data_clicker="forward",
            data_done=count == total,
        ),
    )

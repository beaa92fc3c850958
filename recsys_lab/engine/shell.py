"""What surrounds every lesson: navigation, notices, panels and the clicker."""

import logging
from collections.abc import Callable

from recsys_core import RefusalError

from ..actions import editing  # noqa: F401 - importing `editing` registers its actions
from ..state import work
from ..widgets import controls
from ..widgets.data_panel import data_panel
from ..widgets.kept_work import work_panel
from ..widgets.markup import Content, Html, tag
from ..widgets.share_panel import share_panel
from . import jobs
from .course import PAGES
from .view import View

PageFunction = Callable[[View], Content]

_log = logging.getLogger(__name__)


def render(view: View, lesson: PageFunction) -> Html:
    visitor, state = view.visitor, view.settings
    with jobs.turn(visitor):
        body = _safely(view, lesson)
        panel = {"data": data_panel, "share": share_panel, "work": work_panel}.get(visitor.panel)
        opened = panel and _safely(view, panel)
    # A bad entry whose box is no longer on screen has nothing left to mark.
    visitor.faults = {k: fault for k, fault in visitor.faults.items() if k in view.faults_shown}
    return tag(
        "div.lab.projector" if state.display.projector else "div.lab",
        _bar(view),
        tag(
            "div.lesson",  # Streamlit has the <main>
            tag(
                "div.notices", visitor.notice and tag("p.note.warn", visitor.notice), role="status"
            ),
            tag("div", opened),
            tag("div", body, data_key=view.page or "start"),
            id="lesson",
            tabindex=-1,
        ),
        _next(view),
        data_theme=state.display.theme,
        data_title=f"{PAGES[view.page].title} · RecSys Lab",
    )


def _safely(view: View, part: PageFunction) -> Content:
    try:
        return tag("div", part(view))
    except Exception as error:
        expected = isinstance(error, RefusalError)
        if not expected:
            _log.exception("The page %r failed for the link %r", view.page, view.visitor.token)
        return tag(
            "div.card.failed",
            tag("h1", "This cannot be shown"),
            tag("p", str(error) if expected else "Something went wrong on our side."),
            tag("p", "What you typed is kept."),
            controls.row(
                controls.button("Undo", "undo"),
                controls.button("Choose data", "show_panel", "data"),
                tag("a.button", "Open the default lesson", href=f"./{view.page}"),
            ),
        )


def _bar(view: View) -> Html:
    projector, links = view.settings.display.projector, []
    home = view.link("")
    query = home.removeprefix("./")
    for page, about in list(PAGES.items())[1:]:
        current = "page" if page == view.page else None
        links.append(tag("a", about.title, href=f"./{page}{query}", aria_current=current))
    themes = {"auto": "Auto", "light": "Light", "dark": "Dark"}
    following = {"auto": "dark", "dark": "light", "light": "auto"}[view.settings.display.theme]
    return tag(
        "header.bar",
        tag("button.skip", "Skip to the lesson", type="button", data_skip=True),
        tag("a.brand", "RecSys Lab", href=home),
        tag("nav.wide", links, aria_label="Lessons"),
        tag("details.menu", tag("summary", "Lessons"), tag("nav", links, aria_label="Lesson menu")),
        tag(
            "div.tools",
            tag(
                "span", projector and bool(view.visitor.history) and controls.button("Undo", "undo")
            ),
            tag("span", _clicker(view) if projector and view.reveals else None),
            tag(
                "span",
                not projector
                and any(key.startswith(work.PREFIX) for key in view.visitor.storage.entries)
                and controls.button("Your work", "show_panel", "work"),
            ),
            controls.changer("Projector", {"projector": not projector}, pressed=projector),
            controls.button("Share", "show_panel", "share", pressed=view.visitor.panel == "share"),
            controls.changer(
                "◐",
                {"theme": following},
                label=f"Theme: {themes[view.settings.display.theme]}. Change it",
            ),
        ),
    )


def _clicker(view: View) -> Html:
    count, total = view.clicks, view.reveals
    return tag(
        "span.clicker",
        controls.button("◀", "reveal", -1, total, label="Hide the last step", data_clicker="back"),
        tag("span", f"{count} of {total}", role="status"),
        controls.button(
            "Reveal ▶",
            "reveal",
            1,
            total,
            style="primary",
            data_clicker="forward",
            data_done=count == total,
        ),
    )


def _next(view: View) -> Html:
    order = list(PAGES)
    following = order[order.index(view.page) + 1 :][:1]
    return tag(
        "footer",
        (
            tag(
                "a.next", tag("b", f"Next: {PAGES[p].title} →"), PAGES[p].summary, href=view.link(p)
            )
            for p in following
        ),
    )

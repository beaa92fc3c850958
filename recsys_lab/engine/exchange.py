"""One round with the browser: its message in, and the reply out."""

from typing import Any

import msgspec

from ..actions.dispatch import Event, perform, update
from ..state.visitor import Visitor
from .shell import Lesson, render
from .view import View


class Message(msgspec.Struct):
    """It names the link that its events start from, so any server can answer it."""

    id: str
    link: str
    events: list[Event]
    stored: dict[str, str] | None = None  # all that the browser keeps, if the server may lack it
    revision: int = 0  # of the last changes that it has stored
    phone: bool = False
    tab: str = ""  # whose it is, when it does not come through Streamlit


def receive(visitor: Visitor, message: Message) -> None:
    if message.id in visitor.heard:  # sent again, because the reply was slow or lost
        return
    visitor.storage.hear(message.revision, message.stored)
    if any(event.do not in ("wait", "storage_failed") for event in message.events):
        visitor.notice = ""
    visitor.open(message.link, arriving=visitor.answered is None)
    if not visitor.storage.known:  # after a restart; the reply makes the browser say it again
        return
    if message.phone and visitor.answered is None and visitor.settings.display.projector:
        update(visitor, projector=False)  # a phone that opens the lecturer's link is a student's
    for event in message.events:
        perform(visitor, event)
    visitor.heard.append(message.id)


def reply(view: View, lesson: Lesson, asked: bool = False) -> dict[str, Any]:
    visitor = view.visitor
    html = render(view, lesson)
    return {
        "html": html,
        "figures": view.figures,
        "player": view.player,
        "waiting": view.waiting,
        "live": view.live,
        "opened": visitor.arrived_by,
        "link": visitor.token,
        "greet": view.needs_browser or visitor.settings.display.projector,
        "follow": visitor.leaving,
        "asked": asked,
        "answers": visitor.answered,
        "tab": visitor.tab,
        "serial": next(visitor.serials),  # replies come by two routes, so one may overtake another
        "store": visitor.storage.changes,
        "revision": visitor.storage.revision,
    }

"""From an event to its action. An action that raises RefusalError changes nothing."""

import json
import logging
from collections.abc import Callable
from typing import Any

import msgspec

from recsys_core import RefusalError

from ..state.visitor import Fault, Visitor

Action = Callable[..., None]
ACTIONS: dict[str, Action] = {}
_log = logging.getLogger(__name__)


class Event(msgspec.Struct):
    do: str
    args: list[Any] = []
    value: Any = None


def action(function: Action) -> Action:
    ACTIONS[function.__name__] = function
    return function


def control_key(do: str, *args: Any) -> str:
    return f"{do} {json.dumps(args)}"


def perform(visitor: Visitor, event: Event) -> None:
    before = visitor.settings
    _attempt(visitor, event)
    if visitor.settings != before:  # an entry that was refused may fit now, as on a wider scale
        for fault in list(visitor.faults.values()):
            _attempt(visitor, Event(fault.do, fault.args, fault.typed))


def _attempt(visitor: Visitor, event: Event) -> None:
    key = control_key(event.do, *event.args)
    if isinstance(event.value, str):  # a browser can send half of an emoji
        event.value = event.value.encode(errors="replace").decode()
    try:
        ACTIONS[event.do](visitor, *event.args, *([] if event.value is None else [event.value]))
        visitor.faults.pop(key, None)
    except RefusalError as error:
        if isinstance(event.value, str):
            visitor.faults[key] = Fault(event.value[:1000], str(error), event.do, event.args)
        else:
            visitor.notice = str(error)
    except Exception:
        _log.exception("The action %s failed for the link %r", key, visitor.token)
        visitor.notice = "That no longer fits what is on screen, so nothing was changed."


def update(visitor: Visitor, **changes: Any) -> None:
    visitor.move_to(visitor.settings.changed(**changes))


def edit(visitor: Visitor, **changes: Any) -> None:
    """Correct the user's own work."""
    visitor.move_to(visitor.settings.changed(**changes), typed=True, correction=True)


def rework(visitor: Visitor, **changes: Any) -> None:
    """Change so much of the user's own work that the version before is worth keeping too."""
    visitor.move_to(visitor.settings.changed(**changes), typed=True)

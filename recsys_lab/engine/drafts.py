"""Reading a browser's file: once for each set of choices, and one at a time."""

import threading
from typing import Any
from weakref import WeakValueDictionary

from recsys_core import RefusalError

from ..files import Choices, Reading
from ..files.grid import PACKED
from ..files.reading import understand
from ..state import uploads
from ..state.visitor import Visitor
from . import jobs

_turns: WeakValueDictionary[str, Any] = WeakValueDictionary()
_lock = threading.Lock()


def turn(browser: str) -> Any:
    with _lock:
        return _turns.setdefault(browser, threading.Lock())


def is_light(data: bytes) -> bool:
    """Plain text that cannot make many cells is read on the spot, ahead of the queue."""
    small = len(data) < 100_000 and not data.startswith(PACKED)
    return small and len(data) * len(data.splitlines()) < 5_000_000


def revise(browser: str, **choices: Any) -> None:
    """Change some choices, or the `titles`."""
    if old := uploads.draft(browser):
        titles = choices.pop("titles", old.titles)
        new = uploads.Draft(old.name, old.data, titles, old.choices._replace(**choices), old.sheets)
        uploads.keep(browser, uploads.DRAFT, new)


def turn_to(browser: str, sheet: str) -> None:
    """Each sheet keeps its own choices."""
    if old := uploads.draft(browser):
        old.sheets[old.reading.sheet if old.reading else str(old.choices.sheet)] = old.choices
        revise(browser, **old.sheets.get(sheet, Choices())._asdict() | {"sheet": sheet})


def read(visitor: Visitor) -> uploads.Draft | None:
    """The draft with its reading. Whoever waits here takes up only the latest choices."""
    browser = visitor.browser
    with turn(browser):
        while (draft := uploads.draft(browser)) and draft.reading is None:
            given = draft.data, draft.titles, draft.choices
            try:
                light = is_light(draft.data) and is_light(draft.titles or b"")
                draft.reading = (
                    understand(*given) if light else jobs.wait_for(visitor, understand, *given)
                )
                if uploads.draft(browser) is draft:
                    uploads.keep(browser, uploads.DRAFT, draft)
            except RefusalError as error:
                draft.reading = Reading(obstacle=RefusalError(str(error)))
        return draft

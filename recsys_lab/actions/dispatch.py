"""What the browser can ask for. An action that raises RefusalError changes nothing."""

import json
import logging
from collections.abc import Callable
from typing import Any

import msgspec

from recsys_core import RefusalError
from recsys_core.practice.typed import read_number
from recsys_core.working.numbers import shown

from ..files.cells import clean_name
from ..state import work
from ..state.settings import ALL_SHOWN, TYPES, UNDOABLE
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


@action
def wait(visitor: Visitor) -> None:
    """Ask again, to see whether a job has finished."""


@action
def follow(visitor: Visitor, token: str, page: str | None = None) -> None:
    visitor.open(token)
    visitor.going = page


@action
def apply(visitor: Visitor, changes: dict[str, Any]) -> None:
    if changes.keys() & {*UNDOABLE, "rate"}:  # other data ask another question
        changes = {"clicks": 0} | changes
        visitor.faults.clear()
    update(visitor, **changes)
    visitor.searches.clear()


@action
def choose(visitor: Visitor, name: str, value: Any) -> None:
    """From a menu, a tick box or a slider: the setting's new value, or several changes."""
    chosen = json.loads(value) if isinstance(value, str) else value
    apply(visitor, chosen if isinstance(chosen, dict) else {name: chosen})


@action
def type_text(visitor: Visitor, name: str, typed: str) -> None:
    update(visitor, **{name: clean_name(typed)[:200]})


@action
def type_number(visitor: Visitor, name: str, typed: str) -> None:
    kind = msgspec.inspect.type_info(TYPES[name])
    kinds: tuple[Any, ...] = kind.types if isinstance(kind, msgspec.inspect.UnionType) else (kind,)
    if len(kinds) > 1 and typed.strip().lower() in ("", "all", "auto"):
        return update(visitor, **{name: None})
    value, whole = read_number(typed).value, isinstance(kinds[0], msgspec.inspect.IntType)
    if not kinds[0].ge <= value <= kinds[0].le or (whole and value % 1):
        limits = f"from {shown(kinds[0].ge)} to {kinds[0].le:,.0f}"
        raise RefusalError(f"Use a {'whole ' * whole}number {limits}.")
    return update(visitor, **{name: int(value) if whole else value})


@action
def type_sales(visitor: Visitor, typed: str) -> None:
    sales = [read_number(word.rstrip(",;")).value for word in typed.split()]
    if not 0 < len(sales) <= 100 or not all(0 <= count <= 1e9 for count in sales):
        raise RefusalError("Type 1 to 100 numbers, each 0 or more, with spaces between them.")
    if any("," in word.rstrip(",") for word in typed.split()):
        raise RefusalError("Put a space between the numbers, and no commas inside them.")
    edit(visitor, sales=sorted(sales, reverse=True))


@action
def search(visitor: Visitor, box: str, typed: str) -> None:
    visitor.searches = {box: typed[:100]}


@action
def choose_join(visitor: Visitor, address: str) -> None:
    visitor.join = json.loads(address)


@action
def show_panel(visitor: Visitor, name: str) -> None:
    visitor.panel = "" if visitor.panel == name else name


@action
def reveal(visitor: Visitor, by: int, total: int) -> None:
    count = max(visitor.settings.display.revealed(total) + by, 0)
    # Once all is shown it stays so, even if a "what if" edit adds a step.
    update(visitor, clicks=ALL_SHOWN if count >= total else count)


@action
def restore(visitor: Visitor, key: str) -> None:
    piece = _kept(visitor, key)
    apply(visitor, piece.changes)
    visitor.going = work.KINDS[piece.kind].page_for(visitor.page)
    visitor.panel = ""
    if piece.kind == "table":
        visitor.pasted_table = piece.settings.source.table


@action
def discard(visitor: Visitor, key: str) -> None:
    visitor.discarded = _kept(visitor, key)
    visitor.brought.discard(key)
    visitor.storage.remove(key)


@action
def undiscard(visitor: Visitor) -> None:
    if piece := visitor.discarded:
        work.keep(visitor.storage, piece.kind, piece.settings)
    visitor.discarded = None


def _kept(visitor: Visitor, key: str) -> work.Piece:
    for piece in work.pieces(visitor.storage):
        if piece.key == key:
            return piece
    raise RefusalError("That was changed or discarded in another tab.")


@action
def storage_failed(visitor: Visitor) -> None:
    visitor.notice = (
        "This browser will not store your work or your progress, so they last only as long as "
        "this tab. Save a link, or export your progress, before you close it."
    )


@action
def undo(visitor: Visitor) -> None:
    if visitor.faults:
        visitor.faults.clear()
    elif visitor.history:
        changes, correction = visitor.history.pop()
        earlier = visitor.settings.changed(**changes | {"clicks": 0})
        if correction:  # a "what if" taken back is still the same question
            earlier = earlier.changed(clicks=visitor.settings.display.clicks)
        visitor.move_to(earlier, correction, correction, undoable=False)
        visitor.open(visitor.token)

"""The actions that choose what is on screen."""

import json
from typing import Any

import msgspec

from recsys_core import RefusalError
from recsys_core.practice.typed import read_number
from recsys_core.working.numbers import shown

from ..files.cells import clean_name
from ..state.settings import ALL_SHOWN, TYPES, UNDOABLE
from ..state.visitor import Visitor
from .dispatch import action, update


@action
def wait(visitor: Visitor) -> None:
    """Ask again, to see whether a job has finished."""


@action
def follow(visitor: Visitor, token: str, page: str | None = None) -> None:
    visitor.open(token)
    visitor.going, visitor.leaving = page, None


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

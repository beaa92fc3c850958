"""The actions that bring earlier work back: Undo, and those of Your work."""

from recsys_core import RefusalError

from ..lessons import text_of
from ..state import work
from ..state.visitor import Visitor
from .choosing import apply
from .dispatch import action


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
    visitor.forget(key)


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
    visitor.notice = text_of("notices")["no_storage"]


@action
def undo(visitor: Visitor) -> None:
    if visitor.faults:
        visitor.faults.clear()
    elif visitor.history:
        changes, correction = visitor.history.pop()
        earlier = visitor.settings.changed(**changes | {"clicks": 0})
        if correction:  # a "what if" taken back is still the same question
            earlier = earlier.changed(clicks=visitor.settings.display.clicks)
        visitor.move_to(earlier, correction, correction, undo=False)
        visitor.open(visitor.token)

"""The actions that type a factorization's settings and starting point."""

from recsys_core import RefusalError
from recsys_core.practice.typed import read_number

from ..files.cells import clean_name
from ..state.visitor import Visitor
from .choosing import type_number
from .dispatch import action, edit, update


@action
def type_keeping_biases(visitor: Visitor, name: str, typed: str) -> None:
    """A link that gives α or λ means the plain formula, unless it also asks for biases."""
    type_number(visitor, name, typed)
    update(visitor, biases=True)


@action
def type_factor(visitor: Visitor, kind: str, row: int, factor: int, typed: str) -> None:
    value = read_number(typed).value
    if not abs(value) <= 1000:
        raise RefusalError("Use a number from −1000 to 1000.")
    start = [[list(one) for one in side] for side in visitor.settings["start"]]
    start[kind == "theta"][row][factor] = value
    edit(visitor, start=start, at_step=0)


@action
def name_factor(visitor: Visitor, factor: int, typed: str) -> None:
    names = [*visitor.settings.factorization.factor_names]
    names += [""] * (factor + 1 - len(names))
    names[factor] = clean_name(typed)[:30]
    update(visitor, factor_names=names)

"""Formulas that remember how they were built.

A formula is written once, over whole arrays. `.value` works it out for every position at once.
`.written(index)` writes out one position with its numbers put in, and `.written(None)` writes
the formula in symbols.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from itertools import islice
from typing import Any, NamedTuple, Protocol

import numpy as np

from ..sparse.arrays import Floats, Ints

Index = tuple[int, ...]
Wording = str | Callable[..., str]  # a function gets the index as its arguments

LONGEST_SUM = 16  # a longer sum shows its leading terms, then one subtotal
LEADING_TERMS = 6

OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "divide": np.divide,
    "square": np.square,
    "power": np.power,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "ln": np.log,
    "log10": np.log10,
    "clip": np.clip,
    "reaches": lambda weight, threshold: 1.0 * ((weight >= threshold - 1e-10) & (weight > 0)),
}


class Cell(NamedTuple):
    table: str
    row: int
    column: int


class Term(NamedTuple):
    """One written-out piece of a formula: an operation, or a single number or symbol."""

    op: str
    parts: tuple["Term", ...] = ()
    value: float = 0.0
    text: str = ""
    cells: tuple[Cell, ...] = ()
    source: "tuple[Quantity, Index] | None" = None  # the earlier step that gave this number


class Expr:
    """An operation on other expressions."""

    kept: Floats | None = None

    def __init__(self, op: str, *args: "Expr") -> None:
        self.op, self.args = op, args

    @property
    def value(self) -> Floats:
        # Only named quantities keep their arrays, so a million ratings leave few in memory.
        result: Floats = OPERATIONS[self.op](*[arg.value for arg in self.args])
        return result

    def written(self, index: Index | None) -> Term:
        return Term(self.op, tuple([arg.written(index) for arg in self.args]))

    def named(self, symbol: str, name: Wording, meaning: Wording, role: str = "") -> "Quantity":
        """Make this a step of the working. Later steps show it as one number."""
        return Quantity(self, symbol, name, meaning, role)

    def rebuilt(self, args: Sequence["Expr"]) -> "Expr":
        twin = copy(self)
        twin.args, twin.kept = tuple(args), None
        return twin

    def __add__(self, other: "Expr | float") -> "Expr":
        return Expr("add", self, _expr(other))

    def __radd__(self, other: float) -> "Expr":
        return Expr("add", _expr(other), self)

    def __sub__(self, other: "Expr | float") -> "Expr":
        return Expr("subtract", self, _expr(other))

    def __mul__(self, other: "Expr | float") -> "Expr":
        return Expr("multiply", self, _expr(other))

    def __truediv__(self, other: "Expr | float") -> "Expr":
        return Expr("divide", self, _expr(other))

    def __rtruediv__(self, other: float) -> "Expr":
        return Expr("divide", _expr(other), self)

    def __pow__(self, other: "Expr | float") -> "Expr":
        return Expr("square", self) if other == 2 else Expr("power", self, _expr(other))

    def __abs__(self) -> "Expr":
        return Expr("abs", self)

    def __getitem__(self, positions: Ints) -> "Expr":
        return Take(self, positions)


class Given(Expr):
    """Numbers from outside the formula. `cells` says where the one at an index came from."""

    def __init__(
        self, symbol: str, numbers: Any, cells: Callable[..., Iterable[Cell]] | None = None
    ) -> None:
        self.op, self.args = "given", ()
        self.symbol, self.numbers, self.cells = symbol, np.asarray(numbers), cells

    @property
    def value(self) -> Floats:
        return self.numbers

    def written(self, index: Index | None) -> Term:
        if index is None:
            return Term("symbol", text=self.symbol)
        index = _own_part(index, self.numbers)
        cells = tuple(self.cells(*index)) if self.cells else ()
        return Term("number", value=float(self.numbers[index]), cells=cells)


class Quantity(Expr):
    """A named result: one step of the working. `role` lets code find it whatever its name."""

    noise = 1e-10  # what is left of terms that cancel to this share of their size shows as 0
    spelt_out = False  # whether later formulas repeat this one, in place of its symbol

    def __init__(self, body: Expr, symbol: str, name: Wording, meaning: Wording, role: str) -> None:
        self.op, self.args = "quantity", (body,)
        self.symbol, self.name, self.meaning, self.role = symbol, name, meaning, role

    @property
    def value(self) -> Floats:
        if self.kept is None:
            with np.errstate(all="ignore"):  # 0/0 is NaN, which callers explain
                self.kept = self.args[0].value
        return self.kept

    def written(self, index: Index | None) -> Term:
        if index is None:
            return (
                self.args[0].written(None) if self.spelt_out else Term("symbol", text=self.symbol)
            )
        index = _own_part(index, self.value)
        value = float(self.value[index])
        if 0 < abs(value) < self.noise:
            term = self.args[0].written(index)
            value = 0 if abs(evaluate(term)) <= self.noise * _size(term) else value
        return Term("number", value=value, source=(self, index))


class Take(Expr):
    """The same numbers picked by position, such as each rating's user's mean."""

    def __init__(self, source: Expr, positions: Ints, keep: bool = False) -> None:
        """`keep` holds on to the picked numbers, for when several formulas use them."""
        self.op, self.args, self.positions, self.keep = "take", (source,), positions, keep

    @property
    def value(self) -> Floats:
        picked = self.kept
        if picked is None:
            picked = self.args[0].value.take(self.positions, axis=-1)
            self.kept = picked if self.keep else None
        return picked

    def written(self, index: Index | None) -> Term:
        if index is not None:
            index = (*index[:-1], int(self.positions[index[-1]]))
        return self.args[0].written(index)


class Settled(Expr):
    """Housekeeping with nothing to write down, such as marking a result as undefined."""

    def __init__(self, source: Expr, settle: Callable[[Floats], Floats]) -> None:
        self.op, self.args, self.settle = "settled", (source,), settle

    @property
    def value(self) -> Floats:
        return self.settle(self.args[0].value)

    def written(self, index: Index | None) -> Term:
        return self.args[0].written(index)


class Renamed(Expr):
    """The same numbers under the symbol that another formula knows them by."""

    def __init__(self, source: Expr, symbol: str) -> None:
        self.op, self.args, self.symbol = "renamed", (source,), symbol

    @property
    def value(self) -> Floats:
        return self.args[0].value

    def written(self, index: Index | None) -> Term:
        return Term("symbol", text=self.symbol) if index is None else self.args[0].written(index)


class Over(Protocol):
    """What a sum runs over. See `sums.py`."""

    @property
    def subscript(self) -> str: ...

    def add_up(self, terms: Floats) -> Floats: ...

    def add_up_products(self, left: Floats, right: Floats) -> Floats:
        """`add_up(left * right)`, without ever holding all the products."""

    def members(self, index: Index) -> tuple[int, Iterable[Index]]:
        """How many terms the sum at this index has, and where they are."""


class Sum(Expr):
    def __init__(self, term: Expr, over: Over) -> None:
        self.op, self.args, self.over = "sum", (term,), over

    @property
    def value(self) -> Floats:
        if self.kept is None:
            term = self.args[0]
            if term.op == "multiply":
                self.kept = self.over.add_up_products(term.args[0].value, term.args[1].value)
            else:
                self.kept = self.over.add_up(term.value)
        return self.kept

    def written(self, index: Index | None) -> Term:
        term = self.args[0]
        if index is None:
            return Term("sigma", (term.written(None),), text=self.over.subscript)
        count, members = self.over.members(index)
        if count <= LONGEST_SUM:
            return Term("sum", tuple([term.written(member) for member in members]))
        leading = [term.written(member) for member in islice(members, LEADING_TERMS)]
        with np.errstate(all="ignore"):
            total = np.asarray(self.value)
        rest = float(total[_own_part(index, total)]) - sum(map(evaluate, leading))
        cancelled = abs(rest) < Quantity.noise * min(sum(map(_size, leading)) or 1, 1)
        subtotal = Term("number", value=0 if cancelled else rest)
        return Term("sum", (*leading, Term("rest", (subtotal,), count - LEADING_TERMS)))


def sqrt(x: Expr) -> Expr:
    return Expr("sqrt", x)


def constant(number: float) -> Expr:
    return Given(f"{number:g}", float(number))


def evaluate(term: Term, read: Callable[[Term], float] = lambda number: number.value) -> float:
    """Work a written-out term out again, reading each of its numbers with `read`."""
    if term.op == "number":
        return read(term)
    parts = [evaluate(part, read) for part in term.parts]
    return float(sum(parts) if term.op in ("sum", "rest") else OPERATIONS[term.op](*parts))


def nodes_of(*formulas: Expr) -> list[Expr]:
    return list(dict.fromkeys(n for node in formulas for n in (node, *nodes_of(*node.args))))


def rewritten(formula: Expr, rule: Callable[[Expr], Expr | None], enter_steps: bool = True) -> Expr:
    """The formula with `rule` applied to each node. A rule returns None to leave a node alone."""
    done: dict[int, Expr] = {}

    def visit(node: Expr) -> Expr:
        if isinstance(node, Quantity) and not enter_steps:
            return node
        if id(node) not in done:
            args = [visit(arg) for arg in node.args]
            rebuilt = node if args == list(node.args) else node.rebuilt(args)
            done[id(node)] = rule(rebuilt) or rebuilt
        return done[id(node)]

    return visit(formula)


def _size(term: Term) -> float:
    """What the term would come to if nothing in it cancelled."""
    parts = tuple(Term("number", value=_size(part)) for part in term.parts)
    return abs(evaluate(term._replace(op=term.op.replace("subtract", "add"), parts=parts)))


def _expr(operand: Expr | float) -> Expr:
    return operand if isinstance(operand, Expr) else constant(operand)


def _own_part(index: Index, array: Floats) -> Index:
    """An array with fewer dimensions uses the end of the index, as in NumPy's broadcasting."""
    return index[len(index) - array.ndim :]

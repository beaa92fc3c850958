"""Formulas that remember how they were built.

A formula is written once, over whole arrays. `.value` works it out for every position at once.
`.written(index)` writes out one position with its numbers put in, and `.written(None)` writes
the formula in symbols.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from itertools import islice
from math import floor, log10
from typing import Any, NamedTuple

import numpy as np

from ..sparse.arrays import Floats, Ints
from .sums import Everything, FirstAxis, Groups, Index, Picked

Wording = str | Callable[..., str]  # a function gets the index as its arguments
Operator = Callable[["Expr", "Expr | float"], "Expr"]

LONGEST_SUM = 16  # a longer sum shows its leading terms, then one subtotal
LEADING_TERMS = 6
MOST_PICKED = 1_000_000  # beyond this many numbers, factors are picked a block at a time
FEW_FACTORS = 4  # unless they are so few that blocks cost more than they save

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
    "log2": np.log2,
    "positive": lambda x: 1.0 * (x > 0),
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


def _both_ways(op: str) -> tuple[Operator, Operator]:
    return lambda x, y: Expr(op, x, y), lambda x, y: Expr(op, y, x)


class Expr:
    """An operation on other expressions, or on plain numbers."""

    kept: Floats | None = None
    role = ""  # what a step is for, so that code can find it whatever its name
    __array_ufunc__ = None  # or a NumPy number on the left would take an Expr for an array

    def __init__(self, op: str, *args: "Expr | float") -> None:
        self.op = op
        self.args = tuple([x if isinstance(x, Expr) else Given(f"{x:g}", float(x)) for x in args])

    @property
    def value(self) -> Floats:
        # Only named quantities keep their arrays, so a million ratings leave few in memory.
        result: Floats = OPERATIONS[self.op](*[arg.value for arg in self.args])
        return result

    @property
    def operand(self) -> Any:
        """The value, for a sum of products. A huge one may come as `Picked`."""
        return self.value

    def written(self, index: Index | None) -> Term:
        return Term(self.op, tuple([arg.written(index) for arg in self.args]))

    def named(self, symbol: str, name: Wording, meaning: Wording, role: str = "") -> "Quantity":
        """Make this a step of the working. Later steps show it as one number."""
        return Quantity(self, symbol, name, meaning, role)

    def called(self, symbol: str) -> "Expr":
        """The same numbers under the symbol that another formula knows them by."""
        return Unwritten(self, symbol=symbol)

    def tidied(self, tidy: Callable[[Floats], Floats]) -> "Expr":
        """Housekeeping that the working leaves out, such as marking a result as undefined."""
        return Unwritten(self, tidy)

    def rebuilt(self, args: Sequence["Expr"]) -> "Expr":
        twin = copy(self)
        twin.args, twin.kept = tuple(args), None
        return twin

    __add__, __radd__ = _both_ways("add")
    __sub__, __rsub__ = _both_ways("subtract")
    __mul__, __rmul__ = _both_ways("multiply")
    __truediv__, __rtruediv__ = _both_ways("divide")
    __rpow__ = _both_ways("power")[1]

    def __pow__(self, other: "Expr | float") -> "Expr":
        return Expr("square", self) if other == 2 else Expr("power", self, other)

    def __neg__(self) -> "Expr":
        return 0 - self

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
    """A named result: one step of the working."""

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
        body = self.args[0]
        if index is None:
            return body.written(None) if self.spelt_out else Term("symbol", text=self.symbol)
        index = _own_part(index, self.value)
        value = float(self.value[index])
        if 0 < abs(value) < self.noise:
            term = body.written(index)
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

    @property
    def operand(self) -> Any:
        table = self.args[0].value if self.keep else ()
        if len(table) > FEW_FACTORS and len(table) * len(self.positions) > MOST_PICKED:
            return Picked(np.ascontiguousarray(np.transpose(table)), self.positions)
        return self.value

    def written(self, index: Index | None) -> Term:
        return self.args[0].written(index and (*index[:-1], int(self.positions[index[-1]])))


class Unwritten(Expr):
    """A node that adds nothing to the written numbers. See `called` and `tidied`."""

    def __init__(self, source: Expr, tidy: Callable[..., Floats] = np.asarray, symbol: str = ""):
        self.op, self.args, self.tidy, self.symbol = "unwritten", (source,), tidy, symbol

    @property
    def value(self) -> Floats:
        return self.tidy(self.args[0].value)

    def written(self, index: Index | None) -> Term:
        renamed = self.symbol and index is None
        return Term("symbol", text=self.symbol) if renamed else self.args[0].written(index)


class Sum(Expr):
    def __init__(self, term: Expr, over: Groups | FirstAxis | str) -> None:
        """Given only a subscript to write under the Σ, it adds up the whole array."""
        self.op, self.args = "sum", (term,)
        self.over = Everything(over) if isinstance(over, str) else over

    @property
    def value(self) -> Floats:
        if self.kept is None:
            term = self.args[0]
            if term.op == "multiply":
                self.kept = self.over.add_up_products(term.args[0].operand, term.args[1].operand)
            else:
                self.kept = self.over.add_up(term.value)
        return self.kept

    def written(self, index: Index | None) -> Term:
        term, over = self.args[0], self.over
        if index is None:
            return Term("sigma", (term.written(None),), text=over.subscript)
        count, members = over.members(index, term)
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


def denoised(formula: Expr, size: float = 1) -> Expr:
    """Drop rounding error from numbers of this size, so that a row's cosine with itself is 1."""
    decimals = 13 - floor(log10(max(size or 1, 1e-200)))
    return formula.tidied(lambda values: np.round(values, decimals) + 0.0)


def finite(formula: Expr, otherwise: float = np.nan) -> Expr:
    return formula.tidied(lambda values: np.where(np.isfinite(values), values, otherwise))


def evaluate(term: Term, read: Callable[[Term], float] = lambda number: number.value) -> float:
    """Work a written-out term out again, reading each of its numbers with `read`."""
    if term.op == "number":
        return read(term)
    parts = [evaluate(part, read) for part in term.parts]
    return float(sum(parts) if term.op in ("sum", "rest") else OPERATIONS[term.op](*parts))


def nodes_of(*formulas: Expr, enter_steps: bool = True) -> list[Expr]:
    """Each node once, after the nodes that it uses."""
    return list(_visited(formulas, enter_steps, {}))


def _visited(nodes: Iterable[Expr], enter_steps: bool, seen: dict[Expr, None]) -> dict[Expr, None]:
    # Not a closure: one that calls itself is a cycle, and would keep every node's arrays alive.
    for node in nodes:
        if node not in seen and (enter_steps or not isinstance(node, Quantity)):
            _visited(node.args, enter_steps, seen)[node] = None
    return seen


def rewritten(formula: Expr, rule: Callable[[Expr], Expr | None], enter_steps: bool = True) -> Expr:
    """The formula with `rule` applied to each node. A rule returns None to leave a node alone."""
    done: dict[Expr, Expr] = {}
    for node in nodes_of(formula, enter_steps=enter_steps):
        args = [done.get(arg, arg) for arg in node.args]
        rebuilt = node if args == list(node.args) else node.rebuilt(args)
        done[node] = rule(rebuilt) or rebuilt
    return done.get(formula, formula)


def _size(term: Term) -> float:
    """What the term would come to if nothing in it cancelled."""
    parts = tuple(Term("number", value=_size(part)) for part in term.parts)
    return abs(evaluate(term._replace(op=term.op.replace("subtract", "add"), parts=parts)))


def _own_part(index: Index, array: Floats) -> Index:
    """An array with fewer dimensions uses the end of the index, as in NumPy's broadcasting."""
    return index[len(index) - array.ndim :]

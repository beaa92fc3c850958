"""A result together with its working, one step at a time."""

from collections.abc import Container
from functools import cached_property, partial
from math import isnan

import numpy as np

from .expression import Cell, Quantity, Term, Wording, evaluate
from .notation import Latex, escape_markdown, escape_tex
from .numbers import DECIMALS, about, digits_of, is_rounded
from .sums import Index

MOST_DECIMALS = 12


class Step:
    """One named quantity at one position: its formula, its numbers and its result."""

    def __init__(self, quantity: Quantity, index: Index, known: "dict[object, Step]") -> None:
        self.quantity, self.index = quantity, index
        self.result = quantity.written(index)._replace(source=None)
        self.value = self.result.value
        self.term = quantity.args[0].written(index)
        self.numbers = numbers_in(self.term)
        self._known = known  # shared by one working, so that a step used twice is one step

    @cached_property
    def sources(self) -> "dict[object, Step]":
        """The earlier steps whose results this one puts in."""
        known, used = self._known, [number.source for number in self.numbers if number.source]
        for source in used:
            if source not in known:
                known[source] = Step(*source, known)
        return {source: known[source] for source in used}

    def __repr__(self) -> str:
        return f"<Step: {self.name} {about(self.value)}>"

    @cached_property
    def name(self) -> str:
        return self._worded(self.quantity.name)

    @property
    def meaning(self) -> str:
        return self._worded(self.quantity.meaning)

    @property
    def formula(self) -> str:
        symbols = Latex(symbolic=True).write(self.quantity.args[0].written(None))
        return f"{self.quantity.symbol} = {symbols}"

    @property
    def substitution(self) -> str:
        return Latex(self.decimals).write(self.term)

    @cached_property
    def decimals(self) -> int:
        """The fewest decimals with which a calculator gets from the substitution to the result."""
        if not any(is_rounded(number.value) for number in self.numbers):
            return DECIMALS
        printed = digits_of(self.value)
        with np.errstate(all="ignore"):
            for decimals in range(DECIMALS, MOST_DECIMALS):
                again = evaluate(self.term, partial(_as_printed, decimals))
                if digits_of(0 if abs(again) < self.quantity.noise else again) == printed:
                    return decimals
        return MOST_DECIMALS if self.value else DECIMALS

    @property
    def uses_rounded(self) -> bool:
        return any(is_rounded(number.value, self.decimals) for number in self.numbers)

    @cached_property
    def cells(self) -> frozenset[Cell]:
        """Every cell behind the terms shown, through earlier steps too."""
        own = frozenset(cell for number in self.numbers for cell in number.cells)
        return own.union(*(source.cells for source in self.sources.values()))

    def with_steps_rounded(self, decimals: int, only: "Container[Step] | None" = None) -> float:
        """This step again, with the results of all earlier steps rounded, or `only` of some."""

        def read(number: Term) -> float:
            source = self.sources.get(number.source)
            if source is None or (only is not None and source not in only):
                return number.value
            return round(source.with_steps_rounded(decimals, only) * (1 + 1e-14), decimals)

        with np.errstate(all="ignore"):
            return evaluate(self.term, read)

    def latex(self) -> str:
        """The whole line: formula = substitution = result."""
        into = r"\approx" if self.uses_rounded else "="
        if isnan(self.value):
            return rf"{self.formula} {into} {self.substitution} \quad \text{{(undefined)}}"
        out = r"\approx" if self.uses_rounded or is_rounded(self.value) else "="
        return f"{self.formula} {into} {self.substitution} {out} {Latex().write(self.result)}"

    def _worded(self, wording: Wording) -> str:
        return wording if isinstance(wording, str) else wording(*self.index)

    def _repr_markdown_(self) -> str:
        name, meaning = escape_markdown(self.name), escape_markdown(self.meaning)
        return f"**{name}**\n\n$${self.latex()}$$\n\n{meaning}"


class Worked:
    """A number with its working. If it is undefined, `value` is NaN and `reason` says why."""

    def __init__(
        self, quantity: Quantity, index: Index = (), reason: str = "", folded: Container[str] = ()
    ) -> None:
        """A step with a `folded` role is shown without the earlier steps that lead to it."""
        self.quantity, self.index, self.folded = quantity, index, folded
        self.value = float(quantity.value[index])
        self.reason = reason if isnan(self.value) else ""

    def __repr__(self) -> str:
        return f"<{self.last_step.name} {about(self.value)}{self.reason and '. '}{self.reason}>"

    def __float__(self) -> float:
        return self.value

    @cached_property
    def last_step(self) -> Step:
        return Step(self.quantity, self.index, {})

    @cached_property
    def steps(self) -> list[Step]:
        """Each step comes after the steps that it uses."""
        ordered: dict[Step, None] = {}

        def visit(step: Step) -> None:
            if step not in ordered:
                if step.quantity.role not in self.folded:
                    for source in step.sources.values():
                        visit(source)
                ordered[step] = None

        visit(self.last_step)
        return list(ordered)

    def _repr_markdown_(self) -> str:
        undefined = f"\n\n**Undefined.** {escape_markdown(self.reason)}" if self.reason else ""
        return as_markdown(self.steps) + undefined


def numbers_in(term: Term) -> list[Term]:
    return [term] if term.op == "number" else [n for part in term.parts for n in numbers_in(part)]


def _as_printed(decimals: int, number: Term) -> float:
    return float(digits_of(number.value, decimals))


def as_markdown(steps: list[Step]) -> str:
    return "\n\n".join(step._repr_markdown_() for step in steps)


def as_latex(steps: list[Step]) -> str:
    """A list for a slide. It needs amsmath. Inline maths lets TeX break the long sums."""
    items = "".join(
        f"  \\item \\textbf{{{escape_tex(step.name)}}}\\\\\n    $\\displaystyle {step.latex()}$\n"
        for step in steps
    )
    return f"\\begin{{enumerate}}\n{items}\\end{{enumerate}}\n"

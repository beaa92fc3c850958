"""The answer and the steps that lead to it."""

from collections.abc import Callable, Sequence
from math import isnan
from typing import Any

from recsys_core.working.expression import Cell, Term
from recsys_core.working.numbers import DECIMALS, is_rounded, shown
from recsys_core.working.steps import Step

from ..engine.view import View
from .layout import fold
from .markup import Content, Html, tag
from .mathml import cell_keys, formula, result, substitution
from .spelling import Spelling

MOST_TERMS = 6  # a longer sum starts folded
ByStep = Callable[[Step], Content]


def _nothing(step: Step) -> None:
    return None


def answer(view: View, what: str, value: float | str, meaning: Content, decimals: int = 4) -> Html:
    """The headline. `meaning` is the reason, if the value is undefined."""
    if step := view.leading:
        what, value, meaning, decimals = step.name, step.value, step.meaning, DECIMALS
    view.headline = what
    if view.hidden:
        value, meaning = "?", "Make a guess. Then reveal the steps with the clicker or the → key."
    elif not isinstance(value, str):
        decimals = view.spelling.decimals_of(value, decimals)
    return headline(what, value, meaning, decimals)


def headline(what: Content, value: float | str, meaning: Content, decimals: int = 4) -> Html:
    if not isinstance(value, str):
        sign = "" if isnan(value) else "≈ " if is_rounded(value, decimals) else "= "
        value = sign + shown(value, decimals)
    top = tag("h2", tag("span.what", what), " ", tag("span.value", value))
    return tag("div.answer", top, tag("p", meaning), aria_live="polite")


def in_force(text: str) -> Html:
    return tag("p.in-force", tag("b", "In force: "), text)


def step_item(
    step: Step, extra: Content = None, style: str = "", meaning: bool = True, **more: Any
) -> Html:
    """`spelling` is that of the steps round it."""
    spelling: Spelling = more.pop("spelling", None) or Spelling([step])
    numbers, folded = substitution(step, spelling), None
    if _is_long(step.term):
        folded = tag("div.numbers", substitution(step, spelling, with_result=False))
        numbers, folded = result(step, spelling, step.result), fold("Every term", folded, style="")
    parts = [tag("b.name", step.name), tag("div.numbers", formula(step.formula), numbers), folded]
    parts += [tag("div.meaning", step.meaning)] * meaning
    cells = cell_keys(_cells_put_in(step, spelling.steps))
    return tag(f"li.step.{style}", parts, extra, tabindex=0, data_cells=cells, **more)


def _is_long(term: Term) -> bool:
    return term.op == "rest" or len(term.parts) > MOST_TERMS or any(map(_is_long, term.parts))


def _cells_put_in(step: Step, on_screen: Sequence[Step]) -> frozenset[Cell]:
    """Its own. With none, it stands in for those of its earlier steps that are not on screen."""
    own = frozenset(cell for number in step.numbers for cell in number.cells)
    return own or own.union(*(one.cells for one in step.sources.values() if one not in on_screen))


def step_list(steps: Sequence[Step], beside: Spelling | None = None) -> Html:
    """`beside` is the spelling of any other steps on the screen."""
    spelling = Spelling(steps, beside.decimals if beside else None)
    return tag(
        "ol.steps", (step_item(s, meaning=_is_news(s, steps), spelling=spelling) for s in steps)
    )


def _is_news(step: Step, steps: Sequence[Step]) -> bool:
    """The same sentence under every neighbour is clutter."""
    meaning = step.meaning
    return step is next(one for one in steps if one.meaning == meaning)


def paced_steps(view: View, extra: ByStep = _nothing, title: ByStep = _nothing) -> Html:
    """The page's working. On a projector, as much of it as the clicker has revealed."""
    projector, steps = view.projector, view.steps_shown
    items = []
    for step in steps:
        current = projector and step is steps[-1] and len(steps)
        if heading := title(step):
            items.append(tag("li.part", tag("h3", heading)))
        look = {"data_current": current, "spelling": view.spelling}
        items.append(step_item(step, extra(step), "", _is_news(step, steps), **look))
    extra_digits = max(view.spelling.decimals.values(), default=0) > DECIMALS
    why = "Some numbers have extra decimals, so that your calculator gets the same results."
    return Html(tag("ol.steps.paced", items) + tag("p.small.rare", extra_digits and why))

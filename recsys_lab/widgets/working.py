"""The answer and the steps that lead to it."""

from collections.abc import Callable, Sequence
from math import isnan

from recsys_core.working.numbers import DECIMALS, is_rounded, shown
from recsys_core.working.steps import Step

from ..engine.view import View
from .markup import Content, Html, tag
from .mathml import cell_keys, formula, substitution

ByStep = Callable[[Step], Content]


def _nothing(step: Step) -> None:
    return None


def answer(
    view: View, what: Content, value: float | str, meaning: Content, decimals: int = 4
) -> Html:
    """The headline. `meaning` is the reason, if the value is undefined."""
    if view.hidden:
        value, meaning = "?", "Make a guess. Then reveal the steps with the clicker or the → key."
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
    step: Step, extra: Content = None, style: str = "", meaning: bool = True, **more: object
) -> Html:
    numbers = tag("div.numbers", formula(step.formula), substitution(step))
    parts = tag("b.name", step.name), numbers, meaning and tag("div.meaning", step.meaning), extra
    return tag(f"li.step.{style}", parts, tabindex=0, data_cells=cell_keys(step.cells), **more)


def step_list(steps: Sequence[Step]) -> Html:
    return tag("ol.steps", map(step_item, steps))


def paced_steps(view: View, extra: ByStep = _nothing, title: ByStep = _nothing) -> Html:
    """The page's working. On a projector, as much of it as the clicker has revealed."""
    projector, steps = view.projector, view.steps_shown
    said: set[str] = set()
    items = []
    for step in steps:
        current = projector and step is steps[-1] and len(steps)
        fresh = step.meaning not in said  # the same sentence under every neighbour is clutter
        said.add(step.meaning)
        if heading := title(step):
            items.append(tag("li.part", tag("h3", heading)))
        items.append(step_item(step, extra(step), meaning=fresh, data_current=current))
    extra_digits = any(step.decimals > DECIMALS for step in steps)
    why = "Some steps put in extra decimals, so that your calculator gets the same result."
    return Html(tag("ol.steps.paced", items) + tag("p.small.rare", extra_digits and why))

"""Find the slip: a worked solution in which one step is wrong, and all the others follow."""

from collections.abc import Iterator
from copy import copy
from functools import lru_cache
from math import isclose, isfinite
from random import Random
from typing import NamedTuple

import numpy as np

from ..working.estimate import Estimate
from ..working.expression import Term, evaluate
from ..working.steps import Step, numbers_in
from .problems import Problem, generate
from .slips import SLIPS
from .topics import TOPICS

PLAIN_GAP = 0.02  # between the wrong number and the right one; rounding cannot explain it
TERM_LOST = "One term of the sum was left out."
ALSO = ("distance_as_weight",)  # beside a topic's traps
ONLY_IN = {"lengths_over_all": "length", "negatives_without_abs": "bottom"}  # as their texts say


class Planted(NamedTuple):
    problem: Problem
    steps: list[Step]
    place: int  # of the wrong one
    why: str


@lru_cache(maxsize=64)
def plant(topic: str, seed: int) -> Planted:
    """A topic and a seed always give the same slip, in the problem of that number."""
    problem, random = generate(topic, seed), Random(f"slip {topic} {seed}")
    known = list(filter(_is_clear, _from_catalogue(problem)))
    # Some steps have no slip of their own. If they were never wrong, nobody would check them.
    untouched = {*range(len(problem.steps))} - {one.place for one in known}
    lost = [one for one in filter(_is_clear, _terms_lost(problem)) if one.place in untouched]
    pool = known + random.sample(lost, min(len(lost), 1))
    place = random.choice(sorted({one.place for one in pool}))
    alike = {round(one.steps[place].value, 9): one for one in pool[::-1] if one.place == place}
    return random.choice(list(alike.values()))


def _from_catalogue(problem: Problem) -> Iterator[Planted]:
    """Each step of a trap's working that puts in right numbers only. The narrowest trap leads."""
    ours = {step.name: step for step in problem.steps}

    def is_ours(step: Step) -> bool:
        return step.name in ours and isclose(step.value, ours[step.name].value)

    kinds = *TOPICS[problem.topic].traps, *ALSO
    others = {kind: other for kind in kinds if (other := SLIPS[kind].rework(problem.result))}
    for kind in sorted(others, key=lambda kind: sum(not is_ours(s) for s in others[kind].steps)):
        for step in others[kind].steps:
            name = problem.steps[-1].name if step is others[kind].last_step else step.name
            fits = name in ours and ONLY_IN.get(kind) in (None, step.quantity.role)
            if fits and all(map(is_ours, step.sources.values())):
                yield _followed_through(problem, [*ours].index(name), step.term, SLIPS[kind].text)


def _terms_lost(problem: Problem) -> Iterator[Planted]:
    def shortened(term: Term) -> Iterator[Term]:
        for at, part in enumerate(term.parts):
            others = [()] if term.op == "sum" and len(term.parts) > 1 else zip(shortened(part))
            for other in others:
                yield term._replace(parts=(*term.parts[:at], *other, *term.parts[at + 1 :]))

    for place, step in enumerate(problem.steps):
        for term in shortened(step.term):
            yield _followed_through(problem, place, term, TERM_LOST)


def _followed_through(problem: Problem, place: int, wrong: Term, why: str) -> Planted:
    done: dict[Step, Step] = {}

    def carried(term: Term, within: Step) -> Term:
        if (source := within.sources.get(term.source)) in done:
            return term._replace(value=done[source].value)
        return term._replace(parts=tuple(carried(part, within) for part in term.parts))

    for at, step in enumerate(problem.steps):
        term = wrong if at == place else carried(step.term, step)
        done[step] = twin = copy(step)
        if term != step.term:
            with np.errstate(all="ignore"):
                twin.value = round(evaluate(term), 12) + 0.0
            twin.term, twin.numbers = term, numbers_in(term)
            twin.result = step.result._replace(value=twin.value)
        twin.sources = {key: done.get(source, source) for key, source in step.sources.items()}
    return Planted(problem, list(done.values()), place, why)


def _is_clear(planted: Planted) -> bool:
    """A prediction that left the scale, and was not clipped, would be a second wrong step."""
    (problem, steps, place, _), result = planted, planted.problem.result
    low, high = result.scale if isinstance(result, Estimate) else (-np.inf, np.inf)
    gap = abs(steps[place].value - problem.steps[place].value)
    sound = all(isfinite(step.value) for step in steps) and low <= steps[-1].value <= high
    return sound and gap >= PLAIN_GAP

"""The Factorization page's settings for a run, with each gap filled to suit the data."""

from typing import Any, NamedTuple

from recsys_core import Ratings
from recsys_core.factors.defaults import STEPS, bias_reg_for, defaults_for, steady_rate
from recsys_core.ratings import HAND_SIZED, REAL_DATA, Side

from ..state.settings import Settings

MOST_WORK = 300_000_000  # ratings × factors × steps: about ten seconds
DEARER = {"descent": 1, "als": 8}  # one step, against one of descent


class Plan(NamedTuple):
    factors: int
    rate: float | None
    reg: float
    steps: int
    biases: bool
    seed: int
    start: Any
    held: tuple[tuple[int, int], ...]
    method: str
    fixed: Side | None
    bias_reg: float


def most_steps(r: Ratings, factors: int, method: str) -> int:
    most = min(1000, MOST_WORK // (max(len(r), 1) * (factors + 1)))
    return max(most // DEARER[method], 2)


def plan_for(settings: Settings, r: Ratings) -> Plan:
    """The lesson's settings, with each gap filled to suit the data."""
    state, real = settings.factorization, len(r) >= REAL_DATA
    start, shapes = state.start, [(len(side), {state.factors}) for side in (r.items, r.users)]
    if not isinstance(start, str) and [(len(m), set(map(len, m))) for m in start] != shapes:
        start = "random"
    exercise = state.rate or state.reg is not None or state.fixed or start != "random"
    suited = real or (len(r) >= HAND_SIZED and not exercise)
    biases, held = suited if state.biases is None else state.biases, () if real else state.held_out
    usual = defaults_for("watching biases" if biases else "watching", r)
    als = state.method == "als"
    rate = None if als else state.rate or (None if real or state.fixed else steady_rate(r))
    reg = usual.reg if state.reg is None else state.reg
    steps = state.steps or (STEPS["als", False] if als else usual.steps)
    steps = min(steps, most_steps(r, state.factors, state.method))
    # The factors' λ grows with a scale wider than five stars. The biases' λ must not.
    bias_reg = reg / max((r.scale[1] - r.scale[0]) / 5, 1) if real else reg
    if state.reg is None and len(r) >= HAND_SIZED:
        bias_reg = r.remember(bias_reg_for, lambda: bias_reg_for(r))
    how = state.method, state.fixed, bias_reg
    return Plan(state.factors, rate, reg, steps, biases, state.seed, start, held, *how)

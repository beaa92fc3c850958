"""From the options of `factorize`, some left out and some wrong, to a run that can begin."""

from math import isfinite
from typing import Any

import numpy as np

from ..ratings import HAND_SIZED, REAL_DATA, Ratings, Side
from ..working.refusal import RefusalError, check_amount, check_choice, check_count
from .defaults import MANY_FACTORS, STEPS, bias_reg_for, defaults_for
from .setup import KINDS, Parameters, Setup
from .starts import given_start, random_start, sketch


def planned(
    r: Ratings,
    factors: int | None,
    rate: float | None,
    reg: float | None,
    steps: int | None,
    seed: int,
    biases: bool | None,
    start: tuple[Any, Any] | str | None,
    method: str,
    fixed: Side | None,
    bias_reg: float | None,
) -> tuple[Setup, Parameters, int]:
    """The settings, the starting parameters and the number of steps."""
    check_choice("method", method, ("descent", "als"))
    check_choice("fixed", fixed, (None, *KINDS))
    if not len(r):
        raise RefusalError("There are no ratings to learn from.")
    exercise = rate is not None or reg is not None or not isinstance(start, str | None)
    if biases is None:  # without them, a user with few ratings is pulled to 0 and not to the mean
        biases = len(r) >= HAND_SIZED and not exercise
    if factors is None:
        factors = MANY_FACTORS if biases and len(r) >= REAL_DATA else 2
    if start is None and factors and biases and len(r) >= REAL_DATA and not (exercise or fixed):
        start = "sketch"
    if bias_reg is None:
        bias_reg = bias_reg_for(r) if reg is None else reg
    if steps is None:
        steps = STEPS.get((method, isinstance(start, str)))
    if reg is None or steps is None:
        usual = defaults_for("biases" if biases else "plain", r)
        reg, steps = usual.reg if reg is None else reg, usual.steps if steps is None else steps
    check_count("factors", factors, 0 if biases else 1)
    check_count("steps", steps, 0)
    check_amount("reg", reg)
    check_amount("bias_reg", bias_reg)
    if rate is not None and not (isfinite(rate) and rate > 0):
        raise RefusalError(f"rate must be above 0, not {rate}.")
    setup = Setup(r, float(reg), rate, biases, r.mean, float(bias_reg), method, fixed)
    if isinstance(start, str):
        if start != "sketch" or not biases or fixed:
            raise RefusalError(
                'start must be (X, Theta), or "sketch" with biases and no fixed side.'
            )
        return *sketch(setup, factors, seed), steps
    x, theta = random_start(setup, factors, seed) if start is None else given_start(r, start)
    offsets = {"b": np.zeros(len(r.items)), "c": np.zeros(len(r.users))} if biases else {}
    return setup, {"x": x, "theta": theta, **offsets}, steps

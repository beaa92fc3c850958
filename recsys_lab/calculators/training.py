"""A factorization run with the page's settings, and the frames that the browser plays."""

import hashlib
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from msgspec import Raw

from recsys_core import Ratings, factorize
from recsys_core.evaluation import hold_out
from recsys_core.factorization import OF_ITEMS, Factorization, defaults_for, steady_rate
from recsys_core.ratings import REAL_DATA
from recsys_core.sparse.arrays import Floats
from recsys_core.sparse.rows import Rows
from recsys_core.working.frames import Frames

from ..charts.figure import encode
from ..engine.view import View
from ..state.settings import Settings
from ..widgets.mathml import cell_key
from .selection import best_known

MOST_WORK = 300_000_000  # ratings × factors × steps: about ten seconds
MOST_NUMBERS = 60_000  # sent to the browser for one run
CONSTANT_START = 0.1
_LIGHT_STEPS = 300


class Plan(NamedTuple):
    factors: int
    rate: float | None
    reg: float
    steps: int
    biases: bool
    seed: int
    start: Any
    held: tuple[tuple[int, int], ...]


def most_steps(r: Ratings, factors: int) -> int:
    return max(min(1000, MOST_WORK // (max(len(r), 1) * (factors + 1))), 1)


def plan_for(settings: Settings, r: Ratings) -> Plan:
    """The lesson's settings, with each gap filled to suit the data."""
    state, real = settings.factorization, len(r) >= REAL_DATA
    start, shapes = state.start, [(len(side), {state.factors}) for side in (r.items, r.users)]
    if not isinstance(start, str) and [(len(m), set(map(len, m))) for m in start] != shapes:
        start = "random"
    usual = defaults_for("watching", r)
    rate = state.rate or (None if real else steady_rate(r))
    reg = usual.reg if state.reg is None else state.reg
    steps = min(state.steps or usual.steps, most_steps(r, state.factors))
    biases, held = real if state.biases is None else state.biases, () if real else state.held_out
    return Plan(state.factors, rate, reg, steps, biases, state.seed, start, held)


@dataclass
class Training:
    run: Factorization
    timeline: Frames
    held: Rows
    users: list[int]  # those in the tables
    items: list[int]
    plotted: list[int]  # the items in the latent plane
    series: dict[str, Floats]  # each number that moves, frame by frame
    packed: Raw
    name: str
    real: bool  # whether the data is too large to show whole

    def frame_at(self, step: int) -> int:
        return int(np.abs(np.array(self.timeline.steps) - step).argmin())


def training_for(view: View, r: Ratings, plan: Plan) -> Training | None:
    light = len(r) < REAL_DATA and plan.steps <= _LIGHT_STEPS
    keep = max(min(8, 1_000_000 // (len(r) + 1)), 1)
    return view.worked_out(r, train, plan, keep=keep, light=light)


def train(r: Ratings, plan: Plan) -> Training:
    real, rows = len(r) >= REAL_DATA, r.by_user
    if real:
        known, held = hold_out(r)
    else:
        cells = zip(rows.row_of.tolist(), rows.column_of.tolist(), strict=True)
        out = np.array([cell in plan.held for cell in cells], bool)
        known, held = r.keeping(~out), rows.keeping(out)
    factors, rate, reg, steps, biases, seed, start, _ = plan
    if isinstance(start, str):
        value = {"zero": 0, "constant": CONSTANT_START}.get(start)
        sides = (r.items, r.users)
        start = None if value is None else [np.full((len(side), factors), value) for side in sides]
    return playable(factorize(known, factors, rate, reg, steps, seed, biases, start), r, held)


def playable(
    run: Factorization, whole: Ratings | None = None, held: Rows | None = None
) -> Training:
    """The frames of a run. `whole` is its ratings together with those `held` out."""
    known = run.ratings
    r, held = whole or known, held or known.by_user.keeping(slice(0))
    real, factors, biases = len(r) >= REAL_DATA, run.X.shape[1], run.setup.biases
    users = best_known(r.by_user, 4 if real else 12)
    items = best_known(r.by_item, 5 if real else 12)
    plotted = _spread_out(run, best_known(r.by_item, 60)) if real and factors else items
    moving = (len(plotted) + len(users)) * (factors + biases) + 2 * len(users) * len(items)
    timeline = Frames(run, 121 if real else MOST_NUMBERS // moving)
    series = _series(r, timeline, users, items, plotted)
    series["train"] = timeline.rmse(known.by_user)
    if len(held.values):
        series["held"] = timeline.rmse(held)
    packed = encode(series)
    name = hashlib.sha1(packed).hexdigest()[:12]
    return Training(run, timeline, held, users, items, plotted, series, Raw(packed), name, real)


def _spread_out(run: Factorization, items: list[int]) -> list[int]:
    """Items whose titles will not overprint: the farthest out first, and no two at one height."""
    ends = run.X[items]
    heights, picked = ends[:, min(1, ends.shape[1] - 1)], list[int]()
    for place in np.argsort(-np.abs(ends[:, :2]).sum(axis=1)).tolist():
        if all(abs(heights[place] - heights[other]) > np.ptp(heights) / 13 for other in picked):
            picked.append(place)
    return [items[place] for place in picked]


def _series(
    r: Ratings, timeline: Frames, users: list[int], items: list[int], plotted: list[int]
) -> dict[str, Floats]:
    run, steps = timeline.run, timeline.steps
    series = {"step": np.array(steps), "zero": np.zeros(len(steps))}
    series |= {"cost": run.cost[steps], "fit": run.fit[steps], "penalty": run.penalty[steps]}
    for kind in run.kept[0]:
        shown = list(dict.fromkeys([*items, *plotted])) if kind in OF_ITEMS else users
        values = timeline.parameters(kind, np.array(shown)).reshape(len(steps), -1, len(shown))
        for factor, place in np.ndindex(values.shape[1:]):
            series[cell_key(kind, shown[place], factor)] = values[:, factor, place]
    user_of, item_of = np.repeat(users, len(items)), np.tile(items, len(users))
    true = r.block(np.array(users), np.array(items)).ravel()
    guesses = timeline.predictions(user_of, item_of)
    errors = timeline.errors(user_of, item_of, true)
    for place, cell in enumerate(zip(user_of.tolist(), item_of.tolist(), strict=True)):
        series[cell_key("guess", *cell)] = guesses[:, place]
        if not np.isnan(true[place]):
            series[cell_key("error", *cell)] = errors[:, place]
    return series

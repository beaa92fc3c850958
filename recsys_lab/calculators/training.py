"""A factorization run, and the frames of it that the browser plays."""

import hashlib
from dataclasses import dataclass, field, replace

import numpy as np
from msgspec import Raw

from recsys_core import Ratings, factorize
from recsys_core.evaluation import hold_out
from recsys_core.factorization import Factorization
from recsys_core.factors.setup import OF_ITEMS
from recsys_core.ratings import REAL_DATA
from recsys_core.sparse.arrays import Floats
from recsys_core.sparse.rows import Rows
from recsys_core.working.frames import Frames, bounded

from ..charts.figure import encode
from ..engine.view import View
from ..widgets.mathml import cell_key
from .plan import DEARER, Plan
from .selection import best_known

MOST_NUMBERS = 60_000  # sent to the browser for one run
MOST_SHOWN = 12  # users or items; of a larger matrix, a corner is shown
CONSTANT_START = 0.1
_PRINTED = tuple(cell_key(table, 0, 0)[:2] for table in ("guess", "error"))
_LIGHT_STEPS = 300


@dataclass
class Training:
    run: Factorization
    whole: Ratings  # those that it trains on, and those held out
    timeline: Frames
    held: Rows
    users: list[int]  # those in the tables
    items: list[int]
    plotted: list[int]  # the items in the latent plane
    series: dict[str, Floats]  # each number that moves, frame by frame
    packed: Raw
    name: str
    real: bool  # whether the data is too large to show whole
    largest: float  # factor, which gets the strongest colour
    _aside: dict[tuple[int, int], "Training"] = field(default_factory=dict)

    def including(self, user: int, item: int) -> "Training":
        """The same run, with this user and this item put first in the tables."""
        if user in self.users and item in self.items:
            return self
        if found := self._aside.get((user, item)):
            return found
        users, items = (
            rows if row in rows else [row, *rows[:-1]]
            for row, rows in ((user, self.users), (item, self.items))
        )
        plotted = self.plotted if self.real else items
        series = _series(self.whole, self.timeline, users, items, plotted)
        series |= {key: self.series[key] for key in ("train", "held") if key in self.series}
        moved = replace(self, users=users, items=items, plotted=plotted, series=series, _aside={})
        moved.packed = Raw(_packed(series))
        self._aside = {(user, item): moved}
        return moved

    def frame_at(self, step: int) -> int:
        return int(np.abs(np.array(self.timeline.steps) - step).argmin())


def training_for(view: View, r: Ratings, plan: Plan) -> Training | None:
    light = len(r) < REAL_DATA and plan.steps * DEARER[plan.method] <= _LIGHT_STEPS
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
    factors, rate, reg, steps, biases, seed, start, _, method, fixed, bias_reg = plan
    if isinstance(start, str):
        value = {"zero": 0, "constant": CONSTANT_START}.get(start)
        sides = (r.items, r.users)
        start = None if value is None else [np.full((len(side), factors), value) for side in sides]
    run = factorize(known, factors, rate, reg, steps, seed, biases, start, method, fixed, bias_reg)
    return playable(run, r, held)


def playable(
    run: Factorization, whole: Ratings | None = None, held: Rows | None = None
) -> Training:
    """The frames of a run. `whole` is its ratings together with those `held` out."""
    known = run.ratings
    r, held = whole or known, held or known.by_user.keeping(slice(0))
    real, factors, biases = len(r) >= REAL_DATA, run.X.shape[1], run.setup.biases
    fits = max(len(r.users), len(r.items)) <= MOST_SHOWN
    users, items = (best_known(side, MOST_SHOWN if fits else 5) for side in r.sides("users"))
    users = users[:3] if real else users  # titles and biases take the room
    plotted = best_known(r.by_item, 12) if real else items
    moving = (len(plotted) + len(users)) * (factors + biases) + 3 * len(users) * len(items)
    timeline = Frames(run, 121 if real else MOST_NUMBERS // moving)
    series = _series(r, timeline, users, items, plotted)
    series["train"] = timeline.rmse(known.by_user).value
    if len(held.values):
        series["held"] = timeline.rmse(held).value
    packed = _packed(series)
    name = hashlib.sha1(packed).hexdigest()[:12]
    sizes = [
        timeline.parameters("x", np.array(items)),
        timeline.parameters("theta", np.array(users)),
    ]
    largest = float(np.abs(bounded(np.concatenate(sizes, axis=-1))).max(initial=0.1))
    shown = users, items, plotted
    return Training(run, r, timeline, held, *shown, series, Raw(packed), name, real, largest)


def _packed(series: dict[str, Floats]) -> bytes:
    """The cells of the product are only ever printed, so two decimals of them are enough."""
    table = np.array([*series.values()], float)
    printed = [key.startswith(_PRINTED) for key in series]
    table[printed] = table[printed].round(2)
    rows = zip(series.items(), table.round(7).tolist(), strict=True)
    return encode({key: row if own.dtype.kind == "f" else own for (key, own), row in rows})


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
    # As `matrix.shade` does.
    shades = np.digitize(guesses.round(2), np.linspace(*r.scale, 9)[1::2]) + 1
    for place, cell in enumerate(zip(user_of.tolist(), item_of.tolist(), strict=True)):
        series[cell_key("guess", *cell)] = guesses[:, place]
        series[cell_key("shade", *cell)] = shades[:, place]
        if not np.isnan(true[place]):
            series[cell_key("error", *cell)] = errors[:, place]
    return series

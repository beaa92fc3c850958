"""The demand that a shelf misses."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from recsys_core.long_tail import MissedShare, power_law, ranked_demand
from recsys_core.sparse.arrays import Floats
from recsys_core.working.numbers import counted, percent, shown

from .. import ui
from ..charts.long_tail import demand_chart, numbered, share_chart
from ..movielens import movielens

TEXT = ui.text_of("long-tail")


class Demand(NamedTuple):
    by_rank: Floats
    unit: str = "Sales"
    name_at: Callable[[int], str] = numbered


def demand(view: ui.View) -> Demand:
    state = view.settings.long_tail
    if state.demand == "typed":
        return Demand(np.sort(state.sales)[::-1].astype(float))
    if state.demand == "law":
        return Demand(power_law(state.catalogue, state.exponent).value)
    r = movielens() if state.demand == "movielens" else view.ratings
    order, counts = ranked_demand(r)
    return Demand(counts, "Ratings", lambda place: r.items[order[place]])


def result(view: ui.View) -> MissedShare:
    (by_rank, unit, name_at), shelf = demand(view), view.settings.long_tail.shelf
    if not shelf or shelf > len(by_rank):
        shelf = min(500, max(len(by_rank) // 4, 1))
    missed = MissedShare(by_rank, shelf)
    view.pace(missed, missed.steps, decimals=3)  # the same digits as its percentage
    if view.visitor.panel == "share":
        lines = ((name_at(place), count) for place, count in enumerate(by_rank))
        view.tables["data"] = [("item", unit.lower()), *lines]
    return missed


def matrix(view: ui.View, missed: MissedShare) -> ui.Content:
    _, unit, name_at = demand(view)
    top = enumerate(missed.demand[:6])
    rows = ([name_at(place), ui.lit(shown(count, 1), "demand", place)] for place, count in top)
    return ui.grid("The most popular items", ["Item", unit], rows, "wordy")


def picture(view: ui.View, missed: MissedShare) -> ui.Content:
    _, unit, name_at = demand(view)
    log = view.settings.long_tail.log_axes
    return ui.figure(view, demand_chart(missed, unit, name_at, log, view.hidden))


def more_pictures(view: ui.View, missed: MissedShare) -> ui.Content:
    log = view.settings.long_tail.log_axes
    return not view.hidden and ui.figure(view, share_chart(missed, log))


def answer(view: ui.View, missed: MissedShare) -> ui.Content:
    meaning = TEXT["meaning"].format(shelf=missed.shelf, items=counted(len(missed.demand), "item"))
    value = ("" if missed.reason else "≈ ") + percent(missed.value)
    return ui.answer(view, "Demand missed", value, missed.reason or meaning)


def steps(view: ui.View, missed: MissedShare) -> ui.Content:
    return ui.paced_steps(view)

"""Popularity by rank, and the demand that a short shelf misses."""

from functools import cached_property

import numpy as np

from .ratings import Ratings
from .sparse.arrays import Floats, Ints, Mask
from .working.expression import Cell, Given, Quantity, Sum
from .working.steps import Step, Worked


def power_law(items: int, exponent: float, top: float = 1000) -> Quantity:
    """The demand at each rank, when the item at rank i sells top / i^exponent."""
    rank = Given("i", np.arange(1.0, items + 1))
    return (Given("D_1", top) / rank ** Given("s", float(exponent))).named(
        "D_i",
        lambda place: f"Demand at rank {place + 1:,}",
        "In a power law, demand falls quickly at first and then very slowly.",
    )


def ranked_demand(r: Ratings) -> tuple[Ints, Floats]:
    """The items, the most rated first, and how many ratings each has."""
    order = r.by_item.most_rated_first
    return order, r.by_item.counts[order].astype(float)


def in_tail(r: Ratings) -> Mask:
    """Which items are outside the head, the fewest items that hold half of all ratings."""
    order, counts = ranked_demand(r)
    tail: Mask = np.argsort(order) > np.searchsorted(np.cumsum(counts), counts.sum() / 2)
    return tail


class MissedShare(Worked):
    """The share of all demand that is for items beyond the first `shelf`."""

    def __init__(self, demand: Floats, shelf: int) -> None:
        self.demand, self.shelf = demand, min(shelf, len(demand))

        each = Given("D_i", demand, lambda place: [Cell("demand", place, 0)])
        places = np.arange(len(demand))
        meaning = "Add up the n items that fit on the shelf."
        head = Sum(each[places[:shelf]], r"i \le n").named("H", "Demand for the head", meaning)
        meaning = "Add up all the rest: each is small, but they are many."
        tail = Sum(each[places[shelf:]], "i > n").named("T", "Demand for the tail", meaning)
        meaning = "A shop loses this share. An online catalogue can keep it."
        missed = (tail / (head + tail)).named(
            r"\mathrm{missed}", "Share that the shelf misses", meaning, "missed"
        )
        super().__init__(missed, (), "There is no demand at all.")

    @cached_property
    def steps(self) -> list[Step]:
        tail, head = self.last_step.sources.values()
        return [head, tail, self.last_step]

    @cached_property
    def cumulative(self) -> Floats:
        """The share of demand that the first 1, 2, 3... items meet."""
        shares: Floats = np.cumsum(self.demand) / max(self.demand.sum(), np.finfo(float).tiny)
        return shares

    def outline(self, points: int = 150) -> Ints:
        """Enough places to draw the curve, on a linear or a log axis."""
        n = len(self.demand)
        spread = np.concatenate([np.geomspace(1, n, points), np.linspace(1, n, points)])
        ranks = np.append(spread.round(), [self.shelf, min(self.shelf + 1, n)])
        places: Ints = np.unique(ranks).astype(np.intp) - 1
        return places

"""Demand by rank."""

from collections.abc import Callable
from math import log10, sqrt
from typing import Any

from recsys_core.long_tail import MissedShare
from recsys_core.working.numbers import percent, shown

from . import figure as draw
from .figure import INK, NEIGHBOUR, SAYS, TARGET, Axis, Chart, Handle, Slider, axis, label

Names = Callable[[int], str]
MOST_BARS = 12  # more items are drawn as a curve


def _axis(title: str, log: bool, low: float, high: float) -> Axis:
    if log:
        return axis(title, type="log", dtick=1, range=[log10(low) - 0.06, log10(high) + 0.1])
    return axis(title, range=[-0.02 * high, 1.06 * high], zeroline=False)


def numbered(place: int) -> str:
    return f"Item {place + 1:,}"


def demand_chart(
    missed: MissedShare,
    unit: str = "Sales",
    name_at: Names = numbered,
    log: bool = False,
    hidden: bool = False,
) -> Chart:
    places, demand, traces = missed.outline(), missed.demand, []
    head, tail = places[places < missed.shelf], places[places >= missed.shelf]
    few = len(demand) <= MOST_BARS and not log
    parts = {"Head: on the shelf": (head, NEIGHBOUR), "Tail: missed": (tail, TARGET)}
    for name, (part, colour) in parts.items():
        hover = [f"{label(name_at(p))}<br>rank {p + 1:,}: {shown(demand[p], 1)}" for p in part]
        if few:
            up, across = draw.bars(0, demand[part].tolist(), [0.8] * len(part))
            sales = draw.words(part + 1, demand[part], [shown(d, 1) for d in demand[part]])
            first = int(part[0]) + 1 if len(part) else 0
            traces += [draw.shape([first + x for x in across], up, colour, name=name), sales]
        else:
            area = draw.shape(part + 1, demand[part], colour, fill="tozeroy", name=name)
            traces.append(area | {"hovertext": hover, "hoverinfo": "text"})
    low, high = demand[demand > 0].min(initial=1), max(demand[0], 1)
    shelf, middle = missed.shelf, sqrt(low * high) if log else high * (0.75 if few else 0.5)
    edge = shelf + 0.5 * few  # after the last bar that is on it
    traces.append(draw.line([edge, edge], [low / 2 if log else 0, 2 * high], INK, 2))
    traces.append(draw.line([shelf, edge], [middle, middle], INK, 2))
    traces.append(draw.dots([shelf], [middle], INK, 12, hoverinfo="skip"))
    share = "?" if hidden or missed.reason else percent(missed.value)
    far_right = shelf > (len(demand) ** 0.6 if log else 0.6 * len(demand))
    place = "middle left" if far_right else "middle right"
    text = f"A shelf of {shelf:,}<br><b>misses {share}</b>"
    traces.append(draw.words([shelf if far_right else edge], [middle], [text], place, 30, size=16))
    slider = Slider("End of the shelf", (1, len(demand)), 1, ("choose", "shelf"))
    axes = _axis("Rank", log, 1, len(demand)), _axis(unit, log, low, high)
    if few:
        axes[0].update(range=[0.4, len(demand) + 0.6], dtick=1, showgrid=False)
        axes[1].update(range=[0, 1.14 * high])
    handles = [Handle(shelf, middle, "", slider)]
    more: dict[str, Any] = {"hovermode": "x", "style": "tall", "left": 52, "handles": handles}
    says = SAYS["demand_log" if log else "demand"]
    return draw.chart("demand", "Popularity by rank", says, traces, *axes, **more)


def share_chart(missed: MissedShare, log: bool) -> Chart:
    places, shelf, met = missed.outline(), missed.shelf, missed.cumulative[missed.shelf - 1]
    traces = [
        draw.line(places + 1, missed.cumulative[places], INK, hoverinfo="x+y"),
        draw.line([shelf, shelf], [0, met], NEIGHBOUR, 4),
        draw.line([shelf, shelf], [met, 1], TARGET, 4, "dot"),
        draw.dots(
            [shelf], [met], INK, 9, text=[f" {percent(met)} met"], textposition="bottom right"
        ),
    ]
    says = SAYS["share"].format(shelf=shelf, met=percent(met))
    across = _axis("Items on the shelf", log, 1, len(missed.demand))
    axes = across, axis("Demand met", range=[0, 1.03], tickformat=".0%")
    return draw.chart("share", "Cumulative share", says, traces, *axes, left=54, style="low")

"""Demand by rank."""

from collections.abc import Callable

from recsys_core.long_tail import MissedShare
from recsys_core.working.numbers import percent, shown

from . import figure as draw
from .figure import INK, NEIGHBOUR, SAYS, TARGET, Axis, Chart, axis, label

Names = Callable[[int], str]


def _axis(title: str, log: bool) -> Axis:
    return axis(title, type="log", dtick=1) if log else axis(title, rangemode="tozero")


def numbered(place: int) -> str:
    return f"Item {place + 1:,}"


def demand_chart(
    missed: MissedShare, unit: str = "Sales", name_at: Names = numbered, log: bool = False
) -> Chart:
    places, demand, traces = missed.outline(), missed.demand, []
    head, tail = places[places < missed.shelf], places[places >= missed.shelf]
    mode = "lines+markers" if len(places) < 30 else "lines"
    parts = {"Head: on the shelf": (head, NEIGHBOUR), "Tail: missed": (tail, TARGET)}
    for name, (part, colour) in parts.items():
        hover = [f"{label(name_at(p))}<br>rank {p + 1:,}: {shown(demand[p], 1)}" for p in part]
        area = draw.shape(part + 1, demand[part], colour, fill="tozeroy", name=name, mode=mode)
        traces.append(area | {"hovertext": hover, "hoverinfo": "text"})
    says, axes = SAYS["demand_log" if log else "demand"], (_axis("Rank", log), _axis(unit, log))
    return draw.chart(
        "demand", "Popularity by rank", says, traces, *axes, hovermode="x", style="tall"
    )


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
    axes = _axis("Items on the shelf", log), axis("Demand met", range=[0, 1.03], tickformat=".0%")
    return draw.chart("share", "Cumulative share", says, traces, *axes, left=54, style="low")

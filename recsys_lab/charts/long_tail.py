"""Demand by rank."""

from collections.abc import Callable

from recsys_core.long_tail import MissedShare
from recsys_core.working.numbers import percent, shown

from .figure import INK, NEIGHBOUR, TARGET, Chart, axis, chart, dots, label, line


def _scale(log: bool) -> dict[str, object]:
    return {"type": "log", "dtick": 1} if log else {"rangemode": "tozero"}


def numbered(place: int) -> str:
    return f"Item {place + 1:,}"


def demand_chart(
    missed: MissedShare,
    unit: str = "Sales",
    name_at: Callable[[int], str] = numbered,
    log: bool = False,
) -> Chart:
    places = missed.outline()
    traces = []
    for part, colour, wash, name in (
        (places[places < missed.shelf], NEIGHBOUR, "var(--neighbour-wash)", "Head: on the shelf"),
        (places[places >= missed.shelf], TARGET, "var(--target-wash)", "Tail: missed"),
    ):
        hover = [
            f"{label(name_at(p))}<br>rank {p + 1:,}: {shown(missed.demand[p], 1)}"
            for p in part.tolist()
        ]
        traces.append(
            line(
                part + 1,
                missed.demand[part],
                colour,
                fill="tozeroy",
                fillcolor=wash,
                name=name,
                hovertext=hover,
                hoverinfo="text",
                mode="lines+markers" if len(places) < 30 else "lines",
            )
        )
    sentence = "Items in order, the most popular first. Blue is on the shelf, and orange is not."
    if log:
        sentence = (
            "On log axes each step is ten times the last. A power law would be a straight line."
        )
    return chart(
        "demand",
        "Popularity by rank",
        sentence,
        traces,
        axis("Rank", **_scale(log)),
        axis(unit, **_scale(log)),
        hovermode="x",
        style="tall",
    )


def share_chart(missed: MissedShare, log: bool) -> Chart | None:
    places, met = missed.outline(), missed.cumulative[missed.shelf - 1]
    traces = [
        line(places + 1, missed.cumulative[places], INK, hoverinfo="x+y"),
        line([missed.shelf] * 2, [0, met], NEIGHBOUR, 4),
        line([missed.shelf] * 2, [met, 1], TARGET, 4, "dot"),
        dots(
            [missed.shelf],
            [met],
            INK,
            9,
            text=[f" {percent(met)} met"],
            textposition="bottom right",
        ),
    ]
    sentence = (
        f"A shelf of {missed.shelf:,} meets {percent(met)} of demand. The dotted part is what "
        "it misses."
    )
    up = axis("Demand met", range=[0, 1.03], tickformat=".0%")
    across = axis("Items on the shelf", **_scale(log))
    return chart("share", "Cumulative share", sentence, traces, across, up, 54, style="low")

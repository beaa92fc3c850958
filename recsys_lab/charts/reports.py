"""How the methods' errors change with k and with how much a user has rated."""

from collections.abc import Mapping
from typing import Any

from recsys_core.evaluation import METHODS, Report

from . import figure as draw
from .figure import SAYS, Axis, Chart, axis, label

_LOOKS = {
    "mean": (draw.MUTED, "dot", "x"),
    "biases": (draw.INK, "dash", "cross"),
    "popular": (draw.GOLD, "dot", "star"),
    "users": (draw.NEIGHBOUR, "solid", "circle"),
    "items": (draw.SHARED, "solid", "square"),
    "factorization": (draw.OTHER, "solid", "diamond"),
}


def _errors(name: str, title: str, curves: Mapping[str, Mapping[Any, float]], x: Axis) -> Chart:
    traces = []
    for method, points in curves.items():
        colour, dash, symbol = _LOOKS.get(method, (draw.TARGET, "solid", "circle"))
        curve = draw.line([*points], [*points.values()], colour, 2, dash, hoverinfo="y+name")
        marks = {"mode": "lines+markers", "marker": {"symbol": symbol, "size": 7}}
        traces.append(curve | marks | {"name": METHODS.get(method) or label(method)})
    says = SAYS[f"error_by_{name}"]
    return draw.chart(name, title, says, traces, x, axis("RMSE"), left=54, style="tall")


def k_chart(reports: Mapping[str, Report]) -> Chart | None:
    curves = {method: report.by_k for method, report in reports.items() if len(report.by_k) > 1}
    ks = [*next(iter(curves.values()), ())]
    across = axis("Number of neighbours, k", type="log", tickvals=ks)
    return _errors("k", "Error against k", curves, across) if curves else None


def activity_chart(reports: Mapping[str, Report]) -> Chart | None:
    curves = {m: {f"{n}+": e for n, e in one.by_activity.items()} for m, one in reports.items()}
    across = axis("Ratings that the user has in training", type="category")
    return _errors("activity", "Error against a user’s ratings", curves, across) if curves else None

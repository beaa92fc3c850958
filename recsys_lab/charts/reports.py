"""How the methods' errors change with k and with how much a user has rated."""

from collections.abc import Mapping

from recsys_core.evaluation import METHODS, Report

from .figure import (
    GOLD,
    INK,
    MUTED,
    NEIGHBOUR,
    OTHER,
    SHARED,
    TARGET,
    Chart,
    Trace,
    axis,
    chart,
    label,
    line,
)

_LOOKS = {
    "mean": (MUTED, "dot", "x"),
    "biases": (INK, "dash", "cross"),
    "popular": (GOLD, "dot", "star"),
    "users": (NEIGHBOUR, "solid", "circle"),
    "items": (SHARED, "solid", "square"),
    "factorization": (OTHER, "solid", "diamond"),
}


def _curve(
    method: str, points: Mapping[int, float], x: list[int] | list[str] | None = None
) -> Trace:
    colour, dash, symbol = _LOOKS.get(method, (TARGET, "solid", "circle"))
    return line(
        x or list(points),
        list(points.values()),
        colour,
        2,
        dash,
        name=METHODS.get(method) or label(method),
        mode="lines+markers",
        marker={"symbol": symbol, "size": 7},
        hoverinfo="y+name",
    )


def k_chart(reports: Mapping[str, Report]) -> Chart | None:
    curves = {method: report.by_k for method, report in reports.items() if len(report.by_k) > 1}
    if not curves:
        return None
    across = axis("Number of neighbours, k", type="log", tickvals=list(next(iter(curves.values()))))
    sentence = (
        "The error for each number of neighbours. A few are too noisy, and past a few dozen "
        "little changes."
    )
    traces = [_curve(method, points) for method, points in curves.items()]
    return chart("k", "Error against k", sentence, traces, across, axis("RMSE"), 54, style="tall")


def activity_chart(reports: Mapping[str, Report]) -> Chart | None:
    if not reports:
        return None
    traces = [
        _curve(m, r.by_activity, [f"{edge}+" for edge in r.by_activity]) for m, r in reports.items()
    ]
    across = axis("Ratings that the user has in training", type="category")
    sentence = "The error for users with few ratings, on the left, and with many, on the right."
    return chart(
        "activity",
        "Error against a user’s ratings",
        sentence,
        traces,
        across,
        axis("RMSE"),
        54,
        style="tall",
    )

"""How the methods stand, and how their errors change with k and with how much a user has rated."""

from collections.abc import Mapping, Sequence
from math import isnan
from statistics import fmean
from typing import Any

from recsys_core.evaluation import Report
from recsys_core.sparse.contestants import METHODS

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


_WINS = {"rmse": draw.OTHER, "precision": draw.SHARED}


def standings_chart(
    splits: Mapping[str, Sequence[Report]], measure: str, best: Mapping[str, list[str]]
) -> Chart | None:
    """The best first, with a tick for each split. A winner keeps its colour in the other chart."""
    scores = {m: [getattr(one, measure) for one in own] for m, own in splits.items()}
    means = {m: fmean(own) for m, own in scores.items() if not isnan(sum(own))}
    if not means:
        return None
    order = sorted(means, key=means.__getitem__, reverse=measure != "rmse")
    errors = measure == "rmse"
    winners = {own[0]: _WINS[kind] for kind, own in best.items() if len(own) == 1}
    top = max(max(scores[method]) for method in order) or 1
    traces = []
    for row, method in enumerate(order):
        colour, own = winners.get(method, draw.NEIGHBOUR), scores[method]
        x, y = draw.bars(0, [means[method]], [0.66])
        ticks = [x for value in own for x in (value, value, None)]
        text = f"{means[method]:.3f}" + " ★" * (best[measure] == [method])
        traces += [
            draw.shape(x, [row + side for side in y], colour, width=3 if method in winners else 1),
            draw.line(ticks, [row - 0.17, row + 0.17, None] * len(own), draw.INK, 1),
            draw.words([max(own)], [row], [text], "middle right", 8),
        ]
    rows, left = draw.named_rows([METHODS[method] for method in order], 16)
    rows["range"] = [len(order) - 0.5, -0.5]
    length = splits[order[0]][0].length
    title = "Whose predictions miss least?" if errors else f"Whose top {length} is best?"
    across = axis(
        "RMSE: shorter is better" if errors else "Precision: longer is better", range=[0, 1.3 * top]
    )
    return draw.chart(measure, title, SAYS[f"best_{measure}"], traces, across, rows, left=left)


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
    curves = {
        m: {f"{n}+": e for n, e in one.by_activity.items()}
        for m, one in reports.items()
        if one.by_activity
    }
    across = axis("Ratings that the user has in training", type="category")
    return _errors("activity", "Error against a user’s ratings", curves, across) if curves else None

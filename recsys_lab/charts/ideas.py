"""Pictures that make one point each, for the guided course."""

from collections.abc import Sequence
from itertools import zip_longest
from math import isnan

import numpy as np

from recsys_core.factorization import Factorization
from recsys_core.prediction import Prediction
from recsys_core.similarities import Similarity
from recsys_core.sparse.arrays import best_first
from recsys_core.working.numbers import shown

from . import figure as draw
from .figure import INK, MUTED, NEIGHBOUR, OTHER, SAYS, SHARED, TARGET, Axis, Chart, axis, label

MOST = 12


def _columns(names: Sequence[str], notes: Sequence[str] = ()) -> Axis:
    both = zip_longest(names, notes, fillvalue="")
    return draw.named_columns(names) | {"ticktext": [f"{label(a, 10)}<br>{b}" for a, b in both]}


def lines_chart(found: Similarity) -> Chart:
    """Two lists of ratings side by side, as the measure sees them."""
    pairs, centred, two = found.pairs, bool(found.gaps), np.array([found.a, found.b])
    places, *lists = (part[:MOST] for part in found.points())
    if not centred:  # blanks show as breaks in a line, unless they are counted as 0
        places = np.union1d(*(pairs.rows.rated(row)[0] for row in two))[:MOST]
        blank = 0 if found.conventions.blanks_are_zero else np.nan
        lists = list(pairs.rows.filled_in(two, len(pairs.columns), blank)[:, places])
    looks = (TARGET, "solid", "circle", 20), (NEIGHBOUR, "dash", "square", 12)
    traces = []
    for name, values, (colour, dash, symbol, size) in zip(found.names, lists, looks, strict=True):
        marks = {"mode": "lines+markers", "marker": {"symbol": symbol, "size": size}, "name": name}
        traces.append(draw.line([*range(len(places))], values.tolist(), colour, 4, dash) | marks)
    low, high = pairs.ratings.scale
    up = axis("Rating", range=[min(low, 0) - 0.3, high + 0.3], zeroline=False)
    if centred:
        reach = draw.covering(0, float(np.abs(lists).max(initial=0)) + 0.2)[1]
        up = axis("Rating minus own mean", range=[-reach, reach], zerolinewidth=2)
    across = _columns([pairs.columns.labels[place] for place in places])
    says = SAYS["lines_centred" if centred else "lines"]
    return draw.chart("lines", "Two tastes, film by film", says, traces, across, up, left=52)


def gaps_chart(result: Prediction, hidden: bool) -> Chart:
    """Each neighbour's way from their centre to their rating, and the same for the prediction."""
    pulls, centres, traces = result.pulls(MOST), result.centres(MOST), []
    names = [*(pull.name for pull in pulls), result.around.rows.name(result.row)]
    ends = [*(pull.rating for pull in pulls), np.nan if hidden else result.raw]
    colours = [*(NEIGHBOUR if pull.weight > 0 else OTHER for pull in pulls), TARGET]
    for place, (name, end, colour) in enumerate(zip(names, ends, colours, strict=True)):
        mean = centres[name]
        text, end = ("?", mean) if isnan(end) else (shown(end, 2), end)
        side = "bottom center" if end < mean else "top center"
        traces.append(draw.line([place - 0.25, place + 0.25], [mean] * 2, INK, 2, "dot"))
        if end != mean:
            traces.append(draw.arrow(place, end, colour, (place, mean)))
        traces.append(draw.words([place], [end], [f"<b>{text}</b>"], side, 6))
    across = _columns(names, [f"sim {shown(pull.weight, 2)}" for pull in pulls])
    up = axis("Rating", range=[result.scale[0] - 0.6, result.scale[1] + 0.6], zeroline=False)
    centre = "baseline" if result.conventions.centred == "baseline" else "mean"
    words = f"Gaps from each {centre}", SAYS["gaps"].format(centre)
    return draw.chart("gaps", *words, traces, across, up, bottom=50)


def tastes_chart(run: Factorization, step: int, user: int) -> Chart:
    """People as arrows and items as spots, by their first two factors."""
    shown_part = (run.at(step)[kind][:2, :MOST] for kind in ("theta", "x"))
    (ux, uy), (ix, iy) = (np.resize(part, (2, part.shape[1])) for part in shown_part)
    r = run.ratings
    users, items = ([label(name, 10) for name in names[:MOST]] for names in (r.users, r.items))
    traces = [
        draw.arrow(x, y, TARGET) | {"opacity": 1 if row == user else 0.4}
        for row, (x, y) in enumerate(zip(ux, uy, strict=True))
    ]
    traces.append(draw.words(ux, uy, users, "top right", color=TARGET))
    traces.append(draw.dots(ix, iy, NEIGHBOUR, 16, "square", text=items))
    ends = [[min(*own, 0) - 0.15, max(own) + 0.5] for own in ([*ux, *ix], [*uy, *iy])]
    across, up = (axis(f"Factor {n}", range=span, dtick=0.5) for n, span in enumerate(ends, 1))
    return draw.chart("tastes", "A map of tastes", SAYS["tastes"], traces, across, up, left=52)


def misses_chart(names: Sequence[str], predicted: Sequence[float], true: Sequence[float]) -> Chart:
    places = list(range(len(names)))
    joins = [v for pair in zip(predicted, true, strict=True) for v in (*pair, None)]
    traces = [
        draw.line([x for place in places for x in (place, place, None)], joins, MUTED, 4),
        draw.dots(places, true, SHARED, 24, "star", name="True rating"),
        draw.dots(places, predicted, TARGET, 14, name="Predicted"),
    ]
    axes = _columns(names), axis("Rating", range=[0.6, 5.4], dtick=0.5)
    title = "Predictions against the truth"
    return draw.chart("misses", title, SAYS["misses"], traces, *axes, left=52)


def list_chart(
    names: Sequence[str], predicted: Sequence[float], true: Sequence[float], length: int
) -> Chart:
    """The same, with the suggested films shaded."""
    chart = misses_chart(names, predicted, true)
    listed = np.isin(np.arange(len(names)), best_first(np.array(predicted), length)).tolist()
    y, x = draw.bars(0.6, [5.4] * len(names), [0.9 * on for on in listed])
    traces = [draw.shape(x, y, NEIGHBOUR, width=0), *chart.traces]
    layout = chart.layout | {"xaxis": _columns(names, ["listed" * on for on in listed])}
    return chart._replace(title="The list", sentence=SAYS["list"], traces=traces, layout=layout)

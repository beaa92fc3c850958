"""Pictures that make one point each, for the guided course."""

from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest
from math import isnan
from typing import Any

import numpy as np

from recsys_core.factorization import Factorization
from recsys_core.prediction import Prediction
from recsys_core.similarities import Similarity
from recsys_core.working.numbers import shown

from .figure import (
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
    covering,
    dots,
    label,
    line,
    named_rows,
)

MOST = 12


def _arrow(x: Sequence[float], y: Sequence[float], colour: str, **more: Any) -> Trace:
    tip = {"symbol": "arrow", "angleref": "previous", "size": [0, 18]}
    return line(x, y, colour, 4, mode="lines+markers", marker=tip, **more)


def _columns(names: Sequence[str], notes: Sequence[str] = ()) -> dict[str, Any]:
    texts = [
        f"{label(name, 10)}<br>{note}" for name, note in zip_longest(names, notes, fillvalue="")
    ]
    ticks: dict[str, Any] = {"tickvals": list(range(len(names))), "ticktext": texts}
    return axis(range=[-0.5, len(names) - 0.5], showgrid=False, zeroline=False, **ticks)


def lines_chart(found: Similarity) -> Chart:
    """Two lists of ratings side by side, as the measure sees them."""
    pairs = found.pairs
    places, *lists = (part[:MOST] for part in found.points())
    centred, rows = bool(found.gaps), pairs.rows
    if not centred:  # blanks show as breaks in a line, unless they are counted as 0
        places = np.union1d(*(rows.rated(row)[0] for row in (found.a, found.b)))[:MOST]
        blank = 0 if found.conventions.blanks_are_zero else np.nan
        lists = list(
            rows.filled_in(np.array([found.a, found.b]), len(pairs.columns), blank)[:, places]
        )
    looks = (TARGET, "solid", "circle", 20), (NEIGHBOUR, "dash", "square", 12)
    traces = [
        line(
            list(range(len(places))),
            values.tolist(),
            colour,
            4,
            dash,
            name=name,
            mode="lines+markers",
            marker={"symbol": symbol, "size": size},
        )
        for name, values, (colour, dash, symbol, size) in zip(
            found.names, lists, looks, strict=True
        )
    ]
    low, high = pairs.ratings.scale
    reach = covering(0, float(np.abs(lists).max(initial=0)) + 0.2)[1] if centred else 0
    up = axis(
        "Rating minus own mean" if centred else "Rating",
        range=[-reach, reach] if centred else [min(low, 0) - 0.3, high + 0.3],
        zeroline=centred,
        zerolinewidth=2,
    )
    sentence = "Each line is one person’s ratings" + (
        ", with their mean taken off." if centred else "."
    )
    across = _columns([pairs.columns.labels[place] for place in places])
    return chart("lines", "Two tastes, film by film", sentence, traces, across, up, left=60)


def gaps_chart(result: Prediction, hidden: bool) -> Chart:
    """Each neighbour's way from their centre to their rating, and the same for the prediction."""
    pulls, rows = result.pulls(MOST), result.around.rows
    names = [*(pull.name for pull in pulls), rows.name(result.row)]
    ends = [*(pull.rating for pull in pulls), np.nan if hidden else result.raw]
    colours = [*(NEIGHBOUR if pull.weight > 0 else OTHER for pull in pulls), TARGET]
    means = [*map(result.centres.__getitem__, names)]
    centre = "baseline" if result.conventions.centred == "baseline" else "mean"
    traces: list[Trace] = []
    for place, (mean, end, colour) in enumerate(zip(means, ends, colours, strict=True)):
        text, end = ("?", mean) if isnan(end) else (shown(end, 2), end)
        side = "bottom center" if end < mean else "top center"
        traces += [
            line([place - 0.25, place + 0.25], [mean] * 2, INK, 2, "dot"),
            _arrow([place] * 2, [mean, end], colour),
            dots([place], [end], colour, 6, text=[f"<b>{text}</b>"], textposition=side),
        ]
    across = _columns(names, [f"sim {shown(pull.weight, 2)}" for pull in pulls])
    up = axis("Rating", range=[result.scale[0] - 0.6, result.scale[1] + 0.6], zeroline=False)
    sentence = (
        f"Each arrow runs from a person’s {centre}, dotted, to their rating. The last is predicted."
    )
    return chart(
        "gaps", f"Gaps from each {centre}", sentence, traces, across, up, left=60, bottom=56
    )


def bars_chart(
    title: str,
    unit: str,
    values: Mapping[str, float],
    focus: str = "",
    hidden: bool = False,
    spelt: Callable[[float, int], str] = shown,
) -> Chart:
    """Named values, the highest first. The one in `focus` stands out, or is a question mark."""
    ranked = sorted(values.items(), key=lambda pair: (not (hidden and pair[0] == focus), -pair[1]))
    names = [
        name
        for name, _ in (
            ranked[: MOST // 2] + ranked[-MOST // 2 :] if len(ranked) > MOST else ranked
        )
    ]
    secret = [hidden and name == focus for name in names]
    lengths = [0 if unseen else values[name] for name, unseen in zip(names, secret, strict=True)]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": lengths,
        "y": list(range(len(names))),
        "marker": {
            "color": [
                TARGET if n == focus else NEIGHBOUR if values[n] >= 0 else OTHER for n in names
            ]
        },
        "text": ["?" if unseen else spelt(v, 2) for v, unseen in zip(lengths, secret, strict=True)],
        "textposition": "outside",
        "cliponaxis": False,
        "constraintext": "none",
        "hoverinfo": "skip",
    }
    reach = 0.2 * (max(map(abs, lengths)) or 1)
    across = axis(
        unit, range=[min(lengths) - reach if min(lengths) < 0 else 0, max(lengths) + reach]
    )
    down, left = named_rows(names)
    return chart("bars", title, "The highest is at the top.", [bars], across, down, left=left)


def tastes_chart(run: Factorization, step: int, user: int) -> Chart:
    """People as arrows and items as spots, by their first two factors."""
    r, parameters = run.ratings, run.at(step)
    (ux, uy), (ix, iy) = (
        np.resize(parameters[kind][:2, :MOST], (2, min(MOST, parameters[kind].shape[1])))
        for kind in ("theta", "x")
    )
    traces = [
        _arrow([0, x], [0, y], TARGET, opacity=1 if row == user else 0.3)
        for row, (x, y) in enumerate(zip(ux, uy, strict=True))
    ]
    traces += [
        dots(
            ux,
            uy,
            TARGET,
            0.1,
            text=[label(name, 10) for name in r.users[:MOST]],
            textposition="top right",
        ),
        dots(
            ix,
            iy,
            NEIGHBOUR,
            16,
            "square",
            text=[label(name, 10) for name in r.items[:MOST]],
            textposition="top center",
        ),
    ]
    ends = [[min(*own, 0) - 0.15, max(own) + 0.5] for own in ([*ux, *ix], [*uy, *iy])]
    across, up = (axis(f"Factor {n}", range=span, dtick=0.5) for n, span in enumerate(ends, 1))
    sentence = "Arrows are people, and squares are films, each placed by its two factors."
    return chart("tastes", "A map of tastes", sentence, traces, across, up, left=60)


def misses_chart(names: Sequence[str], predicted: Sequence[float], true: Sequence[float]) -> Chart:
    places = list(range(len(names)))
    joins = [v for pair in zip(predicted, true, strict=True) for v in (*pair, None)]
    traces = [
        line([p for place in places for p in (place, place, None)], joins, MUTED, 4),
        line(
            places,
            true,
            SHARED,
            0,
            mode="markers",
            name="True rating",
            marker={"size": 24, "symbol": "star"},
        ),
        line(
            places,
            predicted,
            TARGET,
            0,
            mode="markers",
            name="Predicted",
            marker={"size": 14, "symbol": "circle"},
        ),
    ]
    up = axis("Rating", range=[0.6, 5.4], dtick=0.5)
    sentence = "Each line is one miss, from the prediction to the true rating."
    return chart(
        "misses", "Predictions against the truth", sentence, traces, _columns(names), up, left=60
    )

"""The charts that move with a run. A trace's `meta` names the series that the browser plays."""

import re
from base64 import b64encode
from collections.abc import Sequence
from io import BytesIO

import numpy as np
from PIL import Image

from recsys_core.factorization import OF_ITEMS
from recsys_core.sparse.arrays import Floats
from recsys_core.working.frames import Parameter, bounded

from ..calculators.training import Training
from ..widgets.mathml import cell_key
from .figure import (
    INK,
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
)

BANDS = 10


def _trail(
    xs: Sequence[str],
    ys: Sequence[str],
    colour: str,
    width: float = 2.5,
    dash: str = "solid",
    **more: object,
) -> Trace:
    return line([], [], colour, width, dash, meta={"x": xs, "y": ys, "trail": True}, **more)


def _heads(
    xs: Sequence[str], ys: Sequence[str], colour: str, symbol: str, size: int = 10, **more: object
) -> Trace:
    return dots([], [], colour, size, symbol, meta={"x": xs, "y": ys}, **more)


def at_end(moving: Chart, training: Training) -> Chart:
    """The chart as the browser would draw it on the run's last frame."""

    def points(names: Sequence[str], trail: bool) -> list[float | None]:
        series = (training.series[name].tolist() for name in names)
        return [point for values in series for point in ([*values, None] if trail else values[-1:])]

    traces = [
        trace | {side: points(meta[side], "trail" in meta) for side in "xy"}
        if (meta := trace.get("meta"))
        else trace
        for trace in moving.traces
    ]
    return moving._replace(traces=traces)


def _span(training: Training, keys: Sequence[str], margin: float = 0.2) -> list[float]:
    values = bounded(np.array([training.series[key] for key in keys]).T)
    low, high = min(values.min(), 0), max(values.max(), 0)
    pad = margin * (high - low) or 1
    return covering(low - pad, high + pad, 0.5 if high - low > 2 else 0.1)


def plane_chart(training: Training) -> Chart:
    r, factors = training.run.ratings, len(training.run.kept[0]["x"])
    real = training.real
    sides = [("x", training.plotted, r.items, NEIGHBOUR, "square")]
    sides += [] if real else [("theta", training.users, r.users, TARGET, "circle")]
    traces, all_x, all_y = list[Trace](), list[str](), list[str]()
    for kind, rows, labels, colour, symbol in sides:
        xs = [cell_key(kind, row, 0) for row in rows]
        ys = [cell_key(kind, row, 1) if factors > 1 else "zero" for row in rows]
        names = [labels[row] for row in rows]
        texts = [
            label(re.split(r" \(|, The", name)[0] if real else name, 20 if real else 8)
            for name in names
        ]
        side = "top center" if kind in OF_ITEMS else "bottom center"
        traces += [
            _trail(xs, ys, colour, 1, opacity=0.25 if real else 0.6),
            _heads(
                xs,
                ys,
                colour,
                symbol,
                7 if real else 10,
                text=texts,
                hovertext=list(map(label, names)),
                textposition=side,
                cliponaxis=training.run.diverged_at is not None,
            ),
        ]
        all_x, all_y = all_x + xs, all_y + ys
    sentence = (
        "Well-known items, placed by their factors. Those close together please the same people."
        if real
        else (
            "Users (circles) and items (squares), placed by their factors. Pointing the same "
            "way means a high rating."
        )
    )
    across, up = (
        axis("Factor 1", range=_span(training, all_x, 0.4 if real else 0.15)),
        axis("Factor 2" * (factors > 1), range=_span(training, all_y, 0.1)),
    )
    return chart(
        "plane", "The latent plane", sentence, traces, across, up, style="tall" if real else ""
    )


def _steps_axis(training: Training) -> dict[str, object]:
    last = max(training.timeline.steps[-1], 1)
    return axis("Step", range=[0, last], **({"dtick": 1} if last < 8 else {}))


def _height(
    training: Training, title: str, keys: list[str], from_zero: bool = True
) -> dict[str, object]:
    values = np.array([training.series[key] for key in keys])
    if training.run.diverged_at is not None:
        return axis(
            title, type="log", exponentformat="power", range=[-1, np.log10(values.max() + 1) + 0.5]
        )
    top = 1.05 * values.max() or 1
    unit = 10 ** np.floor(np.log10(top)) / (2 if from_zero else 10)
    return axis(title, range=covering(0 if from_zero else values.min(), top, unit))


def cost_chart(training: Training) -> Chart:
    parts = (("cost", INK, "solid"), ("fit", SHARED, "dash"), ("penalty", OTHER, "dot"))
    traces = [
        _trail(["step"], [key], colour, 2.5, dash, name=key.title()) for key, colour, dash in parts
    ]
    traces.append(_heads(["step"], ["cost"], INK, "circle", 8))
    sentence = "The cost is the fit plus the penalty. Each step should bring it down."
    up = _height(training, "", ["cost"])
    return chart("cost", "The cost", sentence, traces, _steps_axis(training), up, style="low")


def error_chart(training: Training) -> Chart:
    parts = [("train", "Trained on", SHARED, "dash"), ("held", "Held out", TARGET, "solid")]
    parts = [part for part in parts if part[0] in training.series]
    traces = [
        _trail(["step"], [key], colour, 2.5, dash, name=name) for key, name, colour, dash in parts
    ]
    sentence = "The typical miss, in stars. " + (
        "Held-out ratings are hidden from training, so they show how well it really predicts."
        if len(parts) > 1
        else "Pick a rated cell and hold it out, to test on a rating that training never sees."
    )
    up = _height(training, "RMSE", [part[0] for part in parts], from_zero=not training.real)
    return chart(
        "errors", "Does it generalise?", sentence, traces, _steps_axis(training), up, style="low"
    )


def _bands(cost: Floats) -> str:
    """Filled contours as a picture. Plotly drops a contour trace whenever other traces move."""
    heights = np.log1p(cost - cost.min())[::-1]  # or the whole valley would be one flat colour
    bands = (heights / (heights.max() or 1) * (BANDS - 0.01)).astype(np.uint8)
    picture, png = Image.fromarray(bands), BytesIO()
    picture.putpalette(
        [part for band in range(BANDS) for part in (31, 134, 214, 20 * (BANDS - band - 1))], "RGBA"
    )
    picture.save(png, "PNG", compress_level=1)
    return f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"


def contour_chart(training: Training, across: Parameter, up: Parameter) -> Chart:
    problem, timeline = training.run.setup, training.timeline
    xs, ys, cost = timeline.landscape(across, up)
    surface = {"x": xs[0], "y": ys[-1], "sizex": np.ptp(xs), "sizey": np.ptp(ys)}
    surface |= {"source": _bands(cost), "xref": "x", "yref": "y", "sizing": "stretch"}
    traces = [
        _trail(["across"], ["up"], TARGET),
        _heads(["across"], ["up"], TARGET, "diamond", 11, cliponaxis=True),
    ]
    exact = sum(values.size for values in training.run.kept[0].values()) == 2
    sentence = "Stronger blue is a lower cost, and the line is the path of descent. " + (
        "These are the only two parameters, so the picture is exact."
        if exact
        else "The other parameters are frozen at their last values, so this is one slice."
    )
    x_axis, y_axis = (
        axis(
            label(problem.parameter_name(*parameter), 30), range=[grid[0], grid[-1]], showgrid=False
        )
        for parameter, grid in ((across, xs), (up, ys))
    )
    return chart(
        "contour",
        "The cost as a landscape",
        sentence,
        traces,
        x_axis,
        y_axis,
        images=[surface | {"layer": "below"}],
    )

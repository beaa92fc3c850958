"""The charts that move with a run. A trace's `meta` names the series that the browser plays."""

from base64 import b64encode
from collections.abc import Sequence
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image

from recsys_core.sparse.arrays import Floats
from recsys_core.sparse.inputs import article_first
from recsys_core.working.frames import Parameter, bounded

from ..calculators.training import Training
from ..widgets.mathml import cell_key
from . import figure as draw
from .figure import INK, NEIGHBOUR, OTHER, SAYS, SHARED, TARGET, Axis, Chart, Trace, axis, label

BANDS = 10


def _trail(xs: list[str], ys: list[str], *look: Any, **more: Any) -> Trace:
    return draw.line([], [], *look, meta={"x": xs, "y": ys, "trail": True}, **more)


def _heads(xs: list[str], ys: list[str], *look: Any, **more: Any) -> Trace:
    return draw.dots([], [], *look, meta={"x": xs, "y": ys}, **more)


def _ahead(xs: list[str], ys: list[str], colour: str, width: float) -> Trace:
    """The whole run, faintly, so that a chart has something to show before Play."""
    meta = {"x": xs, "y": ys, "trail": True, "whole": True}
    return draw.line([], [], colour, width, opacity=0.3, meta=meta)


def at_end(moving: Chart, training: Training) -> Chart:
    """The chart as the browser would draw it on the run's last frame."""

    def points(names: Sequence[str], trail: bool) -> list[float | None]:
        series = (training.series[name].tolist() for name in names)
        return [point for values in series for point in ([*values, None] if trail else values[-1:])]

    def placed(meta: dict[str, Any]) -> Trace:
        return {side: points(meta[side], "trail" in meta) for side in "xy" if side in meta}

    reached = (one for one in moving.traces if "whole" not in one.get("meta", {}))
    return moving._replace(traces=[one | placed(one.get("meta", {})) for one in reached])


def _span(training: Training, keys: Sequence[str], margin: float = 0.2) -> list[float]:
    values = bounded(np.array([training.series[key] for key in keys]).T)
    low, high = min(values.min(), 0), max(values.max(), 0)
    pad = margin * (high - low) or 1
    return draw.covering(low - pad, high + pad, 0.5 if high - low > 2 else 0.25)


def plane_chart(training: Training, names: Sequence[str]) -> Chart:
    """Names sit where the run ends: at its start all the dots are in one heap."""
    r, real, flat = training.run.ratings, training.real, len(names) < 2
    sides = [("x", training.plotted, r.items, NEIGHBOUR, "square", "top center")]
    sides += [] if real else [("theta", training.users, r.users, TARGET, "circle", "bottom center")]
    traces, all_x, all_y = list[Trace](), list[str](), list[str]()
    failed = training.run.diverged_at is not None
    for kind, rows, labels, colour, symbol, place in sides:
        xs = [cell_key(kind, row, 0) for row in rows]
        ys = ["zero" if flat else cell_key(kind, row, 1) for row in rows]
        texts = [label(short_title(labels[row], 20 if real else 10)) for row in rows]
        named = {"text": texts, "textposition": place, "textfont": {"color": colour, "size": 13}}
        heads = _heads(xs, ys, colour, 10, symbol, hovertext=[label(labels[row]) for row in rows])
        if failed:  # it has no end worth naming
            traces += [
                _trail(xs, ys, colour, 1, opacity=0.5),
                heads | named | {"mode": "markers+text"},
            ]
        else:
            ends = ([training.series[key][-1] for key in keys] for keys in (xs, ys))
            goals = draw.dots(next(ends), next(ends), colour, 10, f"{symbol}-open", **named)
            traces += [_ahead(xs, ys, colour, 1.5), heads, goals | {"hoverinfo": "skip"}]
        all_x, all_y = all_x + xs, all_y + ys
    across = axis(label(names[0]), range=_span(training, all_x, 0.2 if real else 0.08))
    low, high = _span(training, all_y, 0.08)  # with no tick in the corner, to meet the other axis's
    up = axis("" if flat else label(names[1]), range=[low + 0.01, high])
    says = SAYS["plane_items" if real else "plane"] + f" {SAYS['plane_ends']}" * (not failed)
    return draw.chart("plane", "The latent plane", says, traces, across, up, left=40, bottom=36)


def short_title(name: str, longest: int = 40) -> str:
    """A film's name as people say it: "Matrix, The (1999)" is "The Matrix"."""
    title = article_first(name).split(" (")[0].split(" - ")[-1] or name
    series, _, episode = title.partition(": ")
    if episode and len(title) > longest:
        title = episode if len(series) > 15 else series
    return title if len(title) <= longest else f"{title[: longest - 1].rstrip()}…"


def _by_step(training: Training, title: str, keys: list[str], from_zero: bool) -> tuple[Axis, Axis]:
    last, values = max(training.timeline.steps[-1], 1), np.array([training.series[k] for k in keys])
    across = axis("Step", range=[0, last]) | ({"dtick": 1} if last < 8 else {})
    if training.run.diverged_at is not None:
        powers = [-1, np.log10(values.max() + 1) + 0.5]
        return across, axis(title, type="log", exponentformat="power", range=powers)
    top = 1.05 * values.max() or 1
    # Few and round limits seldom change, and while the axes stay put a redraw is quick.
    unit = 10 ** np.floor(np.log10(top * 2)) / (2 if from_zero else 20)
    return across, axis(title, range=draw.covering(0 if from_zero else values.min(), top, unit))


def cost_chart(training: Training) -> Chart:
    looks = {"cost": (INK, 2.5), "fit": (SHARED, 2.5, "dash"), "penalty": (OTHER, 2.5, "dot")}
    traces = [_trail(["step"], [key], *look, name=key.title()) for key, look in looks.items()]
    traces += [_heads(["step"], ["cost"], INK, 8), _ahead(["step"], ["cost"], INK, 2.5)]
    axes = _by_step(training, "", ["cost"], from_zero=True)
    return draw.chart("cost", "The cost", SAYS["cost"], traces, *axes, left=40, bottom=36)


def error_chart(training: Training, hidden: bool = False) -> Chart:
    """The held-out error may be what the class is guessing, so `hidden` leaves it out."""
    keys, says = ["train"], SAYS["errors"]
    traces = [_trail(["step"], ["train"], SHARED, 2.5, "dash", name="Trained on")]
    if "held" in training.series:
        keys, says = ["train", "held"], SAYS["errors_held"]
        traces.append(_trail(["step"], ["held"], TARGET, name="Held out"))
    for key, colour in zip(keys, (SHARED, TARGET), strict=False):
        traces += [_heads(["step"], [key], colour, 8), _ahead(["step"], [key], colour, 2.5)]
    traces = [one for one in traces if not (hidden and one["meta"]["y"] == ["held"])]
    axes = _by_step(training, "RMSE", keys, from_zero=not training.real)
    return draw.chart("errors", "Does it generalise?", says, traces, *axes, style="low")


def _bands(cost: Floats) -> str:
    """Filled contours as a picture. Plotly drops a contour trace whenever other traces move."""
    heights = np.log1p(cost - cost.min())[::-1]  # or the whole valley would be one flat colour
    bands = (heights / (heights.max() or 1) * (BANDS - 0.01)).astype(np.uint8)
    picture, png = Image.fromarray(bands), BytesIO()
    blues = [(31, 134, 214, 20 * (BANDS - band - 1)) for band in range(BANDS)]
    picture.putpalette([part for blue in blues for part in blue], "RGBA")
    picture.save(png, "PNG", compress_level=1)
    return f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"


def contour_chart(training: Training, across: Parameter, up: Parameter) -> Chart:
    xs, ys, cost = training.timeline.landscape(across, up)
    image = {"x": xs[0], "y": ys[-1], "sizex": np.ptp(xs), "sizey": np.ptp(ys), "layer": "below"}
    image |= {"source": _bands(cost), "xref": "x", "yref": "y", "sizing": "stretch"}
    path = ["across"], ["up"]
    traces = [_trail(*path, TARGET), _heads(*path, TARGET, 11, "diamond", cliponaxis=True)]
    traces.append(_ahead(*path, TARGET, 2.5))
    exact = sum(values.size for values in training.run.kept[0].values()) == 2
    says = SAYS["landscape_exact" if exact else "landscape_slice"]
    name = training.run.setup.parameter_name
    x = axis(label(name(*across), 30), range=[xs[0], xs[-1]], showgrid=False)
    y = axis(label(name(*up), 30), range=[ys[0], ys[-1]], showgrid=False)
    return draw.chart("contour", "The landscape", says, traces, x, y, images=[image])

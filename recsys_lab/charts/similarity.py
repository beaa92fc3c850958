"""The pictures that a measure can declare."""

import numpy as np

from recsys_core.similarities import Similarity
from recsys_core.sparse.arrays import Ints
from recsys_core.working import geometry
from recsys_core.working.numbers import shown

from . import figure as draw
from .figure import INK, NEIGHBOUR, SAYS, SHARED, TARGET, Chart, Trace, axis, label

MOST_POINTS = 400


def similarity_chart(found: Similarity, hidden: bool = False) -> Chart | None:
    picture = found.measure.picture
    if picture == "sets":
        return _sets(found, hidden)
    if not len(found.points()[0]):
        return None
    if picture == "paths":
        return _paths(found)
    return _angle(found, hidden) if picture == "angle" and not found.reason else _scatter(found)


def _drawing(title: str, says: str, traces: list[Trace], x: list[float], y: list[float]) -> Chart:
    """To scale, and without axes."""
    across, up = axis(range=x, visible=False), axis(range=y, visible=False, scaleanchor="x")
    return draw.chart("picture", title, says, traces, across, up, left=6, bottom=4)


def _arrow(x: float, y: float, colour: str, name: str, place: str) -> list[Trace]:
    tip = {"symbol": "arrow", "angleref": "previous", "size": [0, 16]}
    shaft = draw.line([0, x], [0, y], colour, 4, mode="lines+markers", marker=tip, cliponaxis=False)
    return [shaft, draw.words([x], [y], [label(name, 24)], place)]


def _angle(found: Similarity, hidden: bool) -> Chart:
    (x, y), angle = geometry.arrows(found), f"{shown(found.angle, 1)}°"
    reach = max(x[0], float(np.hypot(x[1], y[1])))
    traces = _arrow(x[0], y[0], TARGET, found.names[0], "bottom left")
    says = SAYS["angle_guess"].format(*found.names)
    if not hidden:
        arc_x, arc_y = geometry.arc(0.4 * reach, found.angle)
        size = draw.words([arc_x[12]], [arc_y[12]], [f" {angle}"], "middle right")
        traces += _arrow(x[1], y[1], NEIGHBOUR, found.names[1], "top center")
        traces += [draw.line(arc_x, arc_y, INK, 1.5), size]
        says = SAYS["angle"].format(angle=angle)
    pad = 0.15 * reach
    across, up = [min(0, x[1]) - pad, reach + pad], [-pad, max(y[1], 2 * pad) + pad]
    return _drawing("The angle", says, traces, across, up)


def _scatter(found: Similarity) -> Chart:
    places, x, y = (part[:MOST_POINTS] for part in found.points())
    columns, centred = found.pairs.columns, bool(found.gaps)
    spots: dict[tuple[float, float], list[str]] = {}  # ratings that coincide share one label
    for place, *spot in zip(places, x.round(4).tolist(), y.round(4).tolist(), strict=True):
        spots.setdefault((spot[0], spot[1]), []).append(label(columns.labels[place], 40))
    texts = [", ".join(group[:3]) + "…" * (len(group) > 3) for group in spots.values()]
    sizes = [min(9 + 2 * len(group), 26) for group in spots.values()]
    across, up = map(list, zip(*spots, strict=True))
    points = draw.dots(across, up, SHARED, sizes, hovertext=texts)
    if len(places) <= 8 and max(map(len, texts)) < 20:
        points |= {"text": texts, "mode": "markers+text"}
    reach, less = 1.3 * max(float(np.abs([x, y]).max()), 0.5), " − mean" * centred
    first, second = (axis(label(name, 18) + less, range=[-reach, reach]) for name in found.names)
    title = "Ratings, each minus its mean" if centred else "The two lists of ratings"
    which = "rated" if found.conventions.blanks_are_zero and not centred else "shared"
    says = SAYS["scatter"].format(which, columns.noun) + SAYS["corners"] * centred
    return draw.chart("picture", title, says, [points], first, second)


def _sets(found: Similarity, hidden: bool) -> Chart:
    rows, columns = found.pairs.rows, found.pairs.columns
    first, second = (rows.rated(row)[0] for row in (found.a, found.b))
    parts = np.setdiff1d(first, second), np.intersect1d(first, second), np.setdiff1d(second, first)

    def listed(part: Ints) -> str:
        names = [label(columns.labels[column], 9) for column in part] if len(part) < 5 else []
        return f"<b>{len(part):,}</b><br>" + "<br>".join(names)

    x, y = geometry.ball(2, 1)
    traces = [draw.shape(x - 0.5, y, TARGET), draw.shape(x + 0.5, y, NEIGHBOUR, "dash")]
    traces.append(draw.words([-0.9, 0.9], [1, 1], [label(name, 16) for name in found.names]))
    if not hidden:
        traces.append(draw.words([-1, 0, 1], [0, 0, 0], [*map(listed, parts)], "middle center"))
    says = SAYS["sets"].format(columns.noun, found.measure.meaning)
    return _drawing("Two sets", says, traces, [-1.6, 1.6], [-1.05, 1.3])


def _paths(found: Similarity) -> Chart:
    places, x, y = found.points()
    columns, p = found.pairs.columns, found.measure.power or found.conventions.p
    two = geometry.widest_gaps(x, y)
    names = [label(columns.labels[places[place]], 24) for place in two]
    (ax, ay), (bx, by) = ([*values[two], 0][:2] for values in (x, y))
    ball_x, ball_y = geometry.ball(p, 1)
    traces = [
        draw.shape(ball_x + ax, ball_y + ay, TARGET, width=1),
        draw.line([ax, bx, bx], [ay, ay, by], SHARED, 4 if p == 1 else 1.5, "dash"),
        draw.line([ax, bx], [ay, by], INK, 4 if p == 2 else 1.5),
        draw.dots([ax], [ay], TARGET, 12, "diamond", text=[label(found.names[0], 16)]),
        draw.dots([bx], [by], NEIGHBOUR, 12, text=[label(found.names[1], 16)]),
    ]
    gaps = "the two largest gaps" if len(places) > 2 else "every gap"
    says = SAYS["paths"].format(gaps=gaps, p=shown(p))
    up = axis("".join(names[1:]), scaleanchor="x")
    return draw.chart("picture", "Two ways across", says, traces, axis(names[0]), up)

"""The pictures that a measure can declare."""

from typing import Any

import numpy as np

from recsys_core.similarities import Similarity
from recsys_core.sparse.arrays import Ints
from recsys_core.working import geometry
from recsys_core.working.numbers import shown

from .figure import INK, MUTED, NEIGHBOUR, SHARED, TARGET, Chart, axis, chart, dots, label, line

MOST_POINTS = 400
_SQUARE: dict[str, Any] = {"scaleanchor": "x", "scaleratio": 1}
_BARE: dict[str, Any] = {"visible": False}


def similarity_chart(found: Similarity, hidden: bool = False) -> Chart | None:
    picture = found.measure.picture
    if picture == "sets":
        return _sets(found, hidden)
    if not len(found.points()[0]):
        return None
    if picture == "paths":
        return _paths(found)
    return _angle(found, hidden) if picture == "angle" and not found.reason else _scatter(found)


def _angle(found: Similarity, hidden: bool) -> Chart:
    (x, y), (a, b) = geometry.arrows(found), found.names
    reach = max(x[0], float(np.hypot(x[1], y[1])))
    tip = {"symbol": "arrow", "angleref": "previous", "size": [0, 16]}
    traces = [
        line(
            [0, x[end]],
            [0, y[end]],
            colour,
            4,
            mode="lines+markers+text",
            marker=tip,
            text=["", label(name, 24)],
            textposition=place,
            cliponaxis=False,
        )
        for end, (name, colour, place) in enumerate(
            ((a, TARGET, "bottom left"), (b, NEIGHBOUR, "top center"))
        )
    ]
    arc_x, arc_y = geometry.arc(0.4 * reach, found.angle)
    angle = f"{shown(found.angle, 1)}°"
    traces.append(line(arc_x, arc_y, INK, 1.5))
    traces.append(
        dots([arc_x[12]], [arc_y[12]], INK, 1, text=[f" {angle}"], textposition="middle right")
    )
    sentence = (
        f"Each list of ratings is an arrow. They are {angle} apart, and the similarity is the "
        "cosine of that."
    )
    if hidden:
        traces, sentence = traces[:1], f"{a} is an arrow. Which way will {b} point?"
    across = axis(range=[min(0, x[1]) - 0.15 * reach, 1.15 * reach], **_BARE)
    up = axis(range=[-0.15 * reach, max(y[1], 0.3 * reach) + 0.15 * reach], **_BARE, **_SQUARE)
    return chart("picture", "The angle", sentence, traces, across, up, left=6, bottom=4)


def _scatter(found: Similarity) -> Chart:
    places, x, y = (part[:MOST_POINTS] for part in found.points())
    columns, (a, b) = found.pairs.columns, found.names
    names = [label(columns.labels[place], 40) for place in places]
    centred = bool(found.gaps)
    # Ratings often coincide, and then they share one label.
    spots: dict[tuple[float, float], list[str]] = {}
    for spot, name in zip(
        zip(x.round(4).tolist(), y.round(4).tolist(), strict=True), names, strict=True
    ):
        spots.setdefault(spot, []).append(name)
    texts = [", ".join(group[:3]) + ("…" if len(group) > 3 else "") for group in spots.values()]
    sizes = [min(9 + 2 * len(group), 26) for group in spots.values()]
    across, up = map(list, zip(*spots, strict=True))
    shown_texts: dict[str, Any] = (
        {"text": texts} if len(places) <= 8 and max(map(len, texts)) < 20 else {}
    )
    points = dots(across, up, SHARED, sizes, hovertext=texts, **shown_texts)
    reach = 1.3 * max(float(np.abs([x, y]).max()), 0.5)
    less = " − mean" if centred else ""
    which = "rated" if found.conventions.blanks_are_zero and not centred else "shared"
    sentence = f"One dot for each {which} {columns.noun}." + centred * (
        " Dots at top right and bottom left raise the similarity. The other two corners lower it."
    )
    return chart(
        "picture",
        "Ratings, each minus its mean" if centred else "The two lists of ratings",
        sentence,
        [points],
        axis(label(a, 26) + less, range=[-reach, reach]),
        axis(label(b, 18) + less, range=[-reach, reach]),
    )


def _sets(found: Similarity, hidden: bool) -> Chart:
    rows, columns = found.pairs.rows, found.pairs.columns
    first, second = (rows.rated(row)[0] for row in (found.a, found.b))
    in_both = np.isin(first, second)
    parts = (first[~in_both], first[in_both], second[~np.isin(second, first)])

    def listed(part: Ints) -> str:
        names = [label(columns.labels[column], 9) for column in part[:5]]
        return f"<b>{len(part):,}</b><br>" + ("<br>".join(names) if len(part) < 5 else "")

    x, y = geometry.ball(2, 1)
    traces = [
        line(x - 0.5, y, TARGET, fill="toself", fillcolor="var(--target-wash)"),
        line(x + 0.5, y, NEIGHBOUR, dash="dash", fill="toself", fillcolor="var(--neighbour-wash)"),
        dots(
            [-0.9, 0.9],
            [1.0, 1.0],
            INK,
            0.1,
            text=[label(name, 16) for name in found.names],
            hoverinfo="skip",
        ),
        dots(
            [-1, 0, 1],
            [0, 0, 0],
            INK,
            0.1,
            text=list(map(listed, parts)),
            textposition="middle center",
            hoverinfo="skip",
        ),
    ]
    sentence = f"Each circle holds the {columns.noun}s with a rating. {found.measure.meaning}"
    across, up = axis(range=[-1.6, 1.6], **_BARE), axis(range=[-1.05, 1.3], **_BARE, **_SQUARE)
    return chart(
        "picture",
        "Two sets",
        sentence,
        traces[:3] if hidden else traces,
        across,
        up,
        left=6,
        bottom=4,
    )


def _paths(found: Similarity) -> Chart:
    places, x, y = found.points()
    columns, p = found.pairs.columns, found.measure.power or found.conventions.p
    two = geometry.widest_gaps(x, y)
    names = [label(columns.labels[places[place]], 24) for place in two]
    (ax, ay), (bx, by) = ([*values[two], 0][:2] for values in (x, y))
    ball_x, ball_y = geometry.ball(p, 1)
    traces = [
        line(ball_x + ax, ball_y + ay, MUTED, 1.5, fill="toself", fillcolor="var(--target-wash)"),
        line([ax, bx, bx], [ay, ay, by], SHARED, 4 if p == 1 else 1.5, "dash"),
        line([ax, bx], [ay, by], INK, 4 if p == 2 else 1.5),
        dots([ax], [ay], TARGET, 12, "diamond", text=[label(found.names[0], 16)]),
        dots([bx], [by], NEIGHBOUR, 12, text=[label(found.names[1], 16)]),
    ]
    which = "the two largest gaps" if len(places) > 2 else "every gap"
    sentence = (
        f"This shows {which}. Euclidean goes straight; Manhattan follows the dashed streets. "
        f"The shaded shape is everything within distance 1 when p = {shown(p)}."
    )
    return chart(
        "picture",
        "Two ways across",
        sentence,
        traces,
        axis(names[0]),
        axis("".join(names[1:]), **_SQUARE),
    )

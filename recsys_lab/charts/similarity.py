"""The pictures that a measure can declare."""

from math import isnan

import numpy as np

from recsys_core.ratings import Scale
from recsys_core.similarities import Similarity
from recsys_core.sparse.arrays import Ints
from recsys_core.working import geometry
from recsys_core.working.numbers import shown

from ..state.table import ANY_NUMBER
from . import figure as draw
from .figure import NEIGHBOUR, SAYS, SHARED, TARGET, Chart, Handle, Slider, Trace, axis, label

MOST_POINTS, MOST_LISTED = 400, 12
_LOOKS = ("target", TARGET, "diamond"), ("neighbour", NEIGHBOUR, "circle")


def similarity_chart(found: Similarity, hidden: bool = False, table: str = "") -> Chart | None:
    picture = found.measure.picture
    if picture == "sets":
        return _sets(found, hidden)
    if not len(found.points()[0]):
        return None
    if is_plane(found):
        return _plane(found, hidden, table)
    if picture == "paths":
        return _paths(found)
    return _angle(found, hidden) if picture == "angle" and not found.reason else _scatter(found)


def is_plane(found: Similarity) -> bool:
    """Lists of two ratings can be drawn just as they are."""
    return found.measure.picture == "angle" and len(found.points()[0]) == 2


def _span(found: Similarity) -> Scale:
    """The scale or, where any number will do, a round range that holds those in use."""
    if found.ratings.scale != ANY_NUMBER:
        return found.ratings.scale
    values = found.ratings.by_user.values
    low, high = draw.covering(min(values.min(), 0), max(values.max(), 5), 5)
    return low, high


def _slider(found: Similarity, table: str, row: int, column: int) -> Slider | None:
    cell = found.pairs.rows.cell(row, int(column))
    return draw.rating_slider(table, found.ratings, cell, _span(found))


def _drawing(title: str, says: str, traces: list[Trace], x: list[float], y: list[float]) -> Chart:
    """To scale, and without axes."""
    across, up = axis(range=x, visible=False), axis(range=y, visible=False, scaleanchor="x")
    return draw.chart("picture", title, says, traces, across, up, left=6, bottom=4)


def _wedge(start: float, degrees: float, radius: float) -> list[Trace]:
    """The angle from one direction, shaded and labelled."""
    turned = np.dot([1, 1j], geometry.arc(radius, degrees)) * np.exp(1j * start)
    x, y, middle = [0, *turned.real], [0, *turned.imag], 1.08 * turned[len(turned) // 2]
    place = "middle right" if middle.real > middle.imag else "top center"
    if narrow := abs(degrees) < 40:  # it cannot hold its label, which goes under the lower arrow
        middle, place = turned[0 if degrees > 0 else -1], "bottom right"
    text = f"<b>{shown(abs(degrees), 1)}°</b>"
    size = draw.words([middle.real], [middle.imag], [text], place, 12 * narrow, size=17)
    return [draw.shape(x, y, SHARED, width=1.5), size]


def _name(x: float, y: float, name: str, colour: str, place: str, clear: int = 8) -> Trace:
    return draw.words([x], [y], [f"<b>{label(name, 24)}</b>"], place, clear, color=colour, size=15)


def _plane(found: Similarity, hidden: bool, table: str) -> Chart:
    (places, *tips), (low, high) = found.points(), _span(found)
    traces, handles, says = [], [], SAYS["plane_of_two"]
    if not hidden and not isnan(found.angle):
        first, second = (complex(*tip) for tip in tips)
        turn, radius = np.degrees(np.angle(second / first)), 0.55 * min(abs(first), abs(second))
        traces = _wedge(float(np.angle(first)), turn, radius)
        says += SAYS["plane_angle"].format(angle=shown(found.angle, 1))
    for row, name, (x, y), look in zip((found.a, found.b), found.names, tips, _LOOKS, strict=True):
        traces += [draw.arrow(x, y, look[1]), _name(x, y, name, look[1], "top center", 28)]
        handles.append(Handle(x, y, look[0], *(_slider(found, table, row, at) for at in places)))
    start, pad = min(low, 0), 0.12 * (high - min(low, 0))
    reach = [start - pad * (low < 0), high + pad]
    square = {"range": reach, "zeroline": True, "constrain": "domain"}
    titles = (label(found.pairs.columns.labels[place], 30) for place in places)
    across, up = (draw.ratings_axis(title, start, high) | square for title in titles)
    up["scaleanchor"] = "x"
    return draw.chart("picture", "Two arrows", says, traces, across, up, handles=handles)


def _angle(found: Similarity, hidden: bool) -> Chart:
    (x, y), (a, b) = geometry.arrows(found), found.names
    places = ("bottom left", "top left") if max(len(a), len(b)) > 5 else ("middle right",) * 2
    traces = [draw.arrow(x[0], 0, TARGET), _name(x[0], 0, a, TARGET, places[0])]
    says, longest = SAYS["angle_guess"].format(a, b), max(found.lengths)
    tip = (0, found.lengths[1]) if hidden else (x[1], y[1])
    if hidden:  # where the second arrow could end
        arc = geometry.arc(found.lengths[1], 90)
        guess = _name(0.72 * tip[1], 0.72 * tip[1], f"{b}?", NEIGHBOUR, "top right")
        traces += [draw.line(*arc, NEIGHBOUR, 2.5, "dot"), guess]
    else:
        traces += [draw.arrow(x[1], y[1], NEIGHBOUR), _name(x[1], y[1], b, NEIGHBOUR, places[1])]
        traces = _wedge(0, found.angle, 0.6 * min(found.lengths)) + traces
        says = SAYS["angle"].format(angle=shown(found.angle, 1))
    reach = float(1.25 ** np.ceil(np.log(longest) / np.log(1.25)))  # it seldom changes
    pad = 0.08 * reach
    left, top = draw.covering(min(tip[0], 0), max(tip[1], 0.3 * reach), reach / 8)
    across, up = [left - pad, reach + 1.5 * pad], [-1.5 * pad, top + pad]
    return _drawing("The angle", says, traces, across, up)


def lists_chart(found: Similarity, table: str = "") -> Chart | None:
    """The ratings that are compared, where a picture of the measure cannot show them one by one."""
    places, rows, (low, high) = found.points()[0], found.pairs.rows, _span(found)
    if found.measure.picture == "sets" or is_plane(found) or not 0 < len(places) <= MOST_LISTED:
        return None
    traces, handles = [], list[Handle]()
    sides = zip((found.a, found.b), found.names, _LOOKS, (-0.16, 0.16), strict=True)
    for row, name, (role, colour, symbol), aside in sides:
        x = [place + aside for place in range(len(places))]
        y = np.nan_to_num([rows.get(row, column) for column in places]).tolist()
        marks = {"mode": "lines+markers", "marker": {"symbol": symbol, "size": 11}}
        traces.append(draw.line(x, y, colour, 2, name=name, cliponaxis=False) | marks)
        sliders = (_slider(found, table, row, column) for column in places)
        handles += map(Handle, x, y, [role] * len(x), [None] * len(x), sliders)
    across = draw.named_columns([found.pairs.columns.labels[place] for place in places])
    low = min(low, 0) if found.conventions.blanks_are_zero else low
    up = draw.ratings_axis("Rating", low, high, 0.2)
    says = SAYS["lists"].format(found.pairs.columns.noun)
    return draw.chart(
        "lists", "The two lists", says, traces, across, up, bottom=22, handles=handles
    )


def _scatter(found: Similarity) -> Chart:
    places, x, y = (part[:MOST_POINTS] for part in found.points())
    columns, centred = found.pairs.columns, bool(found.gaps)
    spots: dict[tuple[float, float], list[str]] = {}  # ratings that coincide share one label
    for place, *spot in zip(places, x.round(4).tolist(), y.round(4).tolist(), strict=True):
        spots.setdefault((spot[0], spot[1]), []).append(label(columns.labels[place], 40))
    texts = [", ".join(group[:3]) + "…" * (len(group) > 3) for group in spots.values()]
    sizes = [min(11 + 2 * len(group), 26) for group in spots.values()]
    across, up = map(list, zip(*spots, strict=True))
    points = draw.dots(across, up, SHARED, sizes, hovertext=texts)
    if len(places) <= 8 and max(map(len, texts)) < 20:
        points |= {"text": texts, "mode": "markers+text"}
    reach, less = draw.covering(0, 1.2 * float(np.abs([x, y]).max()), 0.5)[1], " − mean" * centred
    sides, tops = np.array([0, 1, 1, 0, 0, -1, -1, 0]), np.array([0, 0, 1, 1, -1, -1, 0, 0])
    corners = [(sides, NEIGHBOUR), (-sides, draw.OTHER)] * centred
    washes = [draw.shape(reach * side, reach * tops, colour, width=0) for side, colour in corners]
    first, second = (axis(label(name, 18) + less, range=[-reach, reach]) for name in found.names)
    title = "Ratings, each minus its mean" if centred else "The two lists of ratings"
    which = "rated" if found.conventions.blanks_are_zero and not centred else "shared"
    says = SAYS["scatter"].format(which, columns.noun) + SAYS["corners"] * centred
    return draw.chart("picture", title, says, [*washes, points], first, second)


def _sets(found: Similarity, hidden: bool) -> Chart:
    rows, columns = found.pairs.rows, found.pairs.columns
    first, second = (rows.rated(row)[0] for row in (found.a, found.b))
    parts = np.setdiff1d(first, second), np.intersect1d(first, second), np.setdiff1d(second, first)

    def listed(part: Ints) -> str:
        names = [label(columns.labels[column], 9) for column in part] if len(part) < 5 else []
        return f"<b>{len(part):,}</b><br>" + "<br>".join(names)

    x, y = geometry.ball(2, 1)
    traces = [draw.shape(x - 0.5, y, TARGET), draw.shape(x + 0.5, y, NEIGHBOUR, "dash")]
    names = [label(name, 16) for name in found.names]
    traces.append(draw.words([-0.9, 0.9], [1, 1], names, size=15))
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
        draw.line([ax, bx], [ay, by], draw.INK, 4 if p == 2 else 1.5),
        draw.dots([ax], [ay], TARGET, 12, "diamond", text=[label(found.names[0], 16)]),
        draw.dots([bx], [by], NEIGHBOUR, 12, text=[label(found.names[1], 16)]),
    ]
    gaps = "the two largest gaps" if len(places) > 2 else "every gap"
    says = SAYS["paths"].format(gaps=gaps, p=shown(p))
    low, high = _span(found)
    room = [(min(low, 0) if found.conventions.blanks_are_zero else low) - 1.2, high + 1.2]
    across = axis(names[0], range=room, zeroline=False)
    up = axis("".join(names[1:]), range=room if names[1:] else [-2, 2], zeroline=False)
    return draw.chart("picture", "Two ways across", says, traces, across, up | {"scaleanchor": "x"})

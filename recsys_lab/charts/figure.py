"""What all charts share. Colours are CSS variables, which the browser fills in for its theme."""

import re
from collections.abc import Sequence
from html import escape
from math import ceil, floor
from typing import Any, NamedTuple

import msgspec
import numpy as np

from recsys_core.ratings import Ratings, Scale
from recsys_core.working.expression import Cell

from ..lessons import text_of

Trace = dict[str, Any]
Axis = dict[str, Any]

SAYS: dict[str, str] = text_of("charts")
TARGET, NEIGHBOUR, SHARED = "var(--target)", "var(--neighbour)", "var(--shared)"
INK, MUTED, RULE, PAPER = "var(--ink)", "var(--muted)", "var(--rule)", "var(--card)"
OTHER, GOLD = "var(--other)", "var(--gold)"


class Slider(NamedTuple):
    """One way in which a handle moves. Its value is its place on that axis, and goes to `asks`."""

    label: str
    span: tuple[float, float]
    step: float
    asks: tuple[Any, ...]  # an action, and its arguments


class Handle(NamedTuple):
    """A point that can be dragged, `across` or `up` or both."""

    x: float
    y: float
    role: str  # "target" or "neighbour", for its colour
    across: Slider | None = None
    up: Slider | None = None


class Chart(NamedTuple):
    name: str
    title: str
    sentence: str  # says what it shows
    traces: list[Trace]
    layout: dict[str, Any]
    style: str
    handles: Sequence[Handle] = ()


def chart(
    name: str, title: str, sentence: str, traces: list[Trace], x: Axis, y: Axis, **more: Any
) -> Chart:
    """`more` is the `left` and `bottom` margins, `style`, `handles` and any of Plotly's layout."""
    margin = {"l": more.pop("left", 46), "r": 14, "t": 10, "b": more.pop("bottom", 40)}
    style, frame = more.pop("style", ""), {"xaxis": x, "yaxis": y, "margin": margin}
    plain = {"paper_bgcolor": PAPER, "plot_bgcolor": PAPER, "showlegend": False, "dragmode": False}
    handles = [one for one in more.pop("handles", ()) if one.across or one.up]
    return Chart(name, title, sentence, traces, plain | frame | more, style, handles)


def rating_slider(table: str, r: Ratings, cell: Cell, span: Scale) -> Slider | None:
    """For a rating in the settings' `table`. Without one, or for a blank, there is none to move."""
    if not table or not r.by_user.has(cell.row, cell.column):
        return None
    name = f"{r.users[cell.row]}’s rating of {r.items[cell.column]}"
    return Slider(name, span, rating_step(span), ("rate", table, cell.row, cell.column))


def rating_step(span: Scale) -> float:
    return next((step for step in (0.1, 0.5, 1, 5) if span[1] - span[0] <= 20 * step), 10)


def axis(title: str = "", **options: Any) -> Axis:
    plain = {"fixedrange": True, "gridcolor": RULE, "zerolinecolor": MUTED, "type": "linear"}
    return plain | {"title": {"text": title, "standoff": 4}} | options


def covering(low: float, high: float, unit: float = 1) -> list[float]:
    """A range in whole units. It seldom changes, which keeps an axis still and a redraw quick."""
    return [unit * floor(low / unit), unit * max(ceil(high / unit), floor(low / unit) + 1)]


def named_columns(names: Sequence[str]) -> Axis:
    texts = [label(name, max(40 // len(names), 4)) for name in names]
    ticks = {"tickvals": list(range(len(names))), "ticktext": texts, "tickangle": 0}
    return axis(range=[-0.5, len(names) - 0.5], zeroline=False, showgrid=False) | ticks


def ratings_axis(title: str, low: float, high: float, room: float = 0.12) -> Axis:
    """With room for a handle at each end."""
    pad, ticks = room * (high - low), {"dtick": 1} if 1 < high - low < 8 else {}
    return axis(title, range=[low - pad, high + pad], zeroline=False) | ticks


def named_rows(names: Sequence[str], longest: int = 14) -> tuple[Axis, int]:
    """An axis with one row for each name, the first at the top, and the margin that it needs."""
    names = [re.sub(r"(?<=.{8}) \(\d{4}\)$", "", name) for name in names]  # no room for a year
    texts = [label(name, longest) for name in names]
    ticks = {"tickvals": list(range(len(names))), "ticktext": texts}
    rows = axis(range=[len(names) - 0.4, -0.9], zeroline=False, showgrid=False) | ticks
    return rows, 14 + round(6.5 * min(max(map(len, names)), longest))


def line(
    x: Any, y: Any, colour: str, width: float = 2.5, dash: str = "solid", **more: Any
) -> Trace:
    look = {"mode": "lines", "line": {"color": colour, "width": width, "dash": dash}}
    return {"type": "scatter", "x": x, "y": y, "hoverinfo": "skip"} | look | more


def shape(x: Any, y: Any, colour: str, dash: str = "solid", **more: Any) -> Trace:
    """An outline, filled with a wash of its colour."""
    wash = {"fill": more.get("fill", "toself"), "fillcolor": colour.replace(")", "-wash)")}
    return line(x, y, colour, dash=dash, **more) | wash


def dots(x: Any, y: Any, colour: str, size: Any = 10, symbol: str = "circle", **more: Any) -> Trace:
    mode = "markers+text" if "text" in more else "markers"
    look = {"mode": mode, "marker": {"color": colour, "size": size, "symbol": symbol, "opacity": 1}}
    text = {"hoverinfo": "text" if "hovertext" in more else "x+y", "textposition": "top center"}
    return {"type": "scatter", "x": x, "y": y, "cliponaxis": False} | look | text | more


def words(
    x: Any, y: Any, text: Any, place: Any = "top center", clear: int = 0, **font: Any
) -> Trace:
    """Labels that keep `clear` of a dot so large, in a `color` and `size` of their own."""
    look = {"textposition": place, "textfont": {"color": INK, "size": 13} | font}
    unseen = {"marker": {"size": clear or 0.1, "opacity": 0}, "hoverinfo": "skip"}
    return dots(x, y, INK, text=text) | look | unseen


def bars(
    start: float, ends: Sequence[float], widths: Sequence[float]
) -> tuple[list[Any], list[Any]]:
    """The outline of a bar in each row. Unlike Plotly's own bars, it can be redrawn quickly."""
    x = [x for end in ends for x in (start, end, end, start, start, None)]
    sides = (-0.5, -0.5, 0.5, 0.5, -0.5, 0)
    return x, [row + side * width for row, width in enumerate(widths) for side in sides]


def arrow(x: float, y: float, colour: str, start: tuple[float, float] = (0, 0)) -> Trace:
    tip: Trace = {"symbol": "arrow", "angleref": "previous", "size": [0, 16], "opacity": 1}
    tip["line"] = {"width": 0}
    shaft = line([start[0], x], [start[1], y], colour, 3.5, cliponaxis=False)
    return shaft | {"mode": "lines+markers", "marker": tip}


def label(text: str, longest: int = 80) -> str:
    """Users' text for Plotly, which would otherwise read tags and links in it."""
    if len(text) > longest:
        text = f"{text[: longest * 2 // 3]}…{text[-(longest // 3) + 1 :]}"
    return escape(text, quote=False).replace("var(", "var&#40;")


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        # With fewer decimals, rounding again for display would sometimes change the last digit.
        return (value.round(7) if value.dtype.kind == "f" else value).tolist()
    return value.item() if isinstance(value, np.generic) else "".join([value, ""])


encode = msgspec.json.Encoder(enc_hook=_plain).encode

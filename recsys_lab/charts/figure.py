"""What all charts share. Colours are CSS variables, which the browser fills in for its theme."""

from collections.abc import Sequence
from html import escape
from math import ceil, floor
from typing import Any, NamedTuple

import msgspec
import numpy as np

from ..lessons import text_of

Trace = dict[str, Any]
Axis = dict[str, Any]

SAYS: dict[str, str] = text_of("charts")
TARGET, NEIGHBOUR, SHARED = "var(--target)", "var(--neighbour)", "var(--shared)"
INK, MUTED, RULE, PAPER = "var(--ink)", "var(--muted)", "var(--rule)", "var(--card)"
OTHER, GOLD = "var(--other)", "var(--gold)"


class Chart(NamedTuple):
    name: str
    title: str
    sentence: str  # says what it shows
    traces: list[Trace]
    layout: dict[str, Any]
    style: str


def chart(
    name: str, title: str, sentence: str, traces: list[Trace], x: Axis, y: Axis, **more: Any
) -> Chart:
    """`more` is the `left` and `bottom` margins, a `style`, and any of Plotly's layout."""
    margin = {"l": more.pop("left", 46), "r": 14, "t": 10, "b": more.pop("bottom", 40)}
    style, frame = more.pop("style", ""), {"xaxis": x, "yaxis": y, "margin": margin}
    plain = {"paper_bgcolor": PAPER, "plot_bgcolor": PAPER, "showlegend": False, "dragmode": False}
    return Chart(name, title, sentence, traces, plain | frame | more, style)


def axis(title: str = "", **options: Any) -> Axis:
    plain = {"fixedrange": True, "gridcolor": RULE, "zerolinecolor": MUTED, "type": "linear"}
    return plain | {"title": {"text": title, "standoff": 4}} | options


def covering(low: float, high: float, unit: float = 1) -> list[float]:
    """A range in whole units. It seldom changes, which keeps an axis still and a redraw quick."""
    return [unit * floor(low / unit), unit * max(ceil(high / unit), floor(low / unit) + 1)]


def named_rows(names: Sequence[str]) -> tuple[Axis, int]:
    """An axis with one row for each name, the first at the top, and the margin that it needs."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": [label(name, 14) for name in names]}
    rows = axis(range=[len(names) - 0.4, -0.9], zeroline=False, showgrid=False) | ticks
    return rows, 12 + 7 * min(max(map(len, names)), 14)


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


def words(x: Any, y: Any, text: Sequence[str], place: Any = "top center") -> Trace:
    return dots(x, y, INK, 0.1, text=text, textposition=place, hoverinfo="skip")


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

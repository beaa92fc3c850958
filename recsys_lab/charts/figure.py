"""What all charts share. Colours are CSS variables, which the browser fills in for its theme."""

from collections.abc import Sequence
from html import escape
from math import ceil, floor
from typing import Any, NamedTuple

import msgspec
import numpy as np

Trace = dict[str, Any]

TARGET, NEIGHBOUR, SHARED = "var(--target)", "var(--neighbour)", "var(--shared)"
INK, MUTED, RULE, PAPER = "var(--ink)", "var(--muted)", "var(--rule)", "var(--card)"
OTHER, GOLD = "var(--other)", "var(--gold)"

_PLAIN = {"paper_bgcolor": PAPER, "plot_bgcolor": PAPER, "showlegend": False, "dragmode": False}


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        # With fewer decimals, rounding again for display would sometimes change the last digit.
        return (value.round(7) if value.dtype.kind == "f" else value).tolist()
    return value.item() if isinstance(value, np.generic) else "".join([value, ""])


encode = msgspec.json.Encoder(enc_hook=_plain).encode


def label(text: str, longest: int = 80) -> str:
    """Users' text for Plotly, which would otherwise read tags and links in it."""
    short = (
        text
        if len(text) <= longest
        else f"{text[: longest * 2 // 3]}…{text[-(longest // 3) + 1 :]}"
    )
    return escape(short, quote=False).replace("var(", "var&#40;")


def axis(title: str = "", **options: Any) -> dict[str, Any]:
    plain = {"fixedrange": True, "gridcolor": RULE, "zerolinecolor": MUTED, "type": "linear"}
    return plain | {"title": {"text": title, "standoff": 4}} | options


def covering(low: float, high: float, unit: float = 1) -> list[float]:
    """A range in whole units. It seldom changes, which keeps an axis still and a redraw quick."""
    return [unit * floor(low / unit), unit * max(ceil(high / unit), floor(low / unit) + 1)]


def named_rows(names: Sequence[str], longest: int = 14) -> dict[str, Any]:
    """An axis with one row for each name, the first at the top."""
    return axis(
        tickvals=list(range(len(names))),
        ticktext=[label(name, longest) for name in names],
        range=[len(names) - 0.4, -0.9],
        zeroline=False,
        showgrid=False,
    )


def line(
    x: Any, y: Any, colour: str, width: float = 2.5, dash: str = "solid", **more: Any
) -> Trace:
    style = {"color": colour, "width": width, "dash": dash}
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "line": style,
        "hoverinfo": "skip",
    } | more


def dots(x: Any, y: Any, colour: str, size: Any = 10, symbol: str = "circle", **more: Any) -> Trace:
    mode = "markers+text" if "text" in more else "markers"
    marker = {"color": colour, "size": size, "symbol": symbol, "opacity": 1}
    hover = "text" if "hovertext" in more else "x+y"
    return {
        "type": "scatter",
        "mode": mode,
        "x": x,
        "y": y,
        "marker": marker,
        "hoverinfo": hover,
        "textposition": "top center",
        "cliponaxis": False,
    } | more


class Chart(NamedTuple):
    name: str
    title: str
    sentence: str  # says what it shows
    traces: list[Trace]
    layout: dict[str, Any]
    style: str


def chart(
    name: str,
    title: str,
    sentence: str,
    traces: list[Trace],
    x: dict[str, Any],
    y: dict[str, Any],
    left: int = 46,
    bottom: int = 40,
    style: str = "",
    **layout: Any,
) -> Chart:
    frame = {"xaxis": x, "yaxis": y, "margin": {"l": left, "r": 14, "t": 10, "b": bottom}}
    return Chart(name, title, sentence, traces, _PLAIN | frame | layout, style)

"""Results as pandas tables and Plotly figures."""

import json
import re
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from recsys_core import Ratings, RefusalError
from recsys_core.content import TfIdf
from recsys_core.evaluation import Report
from recsys_core.factorization import Factorization
from recsys_core.working.suggestions import Suggestions

from .charts.figure import encode, label
from .charts.pictures import picture
from .paths import ASSETS

MOST_CELLS = 50_000_000  # 400 MB


def frame(x: Any) -> pd.DataFrame:
    """Ratings as a matrix; a list, a run or a working line by line; or one or more reports."""
    match x:
        case Ratings(users=users, items=items):
            if len(users) * len(items) > MOST_CELLS:
                raise RefusalError(f"A matrix of {x.summary} would not fit in memory.")
            block = x.block(np.arange(len(users)), np.arange(len(items)))
            return pd.DataFrame(block, pd.Index(users, name="user"), pd.Index(items, name="item"))
        case Suggestions():
            lines = [(one.item, one.score, one.why) for one in x]
            ranks = pd.RangeIndex(1, len(x) + 1, name="rank")
            return pd.DataFrame(lines, ranks, ["item", "score", "why"])
        case Factorization():
            costs = {"cost": x.cost, "fit": x.fit, "penalty": x.penalty}
            return pd.DataFrame(costs).rename_axis("step")
        case TfIdf():
            return pd.DataFrame(x.value, list(x.documents) or None, list(x.terms))
        case Report():
            return pd.DataFrame([{k: v for k, v in asdict(x).items() if not isinstance(v, dict)}])
        case dict() if x and all(isinstance(report, Report) for report in x.values()):
            return pd.concat(map(frame, x.values())).set_axis(pd.Index(list(x), name="method"))
        case object(steps=steps):
            lines = [(step.name, step.value, step.meaning) for step in steps]
            return pd.DataFrame(lines, columns=["step", "value", "meaning"])
    raise RefusalError(f"frame takes ratings or a result, not a {type(x).__name__}.")


def plot(result: Any) -> go.Figure:
    """The lesson's own picture of a result."""
    chart = picture(result)
    if chart is None:
        reason = getattr(result, "reason", "") or "There is nothing to draw."
        empty = go.Figure(layout={"xaxis_visible": False, "yaxis_visible": False})
        return empty.add_annotation(text=label(reason, 200), showarrow=False)
    text = encode({"data": chart.traces, "layout": chart.layout}).decode()
    figure = go.Figure(json.loads(re.sub(r"var\((--[\w-]+)\)", lambda v: _colour(v[1]), text)))
    figure.for_each_trace(lambda trace: trace.update(showlegend=bool(trace.name)))
    look = {"margin_t": 50, "showlegend": True, "font_color": _colour("--ink"), "template": "none"}
    return figure.update_layout(title=chart.title, **look)


def _colour(name: str) -> str:
    """The light theme's. Plotly takes no transparency in hexadecimal."""
    digits = re.findall(rf"{name}: #(\w+)", (ASSETS / "web" / "theme.css").read_text("utf-8"))[0]
    red, green, blue, alpha = bytes.fromhex(digits.ljust(8, "f"))
    return f"rgba({red},{green},{blue},{alpha / 255:.2f})"

"""Bars for a ranked list."""

from collections.abc import Sequence

from recsys_core.working.numbers import shown

from . import figure as draw
from .figure import NEIGHBOUR, OTHER, SAYS, Chart, Trace, axis


def bar_chart(names: Sequence[str], scores: Sequence[float], unit: str) -> Chart | None:
    if not names:
        return None
    colours = [NEIGHBOUR if score >= 0 else OTHER for score in scores]
    bars: Trace = {"type": "bar", "orientation": "h", "x": scores, "y": list(range(len(names)))}
    bars |= {"marker": {"color": colours}, "hoverinfo": "skip"}
    bars |= {"text": [shown(score, 2) for score in scores], "textposition": "outside"}
    bars |= {"cliponaxis": False, "constraintext": "none"}
    (rows, left), reach = draw.named_rows(names), 1.15 * max(1, *map(abs, scores))
    across, style = axis(unit, range=[-reach, reach]), "low" if len(names) < 6 else ""
    says = SAYS["ranking"]
    return draw.chart("matches", "The ranking", says, [bars], across, rows, left=left, style=style)

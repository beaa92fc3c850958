"""Bars for a ranked list."""

from collections.abc import Sequence

from recsys_core.working.numbers import shown

from .figure import NEIGHBOUR, OTHER, Chart, axis, chart, named_rows


def bar_chart(names: Sequence[str], scores: Sequence[float], unit: str) -> Chart | None:
    if not names:
        return None
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": scores,
        "y": list(range(len(names))),
        "marker": {"color": [NEIGHBOUR if score >= 0 else OTHER for score in scores]},
        "text": [shown(score, 2) for score in scores],
        "textposition": "outside",
        "cliponaxis": False,
        "constraintext": "none",
        "hoverinfo": "skip",
    }
    sentence = "The best comes first. To the right is a match, and to the left a clash."
    left, reach = 12 + 7 * min(max(map(len, names)), 14), 1.15 * max(1, *map(abs, scores))
    across = axis(unit, range=[-reach, reach])
    return chart(
        "matches",
        "The ranking",
        sentence,
        [bars],
        across,
        named_rows(names),
        left,
        style="low" if len(names) < 6 else "",
    )

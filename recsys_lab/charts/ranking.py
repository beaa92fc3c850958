"""Bars for a ranked list."""

from collections.abc import Sequence

from recsys_core.working.numbers import shown

from ..engine.view import View
from ..widgets.markup import Content
from .figure import NEIGHBOUR, OTHER, axis, chart, named_rows


def match_chart(view: View, names: Sequence[str], matches: Sequence[float]) -> Content:
    if not names or view.hidden:
        return None
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": matches,
        "y": list(range(len(names))),
        "marker": {"color": [NEIGHBOUR if match >= 0 else OTHER for match in matches]},
        "text": [shown(match, 2) for match in matches],
        "textposition": "outside",
        "cliponaxis": False,
        "constraintext": "none",
        "hoverinfo": "skip",
    }
    sentence = (
        "Each unrated item’s cosine with the profile. To the right is a match, to the left a clash."
    )
    left = 12 + 7 * min(max(map(len, names)), 14)
    across = axis("Cosine with the profile", range=[-1.15, 1.15])
    return chart(
        view,
        "matches",
        "The ranking",
        sentence,
        [bars],
        across,
        named_rows(names),
        left,
        style="low" if len(names) < 6 else "",
    )

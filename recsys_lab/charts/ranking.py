"""Bars, for a ranked list or for the words of a story."""

from collections.abc import Callable, Mapping
from math import isnan

from recsys_core.working.numbers import shown

from . import figure as draw
from .figure import INK, NEIGHBOUR, OTHER, TARGET, Chart, axis

MOST_BARS = 12


def bar_chart(
    title: str,
    says: str,
    unit: str,
    values: Mapping[str, float],
    chosen: str = "",
    spelt: Callable[[float], str] = shown,
) -> Chart | None:
    """A NaN is a value that is still to be revealed."""
    if not values:
        return None
    names = [*values][:MOST_BARS]
    names[-1] = chosen if chosen in values and chosen not in names else names[-1]
    ends = [0 if isnan(values[name]) else values[name] for name in names]
    colours = [TARGET if n == chosen else OTHER if values[n] < 0 else NEIGHBOUR for n in names]
    rows = list(range(len(names)))
    traces = [draw.dots(ends, rows, INK, 0.1, hoverinfo="x")]
    for colour in (NEIGHBOUR, OTHER, TARGET):
        own = [0.66 * (one == colour) for one in colours]
        solid = {"fill": "toself", "fillcolor": colour}
        traces.append(draw.line(*draw.bars(0, ends, own), colour, 0) | solid)
    texts = ["?" if isnan(values[name]) else spelt(values[name]) for name in names]
    traces.append(draw.words([max(end, 0) for end in ends], rows, texts, "middle right", 6))
    low, high = draw.covering(min(*ends, 0), max(*ends, 0), 0.2 if 0 < max(ends) < 0.2 else 1)
    down, left = draw.named_rows(names, 18)
    across = axis(unit, range=[low - 0.02 * (high - low), high + 0.2 * (high - low)])
    down["range"][1] = -0.6
    return draw.chart("matches", title, says, traces, across, down, left=left)

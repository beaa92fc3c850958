"""How often each rating was given."""

from typing import Any

import numpy as np

from recsys_core import Ratings
from recsys_core.working.numbers import shown

MOST_BARS = 21


def histogram(r: Ratings) -> dict[str, Any]:
    """A bar for each value or, of many values, for each range. Ranges of counts double in width."""
    given, (low, high) = r.by_user.values, r.scale
    few = not r.implicit and high - low < MOST_BARS
    whole = np.arange(np.ceil(low), np.floor(high) + 1 if few else low)  # unused ones show as gaps
    values = np.union1d(given, whole)
    times = np.bincount(np.searchsorted(values, given), minlength=len(values))
    if len(values) <= MOST_BARS:
        names = [shown(value) for value in values]
    else:
        doubling = np.append(min(values[0], 1), 2.0 ** np.arange(1, np.log2(values[-1] + 2) + 1))
        edges = doubling if r.implicit else np.linspace(*r.scale, 11)
        times = np.histogram(values, edges, weights=times)[0]
        names = [f"{shown(e)}+" for e in edges[:-1]]
    across = {"type": "category", "title": "Count" if r.implicit else "Rating", "fixedrange": True}
    up = {"title": "How many", "rangemode": "tozero", "fixedrange": True}
    return {
        "data": [{"type": "bar", "x": names, "y": times.tolist(), "marker": {"color": "#2f86c9"}}],
        "layout": {"xaxis": across, "yaxis": up, "margin": {"l": 0, "r": 0, "t": 8, "b": 0}},
    }

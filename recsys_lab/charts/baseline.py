"""How a baseline adds up, and how far an offset can be trusted."""

from math import log10

import numpy as np

from recsys_core import Ratings
from recsys_core.baselines import Baseline, offsets
from recsys_core.sparse.arrays import Ints
from recsys_core.working.numbers import shown

from . import figure as draw
from .figure import INK, MUTED, NEIGHBOUR, OTHER, SAYS, TARGET, Chart, axis, label


def stairs_chart(found: Baseline, hidden: bool = False) -> Chart | None:
    """From the mean, one step for the user and one for the item."""
    if found.reason:
        return None
    moves = found.user_offsets[found.user], found.item_offsets[found.item]
    levels = found.mean, found.mean + moves[0], found.raw
    traces = [draw.line([at, at + 1], [y, y], MUTED, 1.5, "dot") for at, y in enumerate(levels)]
    for at, (move, start, end) in enumerate(zip(moves, levels, levels[1:], strict=False), 1):
        colour, text = NEIGHBOUR if move > 0 else OTHER, "+" * int(move > 0) + shown(move, 2)
        traces += [
            draw.arrow(at, end, colour, (at, start)),
            draw.words([at], [(start + end) / 2], [text], "middle right", clear=14),
        ]
    answer = "?" if hidden else shown(found.raw, 2)
    traces += [
        draw.dots([0], [found.mean], INK, 14, text=[shown(found.mean, 2)]),
        draw.dots([3], [found.raw], TARGET, 18, "diamond", text=[f"<b>{answer}</b>"]),
    ]
    r = found.ratings
    names = "Mean", r.by_user.name(found.user), r.by_item.name(found.item), "Baseline"
    ticks = {"tickvals": [0, 1, 2, 3], "ticktext": [label(name, 14) for name in names]}
    across = axis(range=[-0.4, 3.4], showgrid=False, zeroline=False) | ticks
    low, high = min(*levels, found.scale[0]), max(*levels, found.scale[1])
    up = axis("Rating", range=[low - (high - low) / 12, high + (high - low) / 8], zeroline=False)
    return draw.chart("stairs", "Two steps from the mean", SAYS["stairs"], traces, across, up)


def trust_chart(r: Ratings, name: str, damping: float) -> Chart:
    """Each item's offset against how many ratings it rests on."""
    counts, plain = r.by_item.counts, offsets(r, r.by_item, "i", 0).value

    def apart() -> Ints:
        """One item for each spot that the eye can tell from the next."""
        rated = np.flatnonzero(counts)
        heights = 40 * plain[rated] / (np.ptp(plain[rated]) or 1)
        spots = np.round(9 * np.log(counts[rated])) * 1000 + np.round(heights)
        return rated[np.unique(spots, return_index=True)[1]]

    items = r.remember(trust_chart, apart)
    damped = offsets(r, r.by_item, "i", damping).value
    traces = [
        draw.dots(counts[items], plain[items].round(4), "var(--rule)", 5, hoverinfo="skip"),
        draw.dots(counts[items], damped[items].round(4), NEIGHBOUR, 5, hoverinfo="skip"),
    ]
    ticks = {"type": "log", "tickvals": [1, 3, 10, 30, 100, 300, 1000, 10_000]}
    across = axis("Ratings of the item", range=[-0.1, log10(counts.max()) + 0.1]) | ticks
    says = SAYS["damped" if damping else "trust"].format(name)
    return draw.chart("trust", "Can one rating be trusted?", says, traces, across, axis("Offset"))

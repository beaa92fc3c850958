"""How the neighbours make a prediction."""

from math import log10

from recsys_core.prediction import Average, Prediction
from recsys_core.working.numbers import percent, shown

from . import figure as draw
from .figure import NEIGHBOUR, SAYS, TARGET, Chart, axis, label

MOST_PULLS = 8


def pull_chart(result: Average, hidden: bool = False) -> Chart | None:
    pulls = result.pulls(MOST_PULLS)
    if not pulls:
        return None
    names, weights, ratings, votes, shares = map(list, zip(*pulls, strict=True))
    places, (low, high), raw = list(range(len(names))), result.scale, result.raw
    traces, says = [draw.dots(ratings, places, NEIGHBOUR, 14)], SAYS["pull_guess"]
    if not hidden:
        low, high = draw.covering(min(low, *votes), max(high, *votes), 0.5)
        ropes = [x for vote in votes for x in (raw, vote, None)], [y for y in places for _ in "ab-"]
        sizes = [8 + 14 * (share / max(shares)) ** 0.5 for share in shares]
        texts = [percent(share, 0 if max(shares) > 0.1 else 1) for share in shares]
        sides = ["middle right" if vote >= raw else "middle left" for vote in votes]
        facts = zip(map(label, names), map(shown, ratings), map(shown, weights), strict=True)
        hover = ["{}: rating {}, similarity {}".format(*one) for one in facts]
        traces = [
            draw.line(*ropes, NEIGHBOUR, 2),
            draw.line([raw, raw], [-0.5, len(names)], TARGET, 3, "dash"),
            draw.words([raw], [-0.5], [f"<b>{shown(raw, 2)}</b>"]),
            draw.dots(
                votes, places, NEIGHBOUR, sizes, text=texts, textposition=sides, hovertext=hover
            ),
        ]
        says = SAYS["pull"] + SAYS["pull_some"].format(len(names)) * (sum(shares) < 0.999)
        says += SAYS["pull_votes"] * any(abs(one.vote - one.rating) > 1e-9 for one in pulls)
    pad, (rows, left) = 0.2 * (high - low), draw.named_rows(names)
    across = axis("Rating", range=[low - pad, high + pad], zeroline=False)
    across |= {"dtick": 1} if high - low < 8 else {}
    return draw.chart("pull", "Who pulls the prediction", says, traces, across, rows, left=left)


def k_chart(result: Prediction) -> Chart | None:
    ks, values = result.against_k()
    if not len(ks):
        return None
    mode = "lines+markers" if len(ks) < 20 else "lines"
    curve = draw.line(ks, values, NEIGHBOUR, mode=mode, hoverinfo="x+y")
    now = draw.dots([len(result.chosen)], [result.raw], TARGET, 14, "diamond")
    across = axis("Number of neighbours, k", dtick=1, range=[0.7, ks[-1] + 0.3])
    if ks[-1] > 12:
        ticks = [1, 3, 10, 30, 100, 300, 1000]
        across |= {"type": "log", "tickvals": ticks, "range": [-0.05, log10(ks[-1]) + 0.05]}
    heights = draw.covering(values.min() - 0.05, values.max() + 0.05, 0.5)
    up = axis("Prediction", range=heights, zeroline=False)
    return draw.chart("k", "Does k matter?", SAYS["k"], [curve, now], across, up, style="low")

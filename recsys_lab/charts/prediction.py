"""How the neighbours make a prediction."""

from math import log10

from recsys_core.prediction import Prediction, TypedAverage
from recsys_core.working.numbers import percent, shown

from .figure import NEIGHBOUR, TARGET, Chart, axis, chart, covering, dots, label, line, named_rows

MOST_PULLS = 8


def pull_chart(result: Prediction | TypedAverage, hidden: bool = False) -> Chart | None:
    pulls = (
        result.pulls(MOST_PULLS) if isinstance(result, Prediction) else result.pulls()[:MOST_PULLS]
    )
    if not pulls:
        return None
    votes, places = [pull.vote for pull in pulls], list(range(len(pulls)))
    most = max(pull.share for pull in pulls)
    low, high = covering(min(result.scale[0], *votes), max(result.scale[1], *votes), 0.5)
    hover = [
        f"{label(p.name)}: rating {shown(p.rating)}, similarity {shown(p.weight)}" for p in pulls
    ]
    if hidden:
        traces = [dots([pull.rating for pull in pulls], places, NEIGHBOUR, 14)]
        low, high = result.scale
        sentence = "Each dot is one neighbour’s rating. Where will the prediction land?"
    else:
        ropes_x = [x for vote in votes for x in (result.raw, vote, None)]
        ropes_y = [y for place in places for y in (place, place, None)]
        sizes = [8 + 14 * (pull.share / most) ** 0.5 for pull in pulls]
        shares = [percent(pull.share, 0 if most > 0.1 else 1) for pull in pulls]
        sides = ["middle right" if vote >= result.raw else "middle left" for vote in votes]
        traces = [
            line(ropes_x, ropes_y, NEIGHBOUR, 2),
            line(
                [result.raw] * 2,
                [-0.5, len(pulls)],
                TARGET,
                3,
                "dash",
                mode="lines+text",
                text=[f"<b>{shown(result.raw, 2)}</b>", ""],
                textposition="top center",
                cliponaxis=False,
            ),
            dots(votes, places, NEIGHBOUR, sizes, text=shares, textposition=sides, hovertext=hover),
        ]
        sentence = "Each neighbour pulls the dashed prediction its way, by its share of the weight."
        if sum(pull.share for pull in pulls) < 0.999:
            sentence += f" Only the {len(pulls)} most similar are drawn."
        if any(abs(pull.vote - pull.rating) > 1e-9 for pull in pulls):
            sentence += " A dot is what that neighbour alone would predict."
    names, pad = [pull.name for pull in pulls], 0.2 * (high - low)
    left = 12 + 7 * min(max(map(len, names)), 14)
    across = axis(
        "Rating",
        range=[low - pad, high + pad],
        zeroline=False,
        **({"dtick": 1} if high - low < 8 else {}),
    )
    return chart(
        "pull", "Who pulls the prediction", sentence, traces, across, named_rows(names), left
    )


def k_chart(result: Prediction) -> Chart | None:
    ks, values = result.against_k()
    if not len(ks):
        return None
    traces = [
        line(
            ks,
            values,
            NEIGHBOUR,
            mode="lines+markers" if len(ks) < 20 else "lines",
            hoverinfo="x+y",
        ),
        dots([len(result.chosen)], [result.raw], TARGET, 14, "diamond"),
    ]
    sentence = "The prediction if only the k most similar count. The diamond is the k in use."
    across = axis("Number of neighbours, k", dtick=1, range=[0.7, ks[-1] + 0.3])
    if ks[-1] > 12:
        across |= {
            "type": "log",
            "tickvals": [1, 3, 10, 30, 100, 300, 1000],
            "range": [-0.05, log10(ks[-1]) + 0.05],
        }
    low, high = covering(values.min() - 0.05, values.max() + 0.05, 0.5)
    up = axis("Prediction", range=[low, high], zeroline=False)
    return chart("k", "Does k matter?", sentence, traces, across, up, style="low")

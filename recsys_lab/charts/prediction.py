"""How the neighbours make a prediction."""

from math import isnan, log10

import numpy as np

from recsys_core import Ratings
from recsys_core.prediction import Average, Prediction
from recsys_core.working.numbers import percent, shown

from . import figure as draw
from .figure import NEIGHBOUR, RULE, SAYS, TARGET, Chart, Handle, Slider, axis, label

MOST_PULLS = 8


def pull_chart(result: Average, hidden: bool = False, table: str = "") -> Chart | None:
    pulls = result.pulls(MOST_PULLS)
    if not pulls:
        return None
    names, weights, ratings, votes, shares = map(list, zip(*pulls, strict=True))
    votes = ratings if np.allclose(votes, ratings) else votes
    places, (low, high), raw = list(range(len(names))), result.scale, result.raw
    rails = [low, high, None] * len(names), [place for place in places for _ in range(3)]
    traces = [draw.line(*rails, RULE, 4)]
    says = SAYS["pull_guess"]
    if hidden or votes != ratings:
        symbol = "circle" if hidden else "circle-open"
        traces.append(draw.dots(ratings, places, NEIGHBOUR, 12, symbol))
    if not hidden:
        low, high = draw.covering(min(low, *votes), max(high, *votes), 0.5)
        texts = [percent(share, 0 if max(shares) > 0.1 else 1) for share in shares]
        sides = ["middle right" if vote >= raw else "middle left" for vote in votes]
        facts = zip(map(label, names), map(shown, ratings), map(shown, weights), strict=True)
        hover = ["{}: rating {}, similarity {}".format(*one) for one in facts]
        pulling = draw.dots(votes, places, NEIGHBOUR, 14, hovertext=hover)
        widths = [0.8 * share / max(shares) for share in shares]
        traces += [
            draw.shape(*draw.bars(raw, votes, widths), NEIGHBOUR, width=1),
            draw.line([raw, raw], [-0.5, len(names)], TARGET, 3, "dash"),
            draw.words([raw], [-0.5], [f"<b>{shown(raw, 2)}</b>"], color=TARGET, size=20),
            pulling,
            draw.words(votes, places, texts, sides, 32 if table else 14),
        ]
        says = SAYS["pull"] + SAYS["pull_some"].format(len(names)) * (sum(shares) < 0.999)
        says += SAYS["pull_votes"] * (votes != ratings)
    movable = result.chosen.tolist() if table else []
    sliders = {result.name_of(place): _slider(result, table, place) for place in movable}
    handles = [Handle(ratings[y], y, "neighbour", sliders.get(names[y])) for y in places]
    (rows, left), across = draw.named_rows(names), draw.ratings_axis("Rating", low, high, 0.24)
    rows["range"][1] = -0.6 - 0.14 * len(names)  # room for the prediction's label
    title = "Who pulls the prediction"
    return draw.chart("pull", title, says, traces, across, rows, left=left, handles=handles)


def _slider(result: Average, table: str, candidate: int) -> Slider | None:
    if isinstance(result, Prediction):
        cell = result.around.rows.cell(int(result.around.others[candidate]), result.column)
        return draw.rating_slider(table, result.ratings, cell, result.scale)
    name, step = f"{result.name_of(candidate)}’s rating", draw.rating_step(result.scale)
    return Slider(name, result.scale, step, ("rate", table, candidate, 1))


def guesses_chart(r: Ratings, user: int, guesses: dict[int, float], table: str = "") -> Chart:
    """One user's ratings, and the prediction for each of their blanks."""
    items, given = (part.tolist() for part in r.by_user.rated(user))
    made = {item: guess for item, guess in guesses.items() if not isnan(guess)}
    texts = [f"<b>{shown(guess, 2)}</b>" for guess in made.values()]
    blanks = [item for item in range(len(r.items)) if item not in items and item not in made]
    middles = [sum(r.scale) / 2] * len(blanks)
    traces = [
        draw.dots(items, given, NEIGHBOUR, 16, name="Rated"),
        draw.dots([*made], [*made.values()], TARGET, 18, "diamond", text=texts, name="Predicted"),
        draw.words(blanks, middles, ["?"] * len(blanks), "middle center", color=TARGET, size=24),
    ]
    sliders = (draw.rating_slider(table, r, r.by_user.cell(user, i), r.scale) for i in items)
    handles = map(Handle, items, given, ["neighbour"] * len(items), [None] * len(items), sliders)
    axes = draw.named_columns(r.items), draw.ratings_axis("Rating", *r.scale)
    title = f"What {r.users[user]} is predicted to give"
    return draw.chart("guesses", title, SAYS["guesses"], traces, *axes, bottom=24, handles=handles)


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

"""A pair under every measure, and every pair under one measure."""

from dataclasses import replace
from html import escape
from math import isnan

import numpy as np

from recsys_core.similarities import MEASURES, Comparison, Similarity, all_pairs
from recsys_core.working.numbers import shown

from ..calculators.selection import best_known
from ..engine.view import View
from . import controls
from .layout import card, grid, progress_bar, scrolling, small
from .markup import Html, tag

MOST_ROWS = 12
HEAVY_TERMS = 1_000_000  # more would hold up other visitors, so it goes to the queue


def all_measures(view: View, found: Similarity) -> Html:
    rows = []
    for name, title in MEASURES.items():
        conventions = replace(found.conventions, measure=name)
        value = Comparison(found.comparison.pairs, conventions).measure.value[found.pair]
        choose = controls.changer(
            title,
            {"pair_measure": name},
            style="plain",
            pressed=name == view.settings.similarity.pair_measure,
        )
        rows.append([choose, shown(value), "0" if conventions.is_distance else "1"])
    return card(
        "Every measure, for this pair",
        grid("Every measure", ["Measure", "Value", "Most alike"], rows),
    )


def heatmap(view: View, found: Similarity) -> Html:
    pairs, distance = found.comparison.pairs, found.conventions.is_distance
    everyone = len(pairs.rows) <= MOST_ROWS
    known = best_known(pairs.rows, MOST_ROWS if everyone else 5)
    rows = known if everyone else list(dict.fromkeys([found.a, found.b, *known]))[:5]
    title = "All pairs" if everyone else "This pair among others"
    light = len(rows) * int(pairs.rows.counts[rows].sum()) < HEAVY_TERMS
    asked = pairs.side, tuple(rows), found.conventions
    values = view.worked_out(pairs.ratings, all_pairs, *asked, light=light)
    if values is None:
        return card(title, progress_bar("Comparing the pairs…"))
    longest = max(np.nan_to_num(values).max(), 1e-9)
    tints = np.nan_to_num(1 - values / longest if distance else values).round(2).tolist()
    names = [pairs.rows.labels[row] for row in rows]
    short = max(map(len, names)) <= 6

    def cell(a: int, b: int, value: float, tint: float) -> str:
        style = "undefined" if isnan(value) else "below" if tint < 0 else "above"
        where = escape(f"{pairs.rows.labels[a]} and {pairs.rows.labels[b]}: {shown(value, 2)}")
        return controls.grid_cell(
            "–" if isnan(value) else shown(value, 2),
            {"pair": (a, b)},
            {a, b} == {found.a, found.b},
            f'class="{style}" style="--tint:{abs(tint)}"',
            f'tabindex="-1" aria-label="{where}"',
        )

    head = (
        tag("th", name if short else str(n), scope="col", dir="auto")
        for n, name in enumerate(names, 1)
    )
    body = (
        tag(
            "tr",
            tag("th", name if short else f"{n}. {name}", scope="row", title=name, dir="auto"),
            Html("".join(map(cell, [a] * len(rows), rows, line, tint))),
        )
        for n, (a, name, line, tint) in enumerate(
            zip(rows, names, values.tolist(), tints, strict=True), 1
        )
    )
    table = tag("table.heat", tag("thead", tag("tr", tag("td"), head)), tag("tbody", body))
    return card(
        title,
        scrolling("Heatmap of pairs", table),
        small(
            "Stronger blue is more alike, purple is below 0, and stripes are undefined. Pick "
            "any pair."
        ),
    )

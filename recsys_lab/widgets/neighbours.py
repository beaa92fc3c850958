"""Who counts as a neighbour, and why the others don't."""

import numpy as np

from recsys_core.prediction import Prediction, Verdict
from recsys_core.similarities import Similarity, compare
from recsys_core.working.numbers import counted, shown

from ..engine.view import View
from . import controls
from .layout import card, grid, small
from .markup import Content, Html, tag
from .picker import search_box

MOST_LISTED = 12
_LEFT_OUT = {
    Verdict.TOO_FEW_SHARED: "share too few ratings",
    Verdict.UNDEFINED: "have an undefined similarity",
    Verdict.ZERO: "have a similarity of 0",
    Verdict.NEGATIVE: "have a negative similarity",
    Verdict.BEYOND_K: "are outside the top k",
}


def opened_similarity(view: View, result: Prediction) -> Similarity | None:
    row = view.settings.prediction.opened
    if row is None or row >= len(result.around.rows):
        return None
    found = compare(result.seen, result.side, result.row, row, result.conventions)
    revealed = found.last_step.name in (step.name for step in view.steps_shown)
    return found if revealed or not view.hidden else None


def opener(view: View, row: int, text: Content, label: str | None = None) -> Html:
    is_open = view.settings.prediction.opened == row
    changes = {"opened": None if is_open else row}
    return controls.changer(text, changes, style="plain", pressed=is_open, label=label)


def neighbour_table(view: View, result: Prediction) -> Html:
    around, rows = result.around, result.around.rows
    everyone = len(rows) <= MOST_LISTED + 1
    places = range(len(around.others)) if everyone else result.strongest[:6].tolist()
    listed = {c.row: (c.weight, shown(c.rating), c.why) for c in map(result.candidate, places)}
    lacking = (
        "Has not rated it"
        if rows.noun == "user"
        else f"Not rated by {around.columns.name(result.column)}"
    )
    if everyone:
        for row in set(range(len(rows))) - {result.row, *listed}:
            found = compare(result.seen, result.side, result.row, row, result.conventions)
            listed[row] = (found.weight.value, "?", lacking)
        listed = dict(sorted(listed.items()))
    lines = [
        [
            tag("bdi", rows.labels[row]),
            opener(
                view,
                row,
                shown(weight),
                f"{shown(weight)}: open the working for {rows.labels[row]}",
            ),
            rating,
            tag("b.is-neighbour", "✓ Neighbour") if why == "Neighbour" else why,
        ]
        for row, (weight, rating, why) in listed.items()
    ]
    table = grid(
        "Neighbours", [rows.noun.title(), "Similarity", "Rating", "Counts?"], lines, "wordy"
    )
    return card(
        "Who counts as a neighbour",
        table,
        None if everyone else _the_rest(view, result, len(lines)),
    )


def _the_rest(view: View, result: Prediction, listed: int) -> Content:
    rows, tally = result.around.rows, np.bincount(result.verdicts, minlength=len(Verdict))
    parts = [f"{counted(len(result.chosen) - listed, 'more neighbour')}"]
    parts += [f"{tally[verdict]:,} {why}" for verdict, why in _LEFT_OUT.items() if tally[verdict]]
    parts.append(f"{len(rows) - 1 - len(result.verdicts):,} lack the rating that is needed")

    def choice(row: int) -> Html:
        places = np.flatnonzero(result.around.others == row)
        why = result.candidate(int(places[0])).why if len(places) else "Lacks the rating"
        return controls.changer([tag("span", rows.labels[row]), tag("small", why)], {"opened": row})

    return [
        small(f"The rest: {'; '.join(parts)}."),
        search_box(view, f"Open any {rows.noun}", result.ratings, rows, choice),
    ]

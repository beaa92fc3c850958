"""Who counts as a neighbour, why the others don't, and the working inside one similarity."""

import numpy as np

from recsys_core.prediction import Prediction, Verdict
from recsys_core.similarities import Similarity, compare
from recsys_core.working.numbers import counted, shown

from .. import ui

MOST_LISTED = 12
_LEFT_OUT = {
    Verdict.TOO_FEW_SHARED: "share too few ratings",
    Verdict.UNDEFINED: "have an undefined similarity",
    Verdict.ZERO: "have a similarity of 0",
    Verdict.NEGATIVE: "have a negative similarity",
    Verdict.BEYOND_K: "are outside the top k",
}


def opened_similarity(view: ui.View, result: Prediction) -> Similarity | None:
    row = view.settings.prediction.opened
    if row is None or row >= len(result.around.rows):
        return None
    found = compare(result.seen, result.side, result.row, row, result.conventions)
    revealed = found.last_step.name in (step.name for step in view.steps_shown)
    return found if revealed or not view.hidden else None


def opener(view: ui.View, row: int, text: str, label: str) -> ui.Html:
    is_open = view.settings.prediction.opened == row
    return ui.inline(text, {"opened": None if is_open else row}, pressed=is_open, label=label)


def inside(view: ui.View, opened: Similarity) -> ui.Html:
    title = ui.tag("h3", f"Inside the similarity of {' and '.join(opened.names)}")
    top = ui.row(title, ui.changer("Close", {"opened": None}), style="spread")
    remark = opened.reason or opened.warning
    body = [remark and ui.note(remark), ui.step_list(opened.weight.steps, view.spelling)]
    return ui.tag("div.inside", top, body, data_arrive=True, data_key=f"inside{opened.b}")


def neighbour_table(view: ui.View, result: Prediction) -> ui.Html:
    around, rows = result.around, result.around.rows
    everyone = len(rows) <= MOST_LISTED + 1
    places = range(len(around.others)) if everyone else result.strongest[:6].tolist()
    candidates = {one.row: one for one in map(result.candidate, places)}
    unrated = f"Not rated by {around.columns.name(result.column)}"

    def line(row: int) -> list[ui.Content]:
        if one := candidates.get(row):
            weight, rating, why = one.weight, shown(one.rating), one.why
            why = ui.tag("b.is-neighbour", f"✓ {why}") if one.verdict is Verdict.NEIGHBOUR else why
        else:
            found = compare(result.seen, result.side, result.row, row, result.conventions)
            weight, rating = found.weight.value, "?"
            why = "Has not rated it" if result.side == "users" else unrated
        text = view.spelling.shown(weight)
        label = f"{text}: open the working for {rows.labels[row]}"
        return [rows.labels[row], opener(view, row, text, label), rating, why]

    listed = [row for row in range(len(rows)) if row != result.row] if everyone else candidates
    head = [rows.noun.title(), "Similarity", "Rating", "Counts?"]
    table = ui.grid("Neighbours", head, map(line, listed), "wordy")
    rest = not everyone and _the_rest(view, result, len(listed))
    return ui.card("Who counts as a neighbour", table, rest)


def _the_rest(view: ui.View, result: Prediction, listed: int) -> ui.Content:
    rows, tally = result.around.rows, np.bincount(result.verdicts, minlength=len(Verdict))
    parts = [counted(len(result.chosen) - listed, "more neighbour")]
    parts += [f"{tally[verdict]:,} {why}" for verdict, why in _LEFT_OUT.items() if tally[verdict]]
    parts.append(f"{len(rows) - 1 - len(result.verdicts):,} lack the rating that is needed")

    def choice(row: int) -> ui.Html:
        places = np.flatnonzero(result.around.others == row)
        why = result.candidate(int(places[0])).why if len(places) else "Lacks the rating"
        return ui.changer([ui.tag("span", rows.labels[row]), ui.tag("small", why)], {"opened": row})

    search = ui.search_box(view, f"Open any {rows.noun}", result.ratings, rows, choice)
    return [ui.small(f"The rest: {'; '.join(parts)}."), search]

"""How alike two users, or two items, are."""

from dataclasses import replace
from html import escape
from math import isnan

import numpy as np

from recsys_core.similarities import MEASURES, Comparison, Similarity, compare
from recsys_core.sparse.batches import all_pairs

from .. import ui
from ..charts.similarity import lists_chart, similarity_chart
from ..state.table import ratings_of
from .selection import best_known, chosen_pair

TEXT = ui.text_of("similarity")
MOST_ROWS = 12
HEAVY_TERMS = 1_000_000  # more would hold up other visitors, so it goes to the queue


def result(view: ui.View) -> Similarity:
    state = view.settings.similarity
    rules = view.settings.rules.conventions(measure=state.pair_measure)
    if state.use_lists:
        found = compare(ratings_of(state.lists), "items", 0, len(state.lists.items) - 1, rules)
    else:
        pair = chosen_pair(view, view.ratings.sides(state.between)[0])
        found = compare(view.ratings, state.between, *pair, rules)
    view.pace(found, found.weight.steps, reveals=len(found.steps))
    view.tables["data"] = found.pairs.ratings
    return found


def matrix(view: ui.View, found: Similarity) -> ui.Content:
    _, roles, used = ui.roles_in(found)
    if view.settings.similarity.use_lists:
        return ui.editor(view, "lists", roles, named_columns=True)
    return ui.chosen_ratings(view, roles, used)


def picture(view: ui.View, found: Similarity) -> ui.Content:
    return ui.figure(view, similarity_chart(found, view.hidden, _table(view)))


def lists(view: ui.View, found: Similarity) -> ui.Content:
    """The ratings to drag, where the picture has no axis for each."""
    return ui.figure(view, lists_chart(found, _table(view)))


def _table(view: ui.View) -> str:
    return "lists" if view.settings.similarity.use_lists else view.table_name


def more_pictures(view: ui.View, found: Similarity) -> ui.Content:
    pairs = not view.settings.similarity.use_lists and heatmap(view, found)
    return view.spoiler(all_measures(view, found), pairs)


def answer(view: ui.View, found: Similarity) -> ui.Content:
    return ui.answer(view, found.last_step.name, found.value, found.reading)


def steps(view: ui.View, found: Similarity) -> ui.Content:
    names = "x is {} and y is {}.".format(*found.names)
    return [ui.in_force(f"{found.conventions.of_similarity()} {names}"), ui.paced_steps(view)]


def all_measures(view: ui.View, found: Similarity) -> ui.Html:
    rows = []
    for name, measure in MEASURES.items():
        rules = replace(found.conventions, measure=name)
        value = Comparison(found.pairs, rules).measure.value[found.pair]
        chosen = measure is found.measure
        choose = ui.inline(measure.title, {"pair_measure": name}, pressed=chosen)
        rows.append([choose, view.spelling.shown(value), "0" if measure.is_distance else "1"])
    table = ui.grid("Every measure", ["Measure", "Value", "Most alike"], rows)
    return ui.card("Every measure, for this pair", table)


def heatmap(view: ui.View, found: Similarity) -> ui.Html:
    pairs, labels = found.pairs, found.pairs.rows.labels
    title, rows = "All pairs", list(range(len(labels)))
    if len(rows) > MOST_ROWS:
        title = "This pair among others"
        rows = list(dict.fromkeys([found.a, found.b, *best_known(pairs.rows, 5)]))[:5]
    light = len(rows) * int(pairs.rows.counts[rows].sum()) < HEAVY_TERMS
    asked = pairs.side, tuple(rows), found.conventions
    values = view.worked_out(pairs.ratings, all_pairs, *asked, light=light)
    if values is None:
        return ui.card(title, ui.progress_bar("Comparing the pairs…"))
    longest = max(np.nan_to_num(values).max(), 1e-9)

    def cell(a: int, b: int, value: float) -> ui.Html:
        tint = 0 if isnan(value) else 1 - value / longest if found.measure.is_distance else value
        style = "undefined" if isnan(value) else "below" if tint < 0 else "above"
        look = f'class="{style}" style="--tint:{abs(tint):.2f}"'
        chosen = {a, b} == {found.a, found.b}
        text = view.spelling.shown(value, 2 if len(rows) > 5 and not chosen else 4)
        where, text = escape(f"{labels[a]} and {labels[b]}: {text}"), "–" if isnan(value) else text
        inner = f'tabindex="-1" aria-label="{where}"'
        return ui.button_cell(text, {"pair": (a, b)}, chosen, look, inner)

    head = names = [labels[row] for row in rows]
    if max(map(len, names)) > 6:
        head = [str(n) for n in range(1, len(rows) + 1)]
        names = [f"{n}. {name}" for n, name in zip(head, names, strict=True)]
    numbers = zip(names, rows, values.tolist(), strict=True)
    lines = ([name, *map(cell, [a] * len(rows), rows, line)] for name, a, line in numbers)
    table = ui.scrolling("Heatmap of pairs", ui.table("heat", ["", *head], lines))
    return ui.card(title, table, ui.small(TEXT["heatmap"]))

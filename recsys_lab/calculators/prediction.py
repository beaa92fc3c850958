"""A rating predicted from neighbours: users, items, or similarities that are typed in."""

from math import isnan
from typing import Any

from recsys_core.baselines import Baseline
from recsys_core.prediction import Prediction, TypedAverage
from recsys_core.ratings import Side
from recsys_core.working.estimate import Estimate
from recsys_core.working.numbers import about, counted, percent, shown
from recsys_core.working.steps import Step

from .. import ui
from ..charts.prediction import k_chart, pull_chart
from ..exports import grid_lines
from .neighbours import inside, neighbour_table, opened_similarity, opener
from .selection import chosen_cell, is_what_if

Result = Prediction | TypedAverage
CENTRINGS = {
    False: "The ratings",
    True: "Gaps from each mean",
    "baseline": "Gaps from each baseline",
}


def result(view: ui.View, side: Side = "users") -> Prediction:
    state, cell = view.settings.prediction, chosen_cell(view, view.ratings, side)
    # Only the lecture's Problem 3 starts with the true rating in view. Any other cell hides it.
    problem_3 = side == "items" and state.cell is None and is_what_if(view)
    seen = problem_3 if state.see_known is None else state.see_known
    rules = view.settings.rules.conventions(hide_known=not seen)
    found = Prediction(view.ratings, *cell, side, rules)
    _pace(view, found, cell)
    view.tables["data"] = view.ratings
    return found


def typed_result(view: ui.View) -> TypedAverage:
    """The lecture's second calculator."""
    state, table = view.settings, view.settings.prediction.neighbours
    rules = state.rules.keep_negative, state.source.table.scale
    found = TypedAverage(table.column(0), table.column(-1), *rules, names=table.users)
    _pace(view, found)
    view.tables["data"] = grid_lines("", table.users, table.items, table.rows)
    return found


def _pace(view: ui.View, found: Result, cell: tuple[int, int] | None = None) -> None:
    """The average and its clipping come on one click, as the headline gives both."""
    view.pace(found, reveals=len(found.steps) - (found.raw != found.value), about=cell, decimals=2)


def aimed_at(user: int, item: int) -> dict[str, Any]:
    return {"cell": (user, item), "see_known": None, "opened": None}


def matrix(view: ui.View, found: Result) -> ui.Content:
    if isinstance(found, TypedAverage):
        counting = {(int(row), 1): "neighbour" for row in found.chosen}
        roles = ui.Roles(counting, legend={"neighbour": "counts"})
        return ui.editor(view, "neighbours", roles, "typed", named_columns=True)
    _, roles, used = ui.roles_in(found, opened_similarity(view, found))
    return ui.chosen_ratings(view, roles, used, aimed_at)


def picture(view: ui.View, found: Result) -> ui.Content:
    table = "neighbours" if isinstance(found, TypedAverage) else view.table_name
    return ui.figure(view, pull_chart(found, view.hidden, table))


def more_pictures(view: ui.View, found: Prediction) -> ui.Content:
    return not view.hidden and ui.figure(view, k_chart(found))


def answer(view: ui.View, found: Result) -> ui.Content:
    if isinstance(found, TypedAverage):
        return _headline(view, "Prediction", found, "The average rating, weighted by similarity.")
    return predicted_rating(view, found, found.reason or _meaning(found), "similarities")


def predicted_rating(
    view: ui.View, found: Prediction | Baseline, meaning: str, seen_by: str
) -> ui.Content:
    """The headline for one cell, with its true rating if there is one."""
    how = f"which the {seen_by} have seen" if found.seen is found.ratings else "hidden first"
    true = f" The true rating is {shown(found.known)}, {how}." * (not isnan(found.known))
    return _headline(view, found.ratings.cell_name(found.user, found.item), found, meaning, true)


def _headline(view: ui.View, what: str, found: Estimate, meaning: str, more: str = "") -> ui.Html:
    if found.reason or found.raw == found.value:
        return ui.answer(view, what, found.value, found.reason or meaning + more, 2)
    meaning += " The formula left the scale, so its nearest end is used."
    return ui.answer(view, what, f"{about(found.raw, 2)} → {shown(found.value)}", meaning + more, 2)


def _meaning(found: Prediction) -> str:
    count = len(found.chosen)
    if found.side == "items":
        watched = " and ".join(f"{one.name} (rated {shown(one.rating)})" for one in found.pulls(2))
        user, more = found.ratings.by_user.name(found.user), f", and {count - 2:,} more"
        return f"To {user}: “Because you watched {watched}{more * (count > 2)}.”"
    name, _, rating, _, share = found.pulls(1)[0]
    say = percent(share, 0 if share > 0.1 else 1)
    lead = f"From {counted(count, 'neighbour')}. The most similar, {name},"
    return f"{lead} gave it {shown(rating)} and has {say} of the say."


def steps(view: ui.View, found: Result) -> ui.Content:
    if isinstance(found, TypedAverage):
        negatives = "kept" if found.keep_negative else "left out"
        rules = f"Plain weighted average. Negative neighbours are {negatives}."
        return [ui.in_force(rules), ui.paced_steps(view)]
    opened, others = opened_similarity(view, found), found.around.pairs.b
    row_of = {s: int(others[s.index[0]]) for s in found.steps if s.quantity.role in found.folded}

    def opening(step: Step) -> ui.Content:
        if step not in row_of:
            return None
        button = ui.tag("div.opener", opener(view, row_of[step], "Open", f"Open: {step.name}"))
        return [button, inside(view, opened) if opened and opened.b == row_of[step] else None]

    elsewhere = inside(view, opened) if opened and opened.b not in row_of.values() else None
    rules = found.conventions.of_prediction()
    return [ui.in_force(rules), ui.tag("div", elsewhere), ui.paced_steps(view, opening)]


def desk(view: ui.View, found: Prediction, handout: ui.Content, more: ui.Content = None) -> ui.Html:
    """The user-based and item-based pages are laid out alike."""
    inputs = ui.ratings_inputs(view, matrix(view, found), _controls(view, found))
    notes = ui.tag("div", view.spoiler(handout)), ui.why_different(view, found)
    working = [steps(view, found), notes]
    more = [view.spoiler(neighbour_table(view, found)), more_pictures(view, found), more]
    return ui.desk(picture(view, found), inputs, answer(view, found), working, more)


def _controls(view: ui.View, found: Prediction) -> ui.Content:
    see, seen = "Let the similarities see the known rating", not found.conventions.hide_known
    cell = ui.cell_pickers(view, found.ratings, (found.user, found.item), aimed_at)
    k = ui.number(view, "k", "Neighbours, k", "all")
    more = ui.fold(
        "More options",
        ui.row(k, ui.number(view, "min_shared", "Least shared ratings")),
        ui.select(view, "centred", "Average", CENTRINGS),
        found.conventions.centred == "baseline" and ui.damping_slider(view),
        ui.checkbox(view, "keep_negative", "Keep negative neighbours"),
        not isnan(found.known) and ui.checkbox(view, "see_known", see, seen),
        ui.similarity_options(view),
        ui.scale_fields(view),
    )
    return [ui.row(cell, ui.measure_menu(view)), ui.power_slider(view), more]

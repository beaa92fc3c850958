"""The lesson that the user-based and item-based pages share."""

from math import isnan
from typing import Any

from recsys_core.prediction import Average, Prediction
from recsys_core.working.numbers import about, counted, percent, shown
from recsys_core.working.steps import Step

from ..charts.prediction import k_chart, pull_chart
from ..engine.view import View
from ..widgets import controls, conventions
from ..widgets.layout import columns, fold, note
from ..widgets.markup import Content, Html, tag
from ..widgets.neighbours import neighbour_table, opened_similarity, opener
from ..widgets.parts import figure, roles_in
from ..widgets.picker import picker
from ..widgets.ratings_card import ratings_card, scale_fields
from ..widgets.why_different import why_different
from ..widgets.working import answer, paced_steps, step_list


def aimed_at(user: int, item: int) -> dict[str, Any]:
    return {"cell": (user, item), "see_known": None, "opened": None}


def prediction_lesson(
    view: View, result: Prediction, meaning: str, notes: Content, more: Content = None
) -> Html:
    view.pace(result, reveals=clicks_to(result), about=(result.user, result.item))
    view.tables["data"] = result.ratings
    r, opened = result.ratings, opened_similarity(view, result)
    _, roles, used = roles_in(result, opened)
    inputs = ratings_card(view, roles, used, _controls(view, result), pick=aimed_at)

    inside = None
    if opened:
        title = f"Inside the similarity of {' and '.join(opened.names)}"
        remark = opened.reason or opened.warning
        close = controls.changer("Close", {"opened": None})
        top = tag("div.row.spread", tag("h3", title), close)
        inside = tag(
            "div.inside",
            top,
            remark and note(remark),
            step_list(opened.weight.steps),
            data_arrive=True,
            data_key=f"inside{opened.b}",
        )
    row_of = {
        step: int(result.around.pairs.b[step.index[0]])
        for step in result.steps
        if step.quantity.role in result.folded
    }

    def open_button(step: Step) -> Content:
        if step not in row_of:
            return None
        is_open = opened is not None and opened.b == row_of[step]
        return [
            tag("div.opener", opener(view, row_of[step], "Open", f"Open: {step.name}")),
            is_open and inside,
        ]

    what = f"{r.by_user.name(result.user)} on {r.by_item.name(result.item)}"
    working = [
        answer(
            view,
            what,
            raw_and_clipped(result),
            result.reason or meaning + _against_truth(result),
            2,
        ),
        conventions.in_force(result.conventions.of_prediction()),
        tag("div", inside if opened and opened.b not in row_of.values() else None),
        paced_steps(view, open_button),
        tag("div", view.spoiler(notes)),
        why_different(view, result),
    ]
    plots = [
        figure(view, pull_chart(result, view.hidden)),
        not view.hidden and figure(view, k_chart(result)),
        view.spoiler(more),
    ]
    return columns([inputs, view.spoiler(neighbour_table(view, result))], working, plots)


def clicks_to(result: Average) -> int:
    """The average and its clipping come on one click, as the headline gives both."""
    return len(result.steps) - (result.raw != result.value)


def raw_and_clipped(result: Average) -> float | str:
    if result.reason or result.raw == result.value:
        return result.value
    return f"{about(result.raw, 2)} → {shown(result.value)}"


def strongest_pull(result: Prediction) -> str:
    """How many neighbours there are, and which counts most."""
    return "".join(
        f"From {counted(len(result.chosen), 'neighbour')}. The most similar, {pull.name}, gave it "
        f"{shown(pull.rating)} and has {percent(pull.share, 0 if pull.share > 0.1 else 1)} of "
        "the say."
        for pull in result.pulls(1)
    )


def _against_truth(result: Prediction) -> str:
    clipped = " The formula left the scale, so its nearest end is used." * (
        result.raw != result.value
    )
    if isnan(result.known):
        return clipped
    how = "hidden first" if result.conventions.hide_known else "which the similarities have seen"
    return f"{clipped} The true rating is {shown(result.known)}, {how}."


def _controls(view: View, result: Prediction) -> Content:
    r, user, item = result.ratings, result.user, result.item
    peek = "Let the similarities see the known rating"
    return [
        controls.row(
            picker(view, "User", r, r.by_user, user, lambda row: aimed_at(row, item)),
            picker(view, "Item", r, r.by_item, item, lambda row: aimed_at(user, row)),
            conventions.measure_menu(view),
        ),
        conventions.power_slider(view),
        fold(
            "More options",
            controls.row(
                controls.number(view, "k", "Neighbours, k", "all"),
                controls.number(view, "min_shared", "Least shared ratings"),
            ),
            controls.checkbox(view, "centred", "Mean-centre: use gaps from each mean"),
            controls.checkbox(view, "keep_negative", "Keep negative neighbours"),
            not isnan(result.known)
            and controls.checkbox(view, "see_known", peek, not result.conventions.hide_known),
            conventions.similarity_options(view),
            scale_fields(view),
            style="rare",
        ),
    ]

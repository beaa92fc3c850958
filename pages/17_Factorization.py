"""Watch a model learn hidden tastes."""

import json
from typing import Any

import streamlit as st

from recsys_core import Ratings, RefusalError
from recsys_core.factorization import OF_ITEMS, REAL_DATA
from recsys_core.working.expression import Cell
from recsys_core.working.frames import Parameter
from recsys_core.working.numbers import digits_of, shown
from recsys_core.working.steps import Worked
from recsys_lab.calculators.selection import best_known, chosen_cell
from recsys_lab.calculators.training import Plan, Training, most_steps, plan_for, training_for
from recsys_lab.charts.training import contour_chart, cost_chart, error_chart, plane_chart
from recsys_lab.engine.bridge import calculator
from recsys_lab.engine.view import View
from recsys_lab.paths import ASSETS
from recsys_lab.state.examples import LECTURE
from recsys_lab.state.settings import DEFAULT, TRAINING, Settings, defaults
from recsys_lab.state.table import ratings_of
from recsys_lab.widgets import controls
from recsys_lab.widgets.layout import (
    card,
    columns,
    fold,
    handout,
    note,
    presets,
    progress_bar,
    small,
)
from recsys_lab.widgets.markup import Content, tag
from recsys_lab.widgets.matrix import Roles, editor
from recsys_lab.widgets.parts import figure
from recsys_lab.widgets.picker import picker
from recsys_lab.widgets.player import factor_tables, player_bar, product_tables
from recsys_lab.widgets.ratings_card import edit_buttons, ratings_card, scale_fields
from recsys_lab.widgets.working import answer, paced_steps

_FRESH = defaults(*TRAINING, "cell", "parameter", "data", "example", "single") | {"table": LECTURE}
RUNS = json.loads((ASSETS / "runs.json").read_bytes())
TRIES = {run["title"]: _FRESH | run["settings"] for run in RUNS}
_CLAIMS = [(DEFAULT.changed(**TRIES[run["title"]]), run["sentence"]) for run in RUNS]
_DECIDING = [name for name in (*TRAINING, "data", "table", "single") if name != "at_step"]


def lesson(view: View) -> Content:
    state = view.settings
    r = ratings_of(state.factorization.single) if state.factorization.one_rating else view.ratings
    plan, cell = plan_for(state, r), chosen_cell(view, r)
    if (
        len(r) >= REAL_DATA and state.prediction.cell is None
    ):  # one of the cells in the moving tables
        cell = best_known(r.by_user, 1)[0], best_known(r.by_item, 1)[0]
    view.tables["data"] = r
    inputs = _inputs(view, r, plan, cell)
    top = [presets(view, TRIES), tag("div.claim", _claim(state))]
    try:
        training = training_for(view, r, plan)
    except RefusalError as error:
        return [top, columns(inputs, note(str(error), style="warn"), None)]
    if training is None:
        return [top, columns(inputs, progress_bar("Training…"), None)]

    frame, run = training.frame_at(state.factorization.at_step), training.run
    step, parameter = training.timeline.steps[frame], _parameter(view, training, cell)
    paused = _working(view, training, step, cell, parameter)
    working = [
        player_bar(view, training, frame),
        tag("div", run.advice and note(run.advice, style="warn")),
        tag(
            "div.stages",
            small(
                tag("b", "1 Initialise"),
                " at step 0. ",
                tag("b", "2 Descend"),
                " by pressing Play. Pick any factor to see its update.",
            ),
            factor_tables(training, parameter),
            small(tag("b", "3 Predict."), " Pick any prediction to see it worked out."),
            product_tables(view, training, cell),
        ),
        tag("div.when-paused", paused),
    ]
    pair = _landscape_pair(parameter, cell)
    view.player["more"] = dict(
        zip(("across", "up"), map(training.timeline.path, pair), strict=True)
    )
    charts = [plane_chart(training), cost_chart(training), error_chart(training)]
    charts.insert(0 if state.factorization.one_rating else 3, contour_chart(training, *pair))
    if "held" in training.series and len(r) < REAL_DATA:
        charts.insert(0, charts.pop(2))
    plots = [figure(view, chart) for chart in charts]
    return [top, columns(inputs, working, plots, "plots-first.moving")]


def _claim(state: Settings) -> Content:
    """A preset's sentence, for as long as the settings are the preset's."""
    return [note(text) for preset, text in _CLAIMS if not preset.unlike(state).keys() & _DECIDING]


def _parameter(view: View, training: Training, cell: tuple[int, int]) -> Parameter:
    kind, row, factor = view.settings.factorization.parameter or ("x", cell[1], 0)
    values = training.run.kept[0].get(kind)
    place = (factor, row) if kind in ("x", "theta") else (row,)
    if values is None or any(
        index >= size for index, size in zip(place, values.shape, strict=True)
    ):
        return Parameter("x", (0, cell[1]))
    return Parameter(kind, place)


def _landscape_pair(chosen: Parameter, cell: tuple[int, int]) -> tuple[Parameter, Parameter]:
    """The chosen parameter, and the one that it meets in the chosen cell's prediction."""
    partner = {"x": "theta", "theta": "x", "b": "c", "c": "b"}[chosen.kind]
    return chosen, Parameter(
        partner, (*chosen.place[:-1], cell[1] if partner in OF_ITEMS else cell[0])
    )


def _working(
    view: View, training: Training, step: int, cell: tuple[int, int], parameter: Parameter
) -> Content:
    run = training.run
    r, descent = run.problem.ratings, run.descent(step)
    guess = run.explain(r.users[cell[0]], r.items[cell[1]], step)
    update = Worked(descent.update(parameter.kind), parameter.place)
    cost = Worked(descent.cost).last_step
    cost_steps = [*cost.sources.values(), cost]
    product = guess.steps[0]
    view.pace(guess, [product, *update.steps, *cost_steps], answer_at=1, about=cell)
    titles = {
        product: f"Step {step}: one prediction",
        update.steps[
            0
        ]: f"From step {step} to {step + 1}: {run.problem.parameter_name(*parameter)}",
        cost_steps[0]: f"Step {step}: the cost",
    }

    what = f"{r.by_user.name(cell[0])} on {r.by_item.name(cell[1])}, at step {step}"
    off_scale = len(guess.steps) > 1 and run.diverged_at is None
    clipped = f" Kept on the scale, the prediction is {shown(guess.value)}." * off_scale
    meaning = guess.reason or f"The cost at this step is {shown(cost.value)}.{clipped}"
    return [
        answer(view, what, guess.value if guess.reason else product.value, meaning, 2),
        paced_steps(view, title=titles.get),
        view.spoiler(
            handout(
                "The study note misprints two of these formulas. Its cost lacks the “− y”, and its "
                "θ update sums over users j where it should sum over items i."
            )
        ),
    ]


def _inputs(view: View, r: Ratings, plan: Plan, cell: tuple[int, int]) -> Content:
    state, real = view.settings, len(r) >= REAL_DATA
    user, item = cell
    roles = Roles(dict.fromkeys(plan.held, "held"), legend={"target": "chosen", "held": "held out"})
    roles.cells[cell] = f"target.{roles.cells.get(cell, '')}"
    starts = {"random": "Small random numbers", "zero": "All zero", "constant": "All 0.1"}
    starts_in_use: dict[Any, str] = (
        starts
        if isinstance(state.factorization.start, str)
        else {state.factorization.start: "As given", **starts}
    )
    limit = most_steps(r, plan.factors)
    knobs = [
        controls.row(
            controls.number(
                view, "rate", "Step size α", digits_of(plan.rate) if plan.rate else "auto"
            ),
            controls.number(view, "reg", "Penalty λ", digits_of(plan.reg)),
            controls.number(view, "steps", "Steps", str(plan.steps)),
            controls.number(view, "factors", "Factors"),
            controls.number(view, "seed", "Seed"),
        ),
        (state.factorization.steps or 0) > limit
        and note(f"On this much data a run stops after {limit} steps."),
        real
        and small(
            "A fifth of the ratings are held out. With α on auto, each parameter’s step is "
            "divided by its number of ratings."
        ),
        controls.checkbox(
            view, "biases", "Biases: a mean, and an offset for each user and item", plan.biases
        ),
    ]
    more = fold(
        "More options",
        controls.select(view, "start", "Start from", starts_in_use),
        not state.factorization.one_rating and scale_fields(view),
        style="rare",
    )
    if state.factorization.one_rating:
        back = controls.changer("Back to the matrix", defaults(*TRAINING))
        return card(
            "One rating",
            editor(view, "single"),
            edit_buttons(view, "single"),
            knobs,
            controls.row(back),
            more,
        )

    def aimed(user: int, item: int) -> dict[str, Any]:
        return {"cell": (user, item), "parameter": None}

    others = [held for held in state.factorization.held_out if held != cell]
    holding = cell in state.factorization.held_out
    toggle = controls.changer(
        "Train on it again" if holding else "Hold it out",
        {"held_out": others if holding else [*others, cell]},
    )
    chooser = controls.row(
        picker(view, "User", r, r.by_user, user, lambda row: aimed(row, item)),
        picker(view, "Item", r, r.by_item, item, lambda row: aimed(user, row)),
        not real and r.by_user.find(user, item) is not None and toggle,
    )
    raters = r.by_item.leading_cells(item)
    return ratings_card(
        view,
        roles,
        [Cell("ratings", *cell), *raters, *r.by_user.leading_cells(user)[:3]],
        knobs,
        chooser,
        more,
        pick=aimed,
    )


with st.container(key="heading", horizontal=True):
    st.title("Factorization", anchor=False, width="content")
    st.caption(
        "Each item gets a few hidden numbers x, its factors, and each user gets θ. Their product "
        "is the prediction. Gradient descent nudges them to fit the ratings."
    )
calculator(lesson)

"""Watch a model learn hidden tastes."""

import streamlit as st

from recsys_core.ratings import REAL_DATA
from recsys_core.working.numbers import digits_of
from recsys_lab import ui
from recsys_lab.calculators import factorization
from recsys_lab.calculators.plan import most_steps
from recsys_lab.state.settings import TRAINING, defaults

TEXT = ui.text_of("factorization")


def lesson(view: ui.View) -> ui.Content:
    part = factorization.chosen_part(view)
    run = factorization.result(view, [*TEXT["parts"]] if view.projector else [part])
    claim = ui.tag(
        "div.claim",
        (ui.note(TEXT["claims"][title]) for title in factorization.presets_in_use(view)),
    )
    plots = run.paused and [
        ui.tabs(view, "chart", TEXT["charts"], "Charts", factorization.chosen_chart(view, run)),
        factorization.picture(view, run),
        factorization.picture(view, run, "cost"),
    ]
    working = run.paused and [
        factorization.answer(view, run),
        not view.projector and ui.tabs(view, "part", TEXT["parts"], "The working", part),
        factorization.steps(view, run),
        view.spoiler(ui.handout(TEXT["handout"])),
    ]
    body = [
        ui.tag("div.card.bar", factorization.player(view, run), knobs(view, run)),
        factorization.edges(view, run) or ui.tag("div"),
        ui.tag("section.plots", plots, aria_label="Charts"),
        ui.tag("section.working.when-paused", working, aria_label="Working"),
        ui.tag("section.inputs.card", inputs(view, run), aria_label="Inputs"),
    ]
    return [ui.presets(view), claim, ui.tag("div.run" + ".revealed" * (not view.hidden), body)]


def knobs(view: ui.View, run: factorization.Run) -> ui.Content:
    plan = run.plan
    rate = digits_of(plan.rate) if plan.rate else "auto"
    do = "type_keeping_biases" if plan.biases and len(run.ratings) < REAL_DATA else "type_number"
    return ui.tag(
        "div.knobs",
        ui.select(view, "method", "Method", TEXT["methods"], at_step=0),
        plan.method == "descent" and ui.number(view, "rate", "Step size α", rate, do),
        ui.number(view, "reg", "Penalty λ", digits_of(plan.reg), do),
        ui.number(view, "factors", "Factors"),
        ui.number(view, "steps", "Steps", str(plan.steps)),
    )


def inputs(view: ui.View, run: factorization.Run) -> ui.Content:
    state, r, plan, cell = view.settings.factorization, run.ratings, run.plan, run.cell
    real, limit = len(r) >= REAL_DATA, most_steps(r, plan.factors, plan.method)
    given = {} if isinstance(state.start, str) else {state.start: "As typed"}
    hold = ui.select(view, "fixed", "Learn", {None: "Both Θ and X", **TEXT["fixed"]})
    options = [
        (state.steps or 0) > limit and ui.note(TEXT["cut_short"].format(limit=limit)),
        ui.row(hold, factorization.typing_button(view, run)),
        plan.start != state.start and ui.note(TEXT["misfit"]),
        ui.way_back(view, "start"),
        real and ui.tag("a", TEXT["to_map"], href=view.link("film-map")),
    ]
    rare = [
        ui.row(
            ui.select(view, "start", "Start from", given | TEXT["starts"]),
            ui.number(view, "seed", "Seed"),
        ),
        ui.checkbox(view, "biases", TEXT["biases"], plan.biases),
        real and ui.small(TEXT["real_data"]),
    ]
    matrix = factorization.matrix(view, run)
    if state.one_rating:
        back = ui.row(ui.changer("Back to the matrix", defaults(*TRAINING)))
        controls = ui.edit_buttons(view, "single"), options, back, ui.fold("More options", rare)
        return ui.inputs(ui.titled("One rating"), matrix, controls)
    text = "Train on it again" if cell in state.held_out else "Hold it out"
    toggle = ui.changer(text, {"held_out": sorted({*state.held_out} ^ {cell})})
    testable = not real and r.by_user.has(*cell)
    chooser = ui.row(ui.cell_pickers(view, r, cell, factorization.aimed_at), testable and toggle)
    more = ui.fold("More options", rare, ui.scale_fields(view))
    return ui.ratings_inputs(view, matrix, options, chooser, more)


with st.container(key="heading", horizontal=True):
    st.title("Factorization", anchor=False, width="content")
    st.caption(TEXT["intro"])
ui.calculator(lesson)

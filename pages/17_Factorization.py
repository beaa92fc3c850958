"""Watch a model learn hidden tastes."""

import streamlit as st

from recsys_core.ratings import REAL_DATA
from recsys_core.working.numbers import digits_of
from recsys_lab import ui
from recsys_lab.calculators import factorization
from recsys_lab.calculators.training import most_steps
from recsys_lab.lessons import presets_of
from recsys_lab.state.settings import DEFAULT, TRAINING, defaults

TEXT = ui.text_of("factorization")
PRESETS = {title: DEFAULT.changed(**one) for title, one in presets_of("factorization").items()}
DECIDING = {*TRAINING, "data", "table", "single"} - {"at_step"}


def lesson(view: ui.View) -> ui.Content:
    run = factorization.result(view)
    same = (name for name in PRESETS if not PRESETS[name].unlike(view.settings).keys() & DECIDING)
    claim = ui.tag("div.claim", (ui.note(TEXT["claims"][title]) for title in same))
    working = [factorization.player(view, run), run.paused and stages(view, run)]
    plots = [factorization.picture(view, run), factorization.more_pictures(view, run)]
    body = ui.columns(inputs(view, run), working, plots, "plots-first.moving")
    return [ui.presets(view), claim, body]


def stages(view: ui.View, run: factorization.Run) -> ui.Content:
    one, two, three = ([ui.tag("b", name), f" {how} "] for name, how in TEXT["stages"].items())
    tables = [ui.small(one, two), factorization.factors(view, run)]
    tables += [ui.small(three), factorization.products(view, run)]
    paused = [factorization.answer(view, run), factorization.steps(view, run)]
    handout = view.spoiler(ui.handout(TEXT["handout"]))
    return [ui.tag("div.stages", tables), ui.tag("div.when-paused", paused, handout)]


def inputs(view: ui.View, run: factorization.Run) -> ui.Content:
    state, r, plan, cell = view.settings.factorization, run.ratings, run.plan, run.cell
    real, limit = len(r) >= REAL_DATA, most_steps(r, plan.factors)
    numbers = ui.row(
        ui.number(view, "rate", "Step size α", digits_of(plan.rate) if plan.rate else "auto"),
        ui.number(view, "reg", "Penalty λ", digits_of(plan.reg)),
        ui.number(view, "steps", "Steps", str(plan.steps)),
        ui.number(view, "factors", "Factors"),
        ui.number(view, "seed", "Seed"),
    )
    cut = (state.steps or 0) > limit and ui.note(TEXT["cut_short"].format(limit=limit))
    biases = ui.checkbox(view, "biases", TEXT["biases"], plan.biases)
    knobs = [numbers, cut, real and ui.small(TEXT["real_data"]), biases]
    given = {} if isinstance(state.start, str) else {state.start: "As given"}
    start = ui.select(view, "start", "Start from", given | TEXT["starts"])
    more = ui.fold("More options", start, not state.one_rating and ui.scale_fields(view))
    matrix = factorization.matrix(view, run)
    if state.one_rating:
        back = ui.row(ui.changer("Back to the matrix", defaults(*TRAINING)))
        return ui.card("One rating", matrix, ui.edit_buttons(view, "single"), knobs, back, more)
    text = "Train on it again" if cell in state.held_out else "Hold it out"
    toggle = ui.changer(text, {"held_out": sorted({*state.held_out} ^ {cell})})
    testable = not real and r.by_user.has(*cell)
    chooser = ui.row(ui.cell_pickers(view, r, cell, factorization.aimed_at), testable and toggle)
    return ui.ratings_card(view, matrix, knobs, chooser, more)


with st.container(key="heading", horizontal=True):
    st.title("Factorization", anchor=False, width="content")
    st.caption(TEXT["intro"])
ui.calculator(lesson)

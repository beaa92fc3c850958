"""Finding the one wrong step in a worked solution."""

from recsys_core.practice import TOPICS
from recsys_core.working.steps import Step

from .. import ui
from ..widgets.mathml import cell_keys, formula, substitution
from ..widgets.spelling import Spelling
from .attempts import current_slip
from .statement import asked_card

TEXT = ui.text_of("quiz")


def slip_tab(view: ui.View) -> ui.Content:
    state = view.settings.quiz
    (problem, steps, wrong, why), picked = current_slip(state), state.slip_pick
    spelling = Spelling([*steps, problem.steps[wrong]])

    def written(step: Step) -> ui.Html:
        return ui.tag("div.numbers", substitution(step, spelling))

    def offered(place: int, step: Step) -> ui.Html:
        button = ui.button([ui.tag("b", step.name), written(step)], "pick_step", place)
        return ui.tag("li", button, data_cells=cell_keys(step.cells))

    def told(place: int, step: Step) -> ui.Html:
        name, said, style = step.name + " (your answer)" * (place == picked), [], ""
        if place == wrong:
            right = problem.steps[place]
            name, style = f"The slip: {name}", "right" if place == picked else "slip"
            mended = ui.tag("div.numbers", formula(right.formula), substitution(right, spelling))
            said = [ui.tag("span", f"{why} It should be:"), mended]
        elif place == picked:
            same = step.value == problem.steps[place].value
            said, style = [ui.tag("span", TEXT["sound" if same else "carried"])], "wrong"
        return ui.tag(f"li.told.{style}", ui.tag("b", name), written(step), said)

    if picked is None:
        about = ui.tag("p", TEXT["slips"])
        body = [about, ui.tag("ol.choices.lines", map(offered, range(len(steps)), steps))]
    else:
        found = picked == wrong
        outcome = ui.note(TEXT["found" if found else "missed"], style="good" if found else "warn")
        onward = ui.button("Next working →", "new_slip", problem.topic, style="primary")
        lines = ui.tag("ol.choices.lines", map(told, range(len(steps)), steps))
        body = [ui.tag("div", outcome, data_arrive=True, tabindex=-1), lines, ui.row(onward)]
    heading = f"{TOPICS[problem.topic].title}, working {problem.seed}"
    key = f"{problem.topic}{problem.seed}{picked}"
    working = ui.tag("div.stack", ui.card("Which step is wrong?", body), data_key=key)
    return ui.tag("div.beside.quiz", asked_card(problem, heading, "new_slip"), working)

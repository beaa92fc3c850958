"""Working a generated problem, step by step."""

from recsys_core import diagnose
from recsys_core.practice import NEIGHBOURS, Mark, Problem, mark, score
from recsys_core.working.steps import Step

from .. import ui
from ..classroom.asking import about_result
from ..exports import grid_lines
from ..widgets.controls import asking, text_box
from ..widgets.mathml import cell_keys, formula, substitution
from ..widgets.why_different import explanations
from .attempts import SOLUTION, answers_to, current_problem, is_finished
from .opening import calculator_link
from .statement import asked_card, left_out, neighbour_buttons, statement, verdict

TEXT = ui.text_of("quiz")
_WAYS = {False: "Step by step", True: "Final value only"}


def problem_tab(view: ui.View) -> ui.Content:
    problem = current_problem(view.settings.quiz)
    view.tables["data"] = [line for table in problem.tables for line in grid_lines(*table[:4])]
    own = view.settings.quiz.own_problem
    heading = f"{problem.title}, {'set for you' if own else f'problem {problem.seed}'}"
    asked = asked_card(problem, heading, "new_problem")
    body = [] if view.projector else [_form(view, problem)]
    if view.projector:
        view.pace(problem.result, problem.steps)
        view.question = lambda: about_result(heading, statement(problem), problem.result)
        chosen = {step: left_out(problem) for step in problem.steps if step.quantity.role == "top"}
        answer = ui.answer(view, problem.steps[-1].name, problem.value, "")
        body = [answer, ui.paced_steps(view, chosen.get)]
    elif view.settings.quiz.hints == SOLUTION:
        view.pace(problem.result, problem.steps)
        body.append(ui.card("The full solution", solution(view, problem, ui.paced_steps(view))))
    key = f"{problem.topic}{problem.seed}"
    return ui.tag("div.beside.quiz", asked, ui.tag("div.stack", body, data_key=key))


def solution(view: ui.View, problem: Problem, steps: ui.Html) -> ui.Content:
    link = ui.tag("a.button", "Open it in the calculator", href=calculator_link(view, problem))
    return [left_out(problem), steps, ui.row(link)]


def _form(view: ui.View, problem: Problem) -> ui.Html:
    state, steps = view.settings.quiz, {step.name: step for step in problem.steps}
    typed, checked = (answers_to(problem, state, given) for given in (state.answers, state.marked))
    marks, asked = mark(problem, checked), problem.asked[-1 if state.final_only else 0 :]
    # Hints are for the first step that has not yet earned its mark.
    earned = {name for name, one in marks.items() if one.is_earned}
    stuck = next((name for name in asked if name not in earned), asked[-1])
    hinted = problem.asked if state.final_only else [stuck]
    hints = 0 < state.hints < SOLUTION and [_hint(problem, n, state.hints) for n in hinted]

    def line(name: str) -> ui.Html:
        text, cells = typed.get(name, ""), None
        given = marks.get(name) if text == checked.get(name) else None
        if problem.choice and name == NEIGHBOURS:
            control = neighbour_buttons(problem.choice, text, "toggle_neighbour")
            feedback: ui.Content = verdict(given) if given else None
        else:
            box, _ = text_box(view, text, "answer_step", name, maxlength=200, autocapitalize="off")
            control = ui.tag("label", ui.tag("b", name), box)
            feedback = _feedback(problem, steps[name], text, marks) if given else None
            # The cells that an average lights up are the neighbours'.
            if not problem.choice or problem.working_of(steps[name])[0] is not problem.result:
                cells = cell_keys(steps[name].cells)
        parts = control, ui.tag("div", feedback, aria_live="polite"), name == stuck and hints
        return ui.tag(f"li.ask.{given.verdict if given else ''}", parts, data_cells=cells)

    finished, total = typed == checked and is_finished(problem, marks), len(asked)
    share = score(problem, marks) if finished else 0
    buttons = ui.row(
        ui.tag("button.primary", "Check", type="submit"),
        state.hints < SOLUTION and ui.button(TEXT["hints"][state.hints], "hint"),
        finished and ui.button("Next problem →", "new_problem", problem.topic),
    )
    uncounted = state.hints == SOLUTION and not state.own_problem and TEXT["uncounted"]
    said = f"{round(share * total)} of {total} marks. "
    result = ui.note(said, uncounted, style="good" * (share == 1))
    asks = ui.tabs(view, "final_only", _WAYS, "How to answer"), ui.tag("ol.asks", map(line, asked))
    costly = state.hints == SOLUTION - 1 and not (finished or state.own_problem)
    below = (
        ui.small(TEXT["forms"]),
        buttons,
        costly and ui.small(TEXT["costly"]),
        finished and result,
    )
    return ui.tag("form.card", asks, below, **asking("check_answers"))


def _hint(problem: Problem, name: str, level: int) -> ui.Html:
    step = next((step for step in problem.steps if step.name == name), None)
    if step is None:
        return ui.tag("div.hint", TEXT["choosing"], level > 1 and left_out(problem))
    numbers = level > 1 and ui.tag("div.numbers", substitution(step, with_result=False))
    return ui.tag("div.hint", formula(step.formula), numbers)


def _feedback(problem: Problem, step: Step, typed: str, marks: dict[str, Mark]) -> ui.Content:
    given, (working, goal) = marks[step.name], problem.working_of(step)
    free = given.verdict == "unreadable" and ui.small("That cost no attempt.")
    found = diagnose(working, typed, goal) if given.verdict == "wrong" else []
    # A method that goes astray at another step was either ruled out there, or explained there.
    others = marks.keys() - {step.name}
    found = [one for one in found if not (one.theirs and one.theirs.name in others)]
    return [verdict(given), free, explanations(found, telling=False)]

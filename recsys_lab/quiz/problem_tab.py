"""Working a generated problem, step by step."""

from recsys_core import diagnose
from recsys_core.practice import TOPICS, Mark, Problem, mark, score
from recsys_core.working.steps import Step

from .. import ui
from ..classroom.asking import about_result
from ..files.exports import grid_lines
from ..widgets.controls import asking, text_box
from ..widgets.mathml import cell_keys, formula, substitution
from ..widgets.why_different import explanations
from .attempts import SOLUTION, answers_to, current_problem, is_finished
from .statement import calculator_link, left_out, statement

TEXT = ui.text_of("quiz")
SIGNS = {"right": "✓", "follows": "✓", "wrong": "✗", "unreadable": "?"}
_WAYS = {False: "Step by step", True: "Final value only"}


def problem_tab(view: ui.View) -> ui.Content:
    problem = current_problem(view.settings.quiz)
    view.tables["data"] = [line for table in problem.tables for line in grid_lines(*table[:4])]
    titles = ((name, topic.title) for name, topic in TOPICS.items())
    topics = ui.menu(titles, problem.topic, "new_problem")
    chooser = ui.labelled("Topic", topics), ui.button("New problem", "new_problem", problem.topic)
    heading = f"{TOPICS[problem.topic].title}, problem {problem.seed}"
    title = ui.tag("h2", heading)
    asked = ui.tag("div.pinned", ui.card(None, ui.row(chooser), title, statement(problem)))
    body = [] if view.projector else [_form(view, problem)]
    if view.projector:
        view.pace(problem.result)
        view.question = lambda: about_result(heading, statement(problem), problem.result)
        body = [ui.answer(view, problem.steps[-1].name, problem.value, ""), ui.paced_steps(view)]
    elif view.settings.quiz.hints == SOLUTION:
        view.pace(problem.result)
        link = ui.tag("a.button", "Open it in the calculator", href=calculator_link(view, problem))
        solution = left_out(problem), ui.paced_steps(view), ui.row(link)
        body.append(ui.card("The full solution", solution))
    key = f"{problem.topic}{problem.seed}"
    return ui.tag("div.beside.quiz", asked, ui.tag("div.stack", body, data_key=key))


def _form(view: ui.View, problem: Problem) -> ui.Html:
    state = view.settings.quiz
    typed, checked = (answers_to(problem, state, given) for given in (state.answers, state.marked))
    marks, steps = mark(problem, checked), problem.steps[-1:] if state.final_only else problem.steps
    # Hints are for the first step that has not yet earned its mark.
    earned = {name for name, one in marks.items() if one.verdict in ("right", "follows")}
    stuck = next((step for step in steps if step.name not in earned), steps[-1])
    hinted = problem.steps if state.final_only else [stuck]
    hints = 0 < state.hints < SOLUTION and [_hint(step, state.hints) for step in hinted]

    def line(step: Step) -> ui.Html:
        text = typed.get(step.name, "")
        given = marks.get(step.name) if text == checked.get(step.name) else None
        box, _ = text_box(view, text, "answer_step", step.name, maxlength=200, autocapitalize="off")
        feedback = _feedback(problem, step, text, marks) if given else None
        label = ui.tag("label", ui.tag("b", step.name), box)
        parts = label, ui.tag("div", feedback, aria_live="polite")
        style = f"li.ask.{given.verdict if given else ''}"
        return ui.tag(style, parts, step is stuck and hints, data_cells=cell_keys(step.cells))

    finished, total = typed == checked and is_finished(problem, marks), len(steps)
    share = score(problem, marks) if finished else 0
    buttons = ui.row(
        ui.tag("button.primary", "Check", type="submit"),
        state.hints < SOLUTION and ui.button(TEXT["hints"][state.hints], "hint"),
        finished and ui.button("Next problem →", "new_problem", problem.topic),
    )
    result = ui.note(f"{round(share * total)} of {total} marks.", style="good" * (share == 1))
    asks = ui.tabs(view, "final_only", _WAYS, "How to answer"), ui.tag("ol.asks", map(line, steps))
    below = ui.small(TEXT["forms"]), buttons, finished and result
    return ui.tag("form.card", asks, below, **asking("check_answers"))


def _hint(step: Step, level: int) -> ui.Html:
    numbers = level > 1 and ui.tag("div.numbers", substitution(step, with_result=False))
    return ui.tag("div.hint", formula(step.formula), numbers)


def _feedback(problem: Problem, step: Step, typed: str, marks: dict[str, Mark]) -> ui.Content:
    given = marks[step.name]
    text = given.text + " That cost no attempt." * (given.verdict == "unreadable")
    found = diagnose(problem.result, typed, step) if given.verdict == "wrong" else []
    # A method that goes astray at a step that the student got right cannot be theirs.
    right = {name for name, one in marks.items() if one.verdict == "right"}
    found = [one for one in found if not (one.theirs and one.theirs.name in right)]
    return [ui.tag("p.verdict", f"{SIGNS[given.verdict]} {text}"), explanations(found)]

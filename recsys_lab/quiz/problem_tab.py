"""Working a generated problem, step by step."""

from recsys_core import diagnose
from recsys_core.practice import TOPICS, Mark, Problem, mark, score
from recsys_core.working.steps import Step

from ..engine.view import View
from ..files.exports import grid_lines
from ..widgets import controls
from ..widgets.layout import card, note, small
from ..widgets.markup import Content, Html, tag
from ..widgets.mathml import cell_keys, formula, substitution
from ..widgets.why_different import explanations
from ..widgets.working import answer, paced_steps
from .attempts import SOLUTION, answers_to, current_problem
from .statement import calculator_link, left_out, statement

_SIGNS = {"right": "✓", "follows": "✓", "wrong": "✗", "unreadable": "?"}
_HINTS = ("Hint: the formula", "Hint: the numbers put in", "Show the full solution")


def problem_tab(view: View) -> Content:
    problem = current_problem(view.settings)
    view.tables["data"] = [line for table in problem.tables for line in grid_lines(*table[:4])]
    topics = ((name, topic.title) for name, topic in TOPICS.items())
    chooser = controls.row(
        controls.labelled("Topic", controls.menu(topics, problem.topic, "new_problem")),
        controls.button("New problem", "new_problem", problem.topic),
    )
    asked = card(
        None,
        chooser,
        tag("h2", f"{TOPICS[problem.topic].title}, problem {problem.seed}"),
        statement(problem),
    )
    body = (
        _for_the_class(view, problem) if view.settings.display.projector else _form(view, problem)
    )
    return tag(
        "div.beside.quiz",
        tag("div.pinned", asked),
        tag("div.stack", body, data_key=f"{problem.topic}{problem.seed}"),
    )


def _for_the_class(view: View, problem: Problem) -> Content:
    view.pace(problem.result)
    return [answer(view, problem.steps[-1].name, problem.value, ""), paced_steps(view)]


def _form(view: View, problem: Problem) -> Content:
    state = view.settings
    typed, checked = (
        answers_to(problem, state, state.quiz.answers),
        answers_to(problem, state, state.quiz.marked),
    )
    marks = mark(problem, checked)
    steps = problem.steps[-1:] if state.quiz.final_only else problem.steps
    # Hints are for the first step that has not yet earned its mark.
    earned = {name for name, one in marks.items() if one.verdict in ("right", "follows")}
    stuck = next((step for step in steps if step.name not in earned), steps[-1])
    hinted = problem.steps if state.quiz.final_only else [stuck]

    def line(step: Step) -> Html:
        text = typed.get(step.name, "")
        given = marks.get(step.name) if text == checked.get(step.name) else None
        box, _ = controls.text_box(
            view, text, "answer_step", step.name, maxlength=200, autocapitalize="off"
        )
        hints = (
            step is stuck
            and 0 < state.quiz.hints < SOLUTION
            and [_hint(s, state.quiz.hints) for s in hinted]
        )
        return tag(
            f"li.ask.{given.verdict if given else ''}",
            tag("label", tag("b", step.name), box),
            tag(
                "div", _feedback(problem, step, text, marks) if given else None, aria_live="polite"
            ),
            hints,
            data_cells=cell_keys(step.cells),
        )

    finished = problem.steps[-1].name in marks and typed == checked
    finished = finished and all(one.verdict != "unreadable" for one in marks.values())
    total = len(steps)
    form = tag(
        "form.card",
        controls.tabs(
            view, "final_only", {False: "Step by step", True: "Final value only"}, "How to answer"
        ),
        tag("ol.asks", map(line, steps)),
        small("Give two decimals or more. Forms such as 0,92, 7/3 and sqrt(30) are fine."),
        controls.row(
            tag("button.primary", "Check", type="submit"),
            state.quiz.hints < SOLUTION and controls.button(_HINTS[state.quiz.hints], "hint"),
            finished and controls.button("Next problem →", "new_problem", problem.topic),
        ),
        finished
        and note(
            f"{round(score(problem, marks) * total)} of {total} marks.",
            style="good" if score(problem, marks) == 1 else "",
        ),
        **controls.asking("check_answers"),
    )
    if state.quiz.hints < SOLUTION:
        return form
    view.pace(problem.result)
    opener = tag("a.button", "Open it in the calculator", href=calculator_link(view, problem))
    return [
        form,
        card("The full solution", left_out(problem), paced_steps(view), controls.row(opener)),
    ]


def _hint(step: Step, level: int) -> Html:
    return tag(
        "div.hint",
        formula(step.formula),
        level > 1 and tag("div.numbers", substitution(step, with_result=False)),
    )


def _feedback(problem: Problem, step: Step, typed: str, marks: dict[str, Mark]) -> Content:
    given = marks[step.name]
    text = given.text + " That cost no attempt." * (given.verdict == "unreadable")
    found = diagnose(problem.result, typed, step) if given.verdict == "wrong" else []
    # A method that goes astray at a step that the student got right cannot be theirs.
    right = {name for name, one in marks.items() if one.verdict == "right"}
    found = [one for one in found if not (one.theirs and one.theirs.name in right)]
    return [tag("p.verdict", f"{_SIGNS[given.verdict]} {text}"), explanations(found)]

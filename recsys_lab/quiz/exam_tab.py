"""The mock exam, and its review."""

from recsys_core import diagnose
from recsys_core.practice import Problem

from .. import ui
from ..widgets.why_different import explanations
from .bank import Concept
from .concept_tab import explained
from .exam import QUESTIONS, exam_paper, exam_score
from .statement import statement

TEXT = ui.text_of("quiz")


def exam_tab(view: ui.View) -> ui.Content:
    state = view.settings.quiz
    text = "Start a new exam" if state.exam_done else "Start"
    start = ui.row(ui.button(text, "start_exam", style="primary"))
    if state.exam is None:
        about = ui.tag("p", TEXT["exam"].format(QUESTIONS))
        return ui.card("Mock exam", about, start, style="narrow")
    paper, show = exam_paper(state), _review if state.exam_done else _asked
    cards = [show(view, number, *pair) for number, pair in enumerate(paper, 1)]
    if not state.exam_done:
        text = f"Finish, with {len(state.exam_answers)} of {len(paper)} answered"
        finish = ui.row(ui.button(text, "finish_exam", style="primary"))
        return ui.tag("div.stack.narrow", cards, finish, data_key=f"exam {state.exam}")
    right = sum(exam_score(*pair) == 1 for pair in paper)
    result = ui.card(f"You scored {right} of {len(paper)}", ui.tag("p", TEXT["after_exam"]), start)
    result = ui.tag("div", result, data_arrive=True, tabindex=-1)
    return ui.tag("div.stack.narrow", result, cards, data_key="review")


def _asked(view: ui.View, number: int, question: Concept | Problem, typed: str) -> ui.Html:
    title, action = f"Question {number}", ("answer_exam", number)
    if isinstance(question, Problem):
        box = ui.field(view, f"Your answer to question {number}", typed, *action, maxlength=200)
        unreadable = exam_score(question, typed) is None and ui.fault("That is not a number.")
        return ui.card(title, statement(question), box, unreadable)
    order = question.shuffled(view.settings.quiz.exam or 0)
    texts = {str(place): question.choices[place].text for place in order}
    buttons = (ui.button(text, *action, p, pressed=typed == p) for p, text in texts.items())
    choices = ui.tag("ol.choices", (ui.tag("li", button) for button in buttons))
    return ui.card(title, ui.tag("p.question", question.text), choices)


def _review(view: ui.View, number: int, question: Concept | Problem, typed: str) -> ui.Html:
    share = exam_score(question, typed)
    title = f"Question {number}: {'✓ right' if share else '✗ wrong' if typed else '✗ not answered'}"
    if isinstance(question, Concept):
        picked = {str(place): place for place in range(len(question.choices))}.get(typed)
        why = explained(view, question, picked, view.settings.quiz.exam or 0)
        return ui.card(title, ui.tag("p.question", question.text), why)
    yours = typed and ui.note(f"You answered {typed}.", style="good" if share else "warn")
    why = typed and share == 0 and explanations(diagnose(question.result, typed))
    steps = ui.step_list(question.steps)
    solution = ui.fold("The full solution", steps, style="", opened=not share)
    return ui.card(title, statement(question), yours, why, solution)

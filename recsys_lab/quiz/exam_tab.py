"""The mock exam, and its review."""

from itertools import starmap

from recsys_core import diagnose
from recsys_core.practice import NEIGHBOURS, Mark, Problem

from .. import ui
from ..widgets.why_different import explanations
from .bank import Concept
from .concept_tab import explained
from .exam import QUESTIONS, Answered, exam_marks, exam_paper, exam_score
from .problem_tab import solution
from .statement import neighbour_buttons, statement, verdict

TEXT = ui.text_of("quiz")


def exam_tab(view: ui.View) -> ui.Content:
    state = view.settings.quiz
    text = "Start a new exam" if state.exam_done else "Start"
    start = ui.row(ui.button(text, "start_exam", style="primary"))
    if state.exam is None:
        about = ui.tag("p", TEXT["exam"].format(QUESTIONS))
        return ui.card("Mock exam", about, start, style="narrow")
    paper, show = exam_paper(state), _review if state.exam_done else _asked
    cards = [show(view, number, answered) for number, answered in enumerate(paper, 1)]
    if not state.exam_done:
        text = f"Finish, with {sum(bool(one.typed) for one in paper)} of {len(paper)} answered"
        finish = ui.row(ui.button(text, "finish_exam", style="primary"))
        return ui.tag("div.stack.narrow", cards, finish, data_key=f"exam {state.exam}")
    title = f"You scored {sum(exam_score(*one) or 0 for one in paper):g} of {len(paper)}"
    result = ui.card(title, ui.tag("p", TEXT["after_exam"]), start)
    result = ui.tag("div", result, data_arrive=True, tabindex=-1)
    return ui.tag("div.stack.narrow", result, cards, data_key="review")


def _asked(view: ui.View, number: int, answered: Answered) -> ui.Html:
    question, typed, neighbours = answered
    title, action = f"Question {number}", ("answer_exam", number)
    if isinstance(question, Problem):
        label = f"Your answer to question {number}, to two decimals or more"
        box = ui.field(view, label, typed, *action, maxlength=200)
        unreadable = exam_score(question, typed) is None and ui.fault("That is not a number.")
        choice, toggle = question.choice, ("toggle_in_exam", number)
        pick = neighbour_buttons(choice, neighbours, *toggle) if choice else None
        return ui.card(title, statement(question), pick, box, unreadable)
    order = question.shuffled(view.settings.quiz.exam or 0)
    texts = {str(place): question.choices[place].text for place in order}
    buttons = (ui.button(text, *action, p, pressed=typed == p) for p, text in texts.items())
    choices = ui.tag("ol.choices", (ui.tag("li", button) for button in buttons))
    return ui.card(title, ui.tag("p.question", question.text), choices)


def _review(view: ui.View, number: int, answered: Answered) -> ui.Html:
    (question, typed, neighbours), share = answered, exam_score(*answered)
    outcome = "✓ right" if share == 1 else "half marks" if share else "✗ wrong"
    title = f"Question {number}: {outcome if typed or neighbours else '✗ not answered'}"
    if isinstance(question, Concept):
        picked = {str(place): place for place in range(len(question.choices))}.get(typed)
        why = explained(view, question, picked, view.settings.quiz.exam or 0)
        return ui.card(title, ui.tag("p.question", question.text), why)
    chosen = " and ".join(neighbours.splitlines())

    def line(name: str, given: Mark) -> ui.Html:
        said = f"You chose {chosen}." if name == NEIGHBOURS else f"You answered {typed}."
        wrong = name != NEIGHBOURS and given.verdict == "wrong"
        why = wrong and explanations(diagnose(question.result, typed))
        return ui.tag(f"li.ask.{given.verdict}", ui.tag("b", said), verdict(given), why)

    yours = ui.tag("ol.asks", starmap(line, exam_marks(question, typed, neighbours).items()))
    steps = solution(view, question, ui.step_list(question.steps))
    fold = ui.fold("The full solution", steps, style="", opened=share != 1)
    return ui.card(title, statement(question), yours, fold)

"""The mock exam, and its review."""

from recsys_core import diagnose
from recsys_core.practice import Problem

from ..engine.view import View
from ..widgets import controls
from ..widgets.layout import card, fold, note
from ..widgets.markup import Content, Html, tag
from ..widgets.why_different import explanations
from ..widgets.working import step_list
from .bank import Concept
from .concept_tab import explained
from .exam import QUESTIONS, exam_questions, exam_score
from .statement import statement


def exam_tab(view: View) -> Content:
    state = view.settings.quiz
    start = controls.button(
        "Start a new exam" if state.exam_done else "Start", "start_exam", style="primary"
    )
    if state.exam is None:
        about = (
            f"{QUESTIONS} questions, half on ideas and half to work out. There are no hints, "
            "and the marks come at the end."
        )
        return card("Mock exam", tag("p", about), controls.row(start), style="narrow")
    questions, answers = exam_questions(state.exam), dict(state.exam_answers)
    typed = [answers.get(str(number), "") for number in range(1, len(questions) + 1)]
    show = _review if state.exam_done else _asked
    cards = [
        show(view, number, *pair)
        for number, pair in enumerate(zip(questions, typed, strict=True), 1)
    ]
    if not state.exam_done:
        finish = controls.button(
            f"Finish, with {len(answers)} of {len(questions)} answered",
            "finish_exam",
            style="primary",
        )
        return tag("div.stack.narrow", cards, controls.row(finish), data_key=f"exam {state.exam}")
    right = sum(exam_score(*pair) == 1 for pair in zip(questions, typed, strict=True))
    result = card(
        f"You scored {right} of {len(questions)}",
        tag("p", "What you missed is now in your queue, under Progress."),
        controls.row(start),
    )
    return tag(
        "div.stack.narrow",
        tag("div", result, data_arrive=True, tabindex=-1),
        cards,
        data_key="review",
    )


def _asked(view: View, number: int, question: Concept | Problem, typed: str) -> Html:
    if isinstance(question, Problem):
        box = controls.field(
            view, f"Your answer to question {number}", typed, "answer_exam", number, maxlength=200
        )
        unreadable = exam_score(question, typed) is None and controls.fault("That is not a number.")
        return card(f"Question {number}", statement(question), box, unreadable)
    choices = (
        tag(
            "li",
            controls.button(
                question.choices[place].text,
                "answer_exam",
                number,
                str(place),
                pressed=typed == str(place),
            ),
        )
        for place in question.shuffled(view.settings.quiz.exam or 0)
    )
    return card(f"Question {number}", tag("p.question", question.text), tag("ol.choices", choices))


def _review(view: View, number: int, question: Concept | Problem, typed: str) -> Html:
    share = exam_score(question, typed)
    title = f"Question {number}: {'✓ right' if share else '✗ wrong' if typed else '✗ not answered'}"
    if isinstance(question, Concept):
        picked = next(
            (place for place in range(len(question.choices)) if str(place) == typed), None
        )
        return card(
            title,
            tag("p.question", question.text),
            explained(view, question, picked, view.settings.quiz.exam or 0),
        )
    return card(
        title,
        statement(question),
        typed and note(f"You answered {typed}.", style="good" if share else "warn"),
        typed and share == 0 and explanations(diagnose(question.result, typed)),
        fold("The full solution", step_list(question.steps), style="", opened=not share),
    )

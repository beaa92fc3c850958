"""From whatever is on the projector to a question for the phones."""

from math import isclose, isnan

from recsys_core import Ratings
from recsys_core.long_tail import MissedShare
from recsys_core.prediction import Average, Prediction
from recsys_core.similarities import Similarity
from recsys_core.working.numbers import shown
from recsys_core.working.steps import Worked

from ..engine.view import View
from ..widgets.layout import small
from ..widgets.markup import Content
from ..widgets.parts import cells_used
from ..widgets.tables import scrolling, table
from .question import Question, about_number

MOST_LINES = 12


def givens(view: View, result: Worked | None) -> Content:
    """What a student needs on their phone to work the answer out."""
    if isinstance(result, Similarity | Prediction):
        rules = result.conventions
        return [
            cells_used(result),
            small(
                rules.of_prediction() if isinstance(result, Prediction) else rules.of_similarity()
            ),
        ]
    if matrix := result is not None and cells_used(result):
        return matrix
    data = view.tables.get("data")
    if data is None or isinstance(data, Ratings) or len(data) > MOST_LINES:
        return small("Look at the projector.")
    head, *lines = (
        [cell if isinstance(cell, str) else "" if cell is None else shown(cell) for cell in line]
        for line in data
    )
    return scrolling("The data", table("grid.wordy", head, lines))


def about_result(title: str, statement: Content, result: Worked) -> Question:
    scale = result.scale if isinstance(result, Average) else None
    return about_number(title, statement, result, scale, isinstance(result, MissedShare))


def can_ask(view: View) -> bool:
    result = view.result
    return view.question is not None or (result is not None and not isnan(result.value))


def question_on(view: View) -> Question:
    if view.question:
        question: Question = view.question()
        return question
    assert view.result is not None
    return about_result(_title(view, view.result), givens(view, view.result), view.result)


def has_changed(view: View, asked: Question) -> bool:
    """Whether a calculator still asks this, but of numbers that give another answer."""
    result = None if view.question else view.result
    if result is None or _title(view, result) != asked.title:
        return False
    return not isclose(result.value, asked.value, abs_tol=1e-9)


def _title(view: View, result: Worked) -> str:
    return f"{view.headline or result.last_step.name} = ?"

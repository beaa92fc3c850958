"""A problem as the student reads it."""

from typing import Any

from recsys_core.practice import NEIGHBOURS, TOPICS, Mark, Problem
from recsys_core.practice.choice import NeighbourChoice
from recsys_core.practice.problems import cell_text
from recsys_core.practice.topics import Figures

from ..widgets.controls import button, labelled, menu, row
from ..widgets.layout import card
from ..widgets.markup import Content, Html, tag
from ..widgets.tables import lit, table

SIGNS = {"right": "✓", "follows": "✓", "wrong": "✗", "unreadable": "?"}


def statement(problem: Problem) -> Content:
    return [
        tag("p.question", problem.text),
        tag("div.figures", map(_figures, problem.tables), tabindex=0),
        tag("p.small", tag("b", "Convention: "), problem.convention),
    ]


def asked_card(problem: Problem, heading: str, draw: str) -> Html:
    """The problem, under the controls that `draw` another."""
    topics = menu(((name, topic.title) for name, topic in TOPICS.items()), problem.topic, draw)
    chooser = row(labelled("Topic", topics), button("New problem", draw, problem.topic))
    return tag("div.pinned", card(None, chooser, tag("h2", heading), statement(problem)))


def left_out(problem: Problem) -> Content:
    """Who the neighbours are, and why each of the others is not."""
    if not (choice := problem.choice):
        return None
    chosen = tag("b", f"{NEIGHBOURS}: {' and '.join(choice.right)}. ")
    return tag("p.small", chosen, " ".join(choice.why_not.values()))


def neighbour_buttons(choice: NeighbourChoice, answer: str, *action: Any) -> Html:
    chosen = answer.splitlines()
    buttons = (button(name, *action, name, pressed=name in chosen) for name in choice.options)
    label = tag("b", "Choose the neighbours")
    return tag("div.pick", label, row(buttons), role="group", aria_label=NEIGHBOURS)


def verdict(given: Mark) -> Html:
    return tag("p.verdict", f"{SIGNS[given.verdict]} {given.text}")


def _figures(given: Figures) -> Html:
    def cell(row: int, column: int) -> Html:
        return lit(cell_text(given.cells[row][column]), *given.cell(row, column))

    columns = range(len(given.columns))
    rows = ([name, *(cell(row, c) for c in columns)] for row, name in enumerate(given.rows))
    return table("given", ["", *given.columns], rows, given.title)

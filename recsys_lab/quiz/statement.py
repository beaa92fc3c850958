"""A generated problem as the student reads it, and the way from it into a calculator."""

from collections.abc import Mapping
from typing import Any

from recsys_core.practice import NEIGHBOURS, TOPICS, Mark, Problem, generate
from recsys_core.practice.choice import NeighbourChoice
from recsys_core.practice.problems import cell_text
from recsys_core.practice.topics import Figures

from ..engine.view import View
from ..state.settings import SELECTIONS, TRAINING, RatedStory, defaults
from ..state.table import Table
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


def lesson_of(topic: str) -> str:
    problem = generate(topic, 0)
    return _opening(problem, problem.inputs)[0]


def calculator_link(view: View, problem: Problem) -> str:
    page, changes = _opening(problem, problem.inputs)
    return view.link(page, **changes)


def _opening(problem: Problem, given: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    def taking(*names: str) -> dict[str, Any]:
        return {name: given[name] for name in names}

    if "lesson" in given:  # an instructor's own
        return given["lesson"], given["settings"] | {"headline": problem.steps[-1].name}
    if "sales" in given:
        return "long-tail", taking("sales", "shelf") | {"demand": "typed"}
    if "texts" in given:
        rules = {"tf": "relative", "idf": "plain", "stage": "tfidf", "use_genres": False}
        stories = [RatedStory(text) for text in given["texts"]]
        return "content-based", taking("story", "word") | rules | {"stories": stories}
    fresh = defaults("data", "rules", *SELECTIONS, "use_lists", "use_neighbours")
    final = {"headline": problem.steps[-1].name}  # for where the page would lead with another
    names = tuple(problem.tables[0].rows), tuple(problem.tables[0].columns)
    if "trial" in given:
        trial = Table(*names, tuple(map(tuple, given["trial"])))
        return "compare", taking("list_length") | {"trial": trial, **final}
    if "typed" in given:
        typed = Table(*names, tuple(map(tuple, given["typed"])), -1000, 1000)
        return "user-based", fresh | {"use_neighbours": True, "neighbours": typed}
    fresh |= {"example": "own", "table": Table(*names, tuple(map(tuple, given["rows"])))}
    if "measure" in given:
        pair = {"between": "users", "pair": (0, 1), "pair_measure": given["measure"]}
        return "similarity", fresh | pair | (final if problem.topic == "manhattan" else {})
    if problem.topic == "baseline":
        return "baseline", fresh | taking("cell")
    if "cell" in given:
        page = "item-based" if problem.topic == "item_based" else "user-based"
        return page, fresh | taking("cell", "k", "centred")
    step = {"cell": (0, 0), "parameter": ("x", 0, given["factor"]), "steps": 1}
    step["part"] = "cost" if problem.topic == "factor_cost" else "update"
    return "factorization", fresh | defaults(*TRAINING) | taking(
        "start", "rate", "reg"
    ) | step | final

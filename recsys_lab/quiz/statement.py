"""A generated problem as the student reads it, and the way from it into a calculator."""

from typing import Any

from recsys_core.practice import Problem
from recsys_core.practice.problems import cell_text
from recsys_core.practice.topics import Figures
from recsys_core.prediction import Prediction, Verdict
from recsys_core.working.numbers import shown

from ..engine.view import View
from ..state.examples import LECTURE
from ..state.settings import CONVENTIONS, SELECTIONS, TRAINING, RatedStory, defaults
from ..state.table import Table
from ..widgets.markup import Content, Html, tag
from ..widgets.mathml import cell_key


def statement(problem: Problem) -> Content:
    return [
        tag("p.question", problem.text),
        tag("div.figures", map(_figures, problem.tables), tabindex=0),
        tag("p.small", tag("b", "Convention: "), problem.convention),
    ]


def left_out(problem: Problem) -> Content:
    """The candidates that a solver must weigh up and drop, which have no step of their own."""
    result = problem.result
    if not isinstance(result, Prediction):
        return None
    candidates = map(result.candidate, range(len(result.weights)))
    return [
        tag(
            "p.small",
            f"{c.similarity.names[1]} has similarity {shown(c.weight)}. Left out: {c.why.lower()}.",
        )
        for c in candidates
        if c.verdict != Verdict.NEIGHBOUR
    ]


def _figures(table: Figures) -> Html:
    head = tag("tr", tag("td"), (tag("th", name, scope="col") for name in table.columns))
    body = (
        tag(
            "tr",
            tag("th", name, scope="row"),
            (
                tag("td", cell_text(cell), data_cell=cell_key(*table.cell(row, c)))
                for c, cell in enumerate(cells)
            ),
        )
        for row, (name, cells) in enumerate(zip(table.rows, table.cells, strict=True))
    )
    return tag("table.given", tag("caption", table.title), tag("thead", head), tag("tbody", body))


def calculator_link(view: View, problem: Problem) -> str:
    given, first = problem.inputs, problem.tables[0]
    changes: dict[str, Any] = defaults(*CONVENTIONS, *SELECTIONS, "use_lists", "use_neighbours")
    if "sales" in given:
        return view.link("long-tail", demand="typed", sales=given["sales"], shelf=given["shelf"])
    if "texts" in given:
        stories = [RatedStory(text) for text in given["texts"]]
        chosen = {"story": given["story"], "word": given["word"], "use_genres": False}
        return view.link(
            "content-based", stories=stories, tf="relative", idf="plain", stage="tfidf", **chosen
        )
    names = tuple(first.rows), tuple(first.columns)
    if "typed" in given:
        typed = Table(*names, tuple(map(tuple, given["typed"])), -1000, 1000)
        scale = {"data": "table", "example": "lecture", "table": LECTURE}
        return view.link(
            "user-based", **changes | scale | {"use_neighbours": True, "neighbours": typed}
        )
    changes |= {
        "data": "table",
        "example": "own",
        "table": Table(*names, tuple(map(tuple, given["rows"]))),
    }
    if "measure" in given:
        return view.link(
            "similarity",
            **changes | {"between": "users", "pair": (0, 1), "pair_measure": given["measure"]},
        )
    if "cell" in given:
        page = "item-based" if problem.topic == "item_based" else "user-based"
        return view.link(page, **changes | {name: given[name] for name in ("cell", "k", "centred")})
    changes |= defaults(*TRAINING) | {name: given[name] for name in ("start", "rate", "reg")}
    return view.link(
        "factorization",
        **changes | {"cell": (0, 0), "parameter": ("x", 0, given["factor"]), "steps": 1},
    )

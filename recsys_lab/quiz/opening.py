"""The way from a problem into the calculator that works it out."""

from collections.abc import Mapping
from typing import Any

from recsys_core.practice import Problem, generate

from ..engine.view import View
from ..state.settings import SELECTIONS, TRAINING, RatedStory, defaults
from ..state.table import Table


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

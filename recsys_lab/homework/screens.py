"""From a calculator's screen to a recipe, which holds what its question needs and no other work."""

from typing import Any

from msgspec.structs import asdict

from recsys_core import Ratings, RefusalError
from recsys_core.baselines import Baseline
from recsys_core.factors.defaults import steady_rate
from recsys_core.factors.setup import OTHER
from recsys_core.long_tail import MissedShare
from recsys_core.prediction import Prediction, TypedAverage
from recsys_core.similarities import Similarity

from ..calculators import factorization, film_map, similarity
from ..engine.view import View
from ..state.settings import CONVENTIONS, DEFAULT
from ..state.table import ANY_NUMBER, LONGEST_NAME, Table, table_of
from .own import recipe_of
from .questions import TEXT, check_size


def recipe_on(view: View, measure: str = "") -> str:
    """`measure` says which of Compare's to ask for."""
    state, found = view.settings, view.result
    if view.page == "compare":
        trial = {"trial": state.compare.trial, "list_length": state.compare.list_length}
        return recipe_of("compare", headline=measure, **trial)
    if view.page == "content-based" and not state.content.use_genres:
        return recipe_of("content-based", **asdict(state.content))
    if view.page in ("factorization", "film-map"):
        return (_factors if view.page == "factorization" else _two_films)(view)
    if view.page == "cold-start" and state.cold_start.newcomer:
        raise RefusalError(TEXT["real_data"])
    if view.page == "similarity":  # whose headline may be one of its steps
        found = similarity.result(View(view.visitor, view.page))
    if isinstance(found, MissedShare):
        check_size(1, len(found.demand))
        sales = found.demand.round(4).tolist()
        return recipe_of("long-tail", demand="typed", sales=sales, shelf=found.shelf)
    if isinstance(found, TypedAverage):
        table = Table(("U1",), ("M1",), ((None,),), *found.scale)  # only its scale is needed
        typed = {"neighbours": state.prediction.neighbours, "keep_negative": found.keep_negative}
        return recipe_of("user-based", use_neighbours=True, table=table, example="own", **typed)
    if isinstance(found, Baseline):
        asked = {"cell": (found.user, found.item), "see_known": not found.hide_known}
        return recipe_of("baseline", damping=found.damping, **asked, **_matrix(found.ratings))
    if not isinstance(found, Similarity | Prediction):
        raise RefusalError(TEXT["real_data"])
    given = _matrix(found.ratings) | {
        name: getattr(found.conventions, name) for name in CONVENTIONS
    }
    if isinstance(found, Similarity):
        pair = {"between": found.side, "pair": (found.a, found.b), "pair_measure": given["measure"]}
        return recipe_of("similarity", **given, **pair)
    asked = {"cell": (found.user, found.item), "see_known": not found.conventions.hide_known}
    return recipe_of(f"{found.side[:-1]}-based", **given, **asked)


def _matrix(r: Ratings) -> dict[str, Any]:
    check_size(len(r.users), len(r.items))
    if (table := table_of(r)) is None:
        raise RefusalError(TEXT["real_data"])
    return {"table": table, "example": "own"}


def _factors(view: View) -> str:
    """The run starts again from the step on screen, with its factors at two decimals."""
    run = factorization.result(View(view.visitor, view.page))
    _matrix(run.ratings)
    if run.paused is None or run.plan.biases:
        raise RefusalError(run.refusal or TEXT["biases" if run.plan.biases else "training"])
    trained, (kind, (factor, row)), plan = run.paused.training.run, run.paused.parameter, run.plan
    now = trained.at(run.paused.step)
    if max(abs(numbers).max() for numbers in now.values()) > ANY_NUMBER[1]:
        raise RefusalError("The factors have blown up. Go back to an earlier step.")
    start = [(now[side].T.round(2) + 0.0).tolist() for side in ("x", "theta")]
    held = OTHER["items" if kind == "x" else "users"] if plan.method == "als" else DEFAULT["fixed"]
    how = {
        "rate": plan.rate or steady_rate(trained.ratings),
        "reg": plan.reg,
        "method": plan.method,
    }
    asked = {
        "cell": run.cell,
        "parameter": (kind, row, factor),
        "part": factorization.chosen_part(view),
    }
    model = {"factors": plan.factors, "start": start, "biases": False, "fixed": held, "steps": 1}
    return recipe_of("factorization", **_matrix(trained.ratings), **how, **asked, **model)


def _two_films(view: View) -> str:
    found = film_map.result(View(view.visitor, view.page))
    if found is None or found.other is None or found.scene.from_you:
        raise RefusalError("Pick a film on the map first.")
    items = found.scene.ratings.by_item
    names = tuple(items.name(film)[:LONGEST_NAME] for film in (found.scene.film, found.other))
    rows = tuple(tuple(vector.tolist()) for vector in found.vectors)
    table = Table(names, tuple(f"F{k}" for k in range(1, len(rows[0]) + 1)), rows, *ANY_NUMBER)
    return recipe_of("similarity", table=table, example="own", between="users", pair=(0, 1))

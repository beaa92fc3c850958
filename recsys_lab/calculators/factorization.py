"""A run of gradient descent, paused at one step."""

from typing import Any, NamedTuple

from recsys_core import Ratings, RefusalError
from recsys_core.factorization import OF_ITEMS
from recsys_core.ratings import REAL_DATA
from recsys_core.working.expression import Cell
from recsys_core.working.frames import Parameter
from recsys_core.working.numbers import shown
from recsys_core.working.steps import Step, Worked

from .. import ui
from ..charts.training import contour_chart, cost_chart, error_chart, plane_chart
from ..state.table import ratings_of
from ..widgets.player import factor_tables, player_bar, product_tables
from .selection import best_known, chosen_cell
from .training import Plan, Training, plan_for, training_for


class Paused(NamedTuple):
    training: Training
    frame: int
    parameter: Parameter
    partner: Parameter
    guess: Worked
    cost: float
    titles: dict[Step, str]  # of the steps that start a part of the working


class Run(NamedTuple):
    ratings: Ratings
    plan: Plan
    cell: tuple[int, int]
    paused: Paused | None  # None while it trains, or if it was refused
    refusal: str = ""


def result(view: ui.View) -> Run:
    state = view.settings.factorization
    view.tables["data"] = r = ratings_of(state.single) if state.one_rating else view.ratings
    plan, cell = plan_for(view.settings, r), chosen_cell(view, r)
    if len(r) >= REAL_DATA and view.settings.prediction.cell is None:
        cell = best_known(r.by_user, 1)[0], best_known(r.by_item, 1)[0]  # one of those on show
    try:
        training = training_for(view, r, plan)
    except RefusalError as error:
        return Run(r, plan, cell, None, str(error))
    return Run(r, plan, cell, _paused(view, training, cell) if training else None)


def _paused(view: ui.View, training: Training, cell: tuple[int, int]) -> Paused:
    frame, run = training.frame_at(view.settings.factorization.at_step), training.run
    step, parameter = training.timeline.steps[frame], _parameter(view, training, cell)
    r, descent = run.ratings, run.descent(step)
    guess = run.explain(r.users[cell[0]], r.items[cell[1]], step)
    update = Worked(descent.update(parameter.kind), parameter.place).steps
    cost = Worked(descent.cost).last_step
    costs = [*cost.sources.values(), cost]
    view.pace(guess, [guess.steps[0], *update, *costs], answer_at=1, about=cell, decimals=2)
    titles = {
        guess.steps[0]: f"Step {step}: one prediction",
        update[0]: f"From step {step} to {step + 1}: {run.setup.parameter_name(*parameter)}",
        costs[0]: f"Step {step}: the cost",
    }
    # The landscape is over the chosen parameter, and the one that it meets in the prediction.
    kind = {"x": "theta", "theta": "x", "b": "c", "c": "b"}[parameter.kind]
    partner = Parameter(kind, (*parameter.place[:-1], cell[kind in OF_ITEMS]))
    paths = {"across": training.timeline.path(parameter), "up": training.timeline.path(partner)}
    view.player = {"name": training.name, "series": training.packed, "frame": frame, "more": paths}
    return Paused(training, frame, parameter, partner, guess, cost.value, titles)


def _parameter(view: ui.View, training: Training, cell: tuple[int, int]) -> Parameter:
    kind, row, factor = view.settings.factorization.parameter or ("x", cell[1], 0)
    values = training.run.kept[0].get(kind)
    place = (factor, row) if kind in ("x", "theta") else (row,)
    fits = values is not None and all(map(int.__lt__, place, values.shape))
    return Parameter(kind, place) if fits else Parameter("x", (0, cell[1]))


def aimed_at(user: int, item: int) -> dict[str, Any]:
    return {"cell": (user, item), "parameter": None}


def matrix(view: ui.View, run: Run) -> ui.Content:
    if view.settings.factorization.one_rating:
        return ui.editor(view, "single")
    r, (user, item) = run.ratings, run.cell
    cells = dict.fromkeys(run.plan.held, "held")
    cells[run.cell] = f"target.{cells.get(run.cell, '')}"
    roles = ui.Roles(cells, legend={"target": "chosen", "held": "held out"})
    used = [Cell("ratings", user, item), *r.by_item.leading_cells(item)]
    return ui.chosen_ratings(view, roles, used + r.by_user.leading_cells(user)[:3], aimed_at)


def player(view: ui.View, run: Run) -> ui.Content:
    """The buttons that play the run, or the reason why there is no run. The charts need it."""
    if run.paused is None:
        return ui.note(run.refusal, style="warn") if run.refusal else ui.progress_bar("Training…")
    advice = run.paused.training.run.advice
    bar = player_bar(run.paused.training, run.paused.frame)
    return [bar, ui.tag("div", advice and ui.note(advice, style="warn"))]


def factors(view: ui.View, run: Run) -> ui.Content:
    return run.paused and factor_tables(run.paused.training, run.paused.parameter)


def products(view: ui.View, run: Run) -> ui.Content:
    return run.paused and product_tables(run.paused.training, run.cell, view.hidden)


def picture(view: ui.View, run: Run, name: str = "") -> ui.Content:
    """The plane, cost, errors or contour chart; by default, the one that matters most here."""
    if run.paused is None:
        return None
    training, pair = run.paused.training, (run.paused.parameter, run.paused.partner)
    draw = {"plane": plane_chart, "cost": cost_chart, "errors": error_chart}
    draw["contour"] = lambda training: contour_chart(training, *pair)
    return ui.figure(view, draw[name or _leading(view, run)](training))


def more_pictures(view: ui.View, run: Run) -> ui.Content:
    names = ("plane", "cost", "errors", "contour")
    return [picture(view, run, name) for name in names if name != _leading(view, run)]


def _leading(view: ui.View, run: Run) -> str:
    testing = run.paused and "held" in run.paused.training.series and len(run.ratings) < REAL_DATA
    return "errors" if testing else "contour" if view.settings.factorization.one_rating else "plane"


def answer(view: ui.View, run: Run) -> ui.Content:
    if run.paused is None:
        return None
    r, training, guess = run.ratings, run.paused.training, run.paused.guess
    what = f"{r.by_user.name(run.cell[0])} on {r.by_item.name(run.cell[1])}"
    what += f", at step {training.timeline.steps[run.paused.frame]}"
    meaning = f"The cost at this step is {shown(run.paused.cost)}."
    if len(guess.steps) > 1 and training.run.diverged_at is None:
        meaning += f" Kept on the scale, the prediction is {shown(guess.value)}."
    value = guess.value if guess.reason else guess.steps[0].value
    return ui.answer(view, what, value, guess.reason or meaning, 2)


def steps(view: ui.View, run: Run) -> ui.Content:
    return run.paused and ui.paced_steps(view, title=run.paused.titles.get)

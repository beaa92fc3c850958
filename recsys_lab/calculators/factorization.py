"""A run of gradient descent, paused at one step."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from recsys_core import Ratings, RefusalError
from recsys_core.factors.setup import KINDS, OF_ITEMS, OTHER
from recsys_core.least_squares import LeastSquares
from recsys_core.ratings import REAL_DATA, Side
from recsys_core.working.expression import Cell
from recsys_core.working.frames import Parameter
from recsys_core.working.numbers import shown
from recsys_core.working.steps import Step, Worked

from .. import ui
from ..charts.training import contour_chart, cost_chart, error_chart, plane_chart
from ..lessons import presets_of
from ..state.settings import DEFAULT, TRAINING
from ..state.table import ratings_of
from ..widgets.edges import Edges, factor_names
from ..widgets.equations import equations
from ..widgets.player import player_bar
from .plan import Plan, plan_for
from .selection import best_known, chosen_cell
from .training import MOST_SHOWN, Training, training_for

TEXT = ui.text_of("factorization")
_PRESETS = {title: DEFAULT.changed(**one) for title, one in presets_of("factorization").items()}
_LOOKING = {"at_step", "parameter", "part", "chart", "typing_start"}
_DECIDING = {*TRAINING, "data", "table", "single"} - _LOOKING
_FOLDED = ("fit", "penalty")  # long sums


class Paused(NamedTuple):
    training: Training
    frame: int
    parameter: Parameter
    partner: Parameter
    guess: Worked
    parts: Sequence[str]  # of the working, that are on show
    titles: dict[Step, str]  # of the steps that start a part
    problem: LeastSquares | None  # what ALS solves next, if that is on show

    @property
    def step(self) -> int:
        return self.training.timeline.steps[self.frame]


class Run(NamedTuple):
    ratings: Ratings
    plan: Plan
    cell: tuple[int, int]
    paused: Paused | None  # None while it trains, or if it was refused
    refusal: str = ""


def presets_in_use(view: ui.View) -> list[str]:
    """Those whose run is the one on screen, so that what they claim is true of it."""
    return [
        name for name, own in _PRESETS.items() if not own.unlike(view.settings).keys() & _DECIDING
    ]


def chosen_part(view: ui.View) -> str:
    state = view.settings.factorization
    return state.part or ("update" if state.parameter or state.method == "als" else "prediction")


def result(view: ui.View, parts: Sequence[str] = tuple(TEXT["parts"])) -> Run:
    state = view.settings.factorization
    view.tables["data"] = r = ratings_of(state.single) if state.one_rating else view.ratings
    plan, cell = plan_for(view.settings, r), chosen_cell(view, r)
    if len(r) >= REAL_DATA and view.settings.prediction.cell is None:
        cell = best_known(r.by_user, 1)[0], best_known(r.by_item, 1)[0]  # one of those on show
    try:
        training = training_for(view, r, plan)
    except RefusalError as error:
        return Run(r, plan, cell, None, str(error))
    paused = _paused(view, training.including(*cell), cell, parts) if training else None
    return Run(r, plan, cell, paused)


def _paused(
    view: ui.View, training: Training, cell: tuple[int, int], parts: Sequence[str]
) -> Paused:
    frame, run = training.frame_at(view.settings.factorization.at_step), training.run
    step, als = training.timeline.steps[frame], run.setup.method == "als"
    moving = run.setup.side_solved(step) if als or run.setup.fixed else None
    parameter, problem = _parameter(view, training, cell, moving), None
    guess = run.explain(run.ratings.users[cell[0]], run.ratings.items[cell[1]], step)
    working = {f"Step {step}: one prediction": guess.steps[:1]} if "prediction" in parts else {}
    descent = cache(lambda: run.descent(step))
    if "update" in parts:
        title = f"From step {step} to {step + 1}: {run.setup.parameter_name(*parameter)}"
        if als:
            problem = run.least_squares(step, parameter.place[-1])
            unknown = parameter.place[0] if len(parameter.place) == 2 else len(problem.v) - 1
            found = problem.steps if len(problem.v) < 3 else problem.unknown(unknown).steps
            working[title] = sorted(
                found, key=lambda s: (s.quantity.role == "update", s.quantity.symbol)
            )
        else:
            working[title] = Worked(descent().update(parameter.kind), parameter.place).steps
    if "cost" in parts:
        cost = Worked(descent().cost).last_step
        working[f"Step {step}: the cost"] = [*cost.sources.values(), cost]
    steps = [*chain(*working.values())]
    # Two decimals, as in the matrix, wherever they add up. But a small step must still show.
    short = {n.value: 2 for one in guess.steps[:1] + steps for n in (*one.numbers, one.result)}
    short |= {one.value: 3 for one in steps if one.quantity.role == "update" and not als}
    view.pace(guess, steps, answer_at=1, about=cell, decimals=2, others=short)
    # The landscape is over the chosen parameter, and the one that it meets in the prediction.
    kind = {"x": "theta", "theta": "x", "b": "c", "c": "b"}[parameter.kind]
    partner = Parameter(kind, (*parameter.place[:-1], cell[kind in OF_ITEMS]))
    paths = {"across": training.timeline.path(parameter), "up": training.timeline.path(partner)}
    view.player = {"name": training.name, "series": training.packed, "frame": frame, "more": paths}
    view.player["spelt"] = _spelt(view, training, frame, guess.steps[0])
    titles = {steps[0]: title for title, steps in working.items()}
    return Paused(training, frame, parameter, partner, guess, parts, titles, problem)


def _spelt(view: ui.View, training: Training, frame: int, answer: Step) -> dict[str, str]:
    """The moving numbers that the working has too, as it writes them."""
    steps = [answer, *(step for step in view.steps_shown if step.quantity.role not in _FOLDED)]
    used = {round(n.value, 9) for step in steps for n in (*step.numbers, step.result)}
    now = {key: float(values[frame]) for key, values in training.series.items()}
    return {key: view.spelling.shown(at, 2) for key, at in now.items() if round(at, 9) in used}


def _parameter(
    view: ui.View, training: Training, cell: tuple[int, int], moving: Side | None
) -> Parameter:
    """The chosen one, if there is such a one on the side that is `moving`."""
    kind, row, factor = view.settings.factorization.parameter or ("", 0, 0)
    values = training.run.kept[0].get(kind)
    place = (factor, row) if kind in ("x", "theta") else (row,)
    fits = values is not None and all(map(int.__lt__, place, values.shape))
    if fits and not (moving and kind in KINDS[OTHER[moving]]):
        return Parameter(kind, place)
    return Parameter("theta", (0, cell[0])) if moving == "users" else Parameter("x", (0, cell[1]))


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
    return [bar, ui.tag("div.advice", advice and ui.note(advice, style="warn"))]


def edges(view: ui.View, run: Run, working: bool = True) -> ui.Content:
    """Θ and X along the edges of their product. It marks what the `working` beside it uses."""
    if run.paused is None:
        return None
    roles = {step.quantity.role for step in view.steps_shown} if working else set()
    parameter = run.paused.parameter if roles & {"error", "a"} else None
    errors = bool(roles & {"error", "fit"})
    typing = working and is_typing(view, run)
    return Edges(
        view, run.paused.training, run.cell, parameter, errors, typing, not working
    ).drawn()


def is_typing(view: ui.View, run: Run) -> bool:
    at_start = run.paused is not None and run.paused.frame == 0
    return at_start and view.settings.factorization.typing_start and type(run.plan.start) is tuple


def typing_button(view: ui.View, run: Run) -> ui.Content:
    """It starts from the numbers in use, but keeps any that were typed for another shape."""
    if is_typing(view, run):
        return ui.changer("Done typing", {"typing_start": False}, pressed=True)
    if run.paused is None or max(len(run.ratings.users), len(run.ratings.items)) > MOST_SHOWN:
        return None
    start = [run.paused.training.run.kept[0][kind].T.tolist() for kind in ("x", "theta")]
    if not isinstance(typed := view.settings.factorization.start, str):
        for row, own in chain(*map(zip, start, typed)):
            row[: len(own)] = own[: len(row)]
    return ui.changer("Type the start", {"start": start, "typing_start": True, "at_step": 0})


def picture(view: ui.View, run: Run, name: str = "") -> ui.Content:
    """The plane, cost, errors or contour chart; by default, the one that is chosen."""
    if run.paused is None:
        return None
    training, pair = run.paused.training, (run.paused.parameter, run.paused.partner)
    draw = {
        "plane": lambda: plane_chart(training, factor_names(view, run.plan.factors)),
        "cost": lambda: cost_chart(training),
        "errors": lambda: error_chart(
            training, view.hidden and (bool(name) or run.cell in run.plan.held)
        ),
        "contour": lambda: contour_chart(training, *pair),
    }
    return ui.figure(view, draw[name or chosen_chart(view, run)]())


def chosen_chart(view: ui.View, run: Run) -> str:
    state = view.settings.factorization
    return state.chart or (
        "errors" if run.plan.held else "contour" if state.one_rating else "plane"
    )


def answer(view: ui.View, run: Run) -> ui.Content:
    if run.paused is None:
        return None
    r, trained, guess = run.ratings, run.paused.training.run, run.paused.guess
    what = r.cell_name(*run.cell)
    by_hand = run.paused.step == 0 and isinstance(view.settings.factorization.start, tuple)
    if trained.failed and not by_hand:  # typed factors predict what they do, whatever follows
        return ui.answer(view, f"{what}:", "no prediction", TEXT["failed"])
    value, meaning = guess.value if guess.reason else guess.steps[0].value, TEXT["pick"]
    if value != guess.value:
        meaning = f"Kept on the scale, the prediction is {shown(guess.value)}. {meaning}"
    return ui.answer(view, f"{what}, at step {run.paused.step}", value, guess.reason or meaning, 2)


def steps(view: ui.View, run: Run) -> ui.Content:
    if run.paused is None:
        return None
    titles = {} if run.paused.parts == ["prediction"] else run.paused.titles
    problem, trained = run.paused.problem, run.paused.training.run
    if problem is None:
        return ui.paced_steps(view, title=titles.get)
    side, row = trained.setup.side_solved(run.paused.step), run.paused.parameter.place[-1]
    table = equations(view, trained, problem, side, row)
    if not view.projector:
        return [table, ui.paced_steps(view, title=titles.get)]
    # For a class, the equations come once the numbers in them have been worked out.
    last = [step for step in view.steps if step.quantity.role == "v"][-1]
    return ui.paced_steps(view, {last: table}.get, titles.get)

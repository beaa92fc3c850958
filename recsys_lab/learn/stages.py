"""What each calculator lends to a scene: its answer, its steps, its numbers and its parts."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from recsys_core import Ratings, RefusalError
from recsys_core.evaluation import evaluate
from recsys_core.ratings import Side
from recsys_core.recommendation import LIST_METHODS
from recsys_core.sparse.rows import Rows
from recsys_core.working.numbers import shown
from recsys_core.working.steps import Step, Worked

from .. import ui
from ..calculators import (
    baseline,
    cold_start,
    compare,
    content,
    factorization,
    film_map,
    long_tail,
    newcomer,
    prediction,
    similarity,
)
from ..calculators.selection import to_rate
from ..charts import ideas
from ..charts.baseline import stairs_chart
from ..charts.figure import SAYS
from ..charts.ranking import MOST_BARS, bar_chart
from ..state.table import fits
from ..widgets.matrix import whole_matrix
from ..widgets.parts import InTheMatrix
from ..widgets.stars import star_row

Part = Callable[[], ui.Content]


class NotReadyError(Exception):
    """The result is still in the queue."""


class Stage(NamedTuple):
    answer: Worked | None
    steps: Sequence[Step]
    parts: Mapping[str, Part]  # a scene that names none shows the first two
    numbers: Mapping[str, float | Callable[[], Worked]] = {}
    ratings: Ratings | None = None


def _matrices(view: ui.View, found: InTheMatrix) -> dict[str, Part]:
    r, roles, used = ui.roles_in(found)
    if not fits(len(r.users), len(r.items)):
        return {"matrix": lambda: ui.card(None, ui.ratings_slice(r, roles, used))}
    return {
        "matrix": lambda: ui.card(None, whole_matrix(r, roles)),
        "plain matrix": lambda: ui.card(None, whole_matrix(r, ui.Roles())),
        "editor": lambda: ui.card(None, ui.editor(view, "table", roles)),
    }


def _long_tail(view: ui.View) -> Stage:
    missed = long_tail.result(view)

    def sales() -> ui.Content:
        cells = [ui.lit(shown(d), "demand", place) for place, d in enumerate(missed.demand[:8])]
        ranks = [str(place + 1) for place in range(len(cells))]
        return ui.card(None, ui.table("matrix", ["Rank", *ranks], [["Sales", *cells]]))

    parts = {"picture": lambda: long_tail.picture(view, missed), "sales": sales}
    return Stage(missed, view.steps, parts, {"items": len(missed.demand), "shelf": missed.shelf})


def _similarity(view: ui.View) -> Stage:
    found = similarity.result(view)
    parts = {"picture": lambda: similarity.picture(view, found), **_matrices(view, found)}
    parts["lines"] = lambda: ui.figure(view, ideas.lines_chart(found))
    return Stage(found, view.steps, parts, {"angle": found.angle}, view.ratings)


def _prediction(side: Side, view: ui.View) -> Stage:
    if side == "users" and view.settings.prediction.use_neighbours:
        typed = prediction.typed_result(view)
        return Stage(typed, view.steps, {"picture": lambda: prediction.picture(view, typed)})
    found = prediction.result(view, side)
    parts = {"picture": lambda: prediction.picture(view, found), **_matrices(view, found)}
    if found.conventions.centred:
        parts["gaps"] = lambda: ui.figure(view, ideas.gaps_chart(found, view.hidden))
    return Stage(found, view.steps, parts, {"plain average": found.unweighted}, view.ratings)


def _content(view: ui.View) -> Stage:
    found, state = content.result(view), view.settings.content
    profile, names = found.profile, found.profile.vectors.items

    def bars(title: str, unit: str, values: Mapping[str, float], focus: str) -> ui.Content:
        ranked = sorted(values.items(), key=lambda pair: -pair[1])
        ends = dict(ranked[: MOST_BARS // 2] + ranked[-MOST_BARS // 2 :])
        if view.hidden and focus in values:  # at the top, as its place would give it away
            ends = {focus: np.nan} | {name: v for name, v in ends.items() if name != focus}
        says = SAYS["bars"] + SAYS["bars_left"] * any(v < 0 for v in values.values())
        spelt = partial(view.spelling.shown, usual=view.decimals)
        return ui.figure(view, bar_chart(title, says, unit, ends, focus, spelt))

    def stories() -> ui.Content:
        lines = (
            ui.tag(
                "li",
                ui.tag("b", name),
                ui.tag("bdi", one.text),
                ui.tag("span", "★" * (one.rating or 0) + "☆" * (5 - (one.rating or 5))),
            )
            for name, one in zip(names, state.stories, strict=False)
        )
        return ui.card(None, ui.tag("ul.headlines", lines), ui.small("The stories are invented."))

    matches = {names[item]: profile.match.value[item] for item in found.ranking}
    parts: dict[str, Part] = {
        "picture": partial(
            bars,
            "Each unrated item’s match",
            "Cosine with your profile",
            matches,
            names[found.item],
        )
    }
    if isinstance(found, content.News) and found.features:
        weights, focus = found.stories.weights, found.features[found.word]
        unit, table = (
            ("Count", weights.counts) if state.stage == "counts" else ("TF-IDF", weights.value)
        )
        used = np.flatnonzero(weights.counts[found.item])
        words = {found.stories.words[word]: table[found.item, word] for word in used}
        liking = zip(profile.vectors.features, profile.weights.value, strict=True)
        tastes = {feature.rpartition(": ")[2]: value for feature, value in liking if value}
        taste = focus.rpartition(": ")[2] * (state.stage == "profile")
        if view.hidden:  # any row for it would suggest a place
            tastes.pop(taste, None)
        parts |= {
            "stories": stories,
            "words": partial(bars, f"The words of {names[found.item]}", unit, words, focus),
            "profile": partial(bars, "Your profile", "Below 0 is a dislike", tastes, taste),
        }
    return Stage(found.working, view.steps, parts, {"stories": len(names)})


def _baseline(view: ui.View) -> Stage:
    found = baseline.result(view)
    parts: dict[str, Part] = {
        "layers": lambda: baseline.picture(view, found, in_scene=True),
        **_matrices(view, found),
        "picture": lambda: ui.figure(view, stairs_chart(found, view.hidden)),
        "trust": lambda: baseline.trust(view),
        "best": lambda: baseline.best_items(view, in_scene=True),
    }
    return Stage(found, view.steps, parts, {"damping": found.damping}, view.ratings)


def _factorization(view: ui.View) -> Stage:
    run = factorization.result(view)
    if run.paused is None:
        raise RefusalError(run.refusal) if run.refusal else NotReadyError
    training, frame = run.paused.training, run.paused.frame
    step = training.timeline.steps[frame]

    def error_on(ratings: Rows) -> Worked:
        return Worked(training.timeline.rmse(ratings), (frame,))

    tested = {"training error": training.run.ratings.by_user, "held-out error": training.held}
    numbers: dict[str, float | Callable[[], Worked]] = {"step": step}
    numbers |= {name: partial(error_on, own) for name, own in tested.items() if len(own.values)}

    parts: dict[str, Part] = {
        "player": lambda: ui.card(None, factorization.player(view, run)),
        "plane": lambda: factorization.picture(view, run, "plane"),
        "cost": lambda: factorization.picture(view, run, "cost"),
        "landscape": lambda: factorization.picture(view, run, "contour"),
        "errors": lambda: factorization.picture(view, run, "errors"),
        "edges": lambda: factorization.edges(view, run, working=False),
        "tastes": lambda: ui.figure(view, ideas.tastes_chart(training.run, step, run.cell[0])),
    }
    return Stage(run.paused.guess, view.steps, parts, numbers, run.ratings)


def _film_map(view: ui.View) -> Stage:
    found = film_map.result(view)
    if found is None:
        raise NotReadyError
    # Until you have joined, the film that the calculator opens on would be a distraction.
    unasked = not found.scene.from_you and view.settings.film_map.film is None
    drawn = found._replace(scene=found.scene._replace(near=[])) if unasked else found
    parts: dict[str, Part] = {
        "map": lambda: film_map.picture(view, drawn),
        "neighbours": lambda: ui.card(None, film_map.neighbours(view, found)),
        "stars": lambda: ui.card(None, film_map.stars(found, 4), style="to-rate"),
    }
    return Stage(found.worked, view.steps, parts, {"ratings": len(found.scene.stars)})


def _cold_start(view: ui.View) -> Stage:
    if not view.settings.cold_start.newcomer:
        found = cold_start.result(view)
        return Stage(found, view.steps, _matrices(view, found), ratings=found.ratings)
    methods = "popular", "content", "hybrid"
    you, base = newcomer.result(view, methods), view.real_data[0]

    def lists() -> ui.Content:
        films = dict.fromkeys([*to_rate(base)[:3], *you.stars])
        rows = (star_row(base, item, you.stars.get(item)) for item in films)
        cards = (
            ui.card(
                LIST_METHODS[m],
                ui.tag("ol.plain", (ui.tag("li", one.item) for one in (you.lists[m] or [])[:3]))
                if you.lists[m]
                else ui.small("Nothing yet."),
            )
            for m in methods
        )
        return ui.tag("div.card.tryout", rows, ui.tag("div.three", cards))

    likes = int(you.ratings.likes(np.array([*you.stars.values()])).sum())
    return Stage(None, [], {"lists": lists}, {"likes": likes})


def _compare(view: ui.View) -> Stage:
    trial, length = view.settings.compare.trial, view.settings.compare.list_length
    predicted, true = trial.column(0), trial.column(-1)
    test = view.settings.compare.small_test()

    def contest() -> ui.Content:
        titles = {"biases": "Learns offsets", "popular": "Most rated"}
        asked = 0.2, 0, True
        reports = {
            t: view.worked_out(view.real_data[0], evaluate, m, *asked, keep=1000)
            for m, t in titles.items()
        }
        ready = {title: report for title, report in reports.items() if report}
        if len(ready) < len(reports):
            raise NotReadyError

        def drawn(measure: str, title: str, unit: str) -> ui.Content:
            scores = {name: getattr(report, measure) for name, report in ready.items()}
            chart = bar_chart(title, SAYS["contest"], unit, scores, spelt="{:.2f}".format)
            return ui.figure(view, chart and chart._replace(name=measure))

        return [
            drawn("rmse", "The error", "RMSE: lower is better"),
            not view.hidden and drawn("precision", "The top ten", "Precision: higher is better"),
        ]

    parts = {
        "picture": lambda: ui.figure(view, ideas.misses_chart(trial.users, predicted, true)),
        "list": lambda: ui.figure(view, ideas.list_chart(trial.users, predicted, true, length)),
        "results": lambda: ui.card(None, compare.answer(view, compare.result(view))),
        "contest": contest,
    }
    return Stage(test.results[0], test.steps, parts)


STAGES: dict[str, Callable[[ui.View], Stage]] = {
    "long-tail": _long_tail,
    "similarity": _similarity,
    "user-based": partial(_prediction, "users"),
    "item-based": partial(_prediction, "items"),
    "content-based": _content,
    "baseline": _baseline,
    "factorization": _factorization,
    "film-map": _film_map,
    "cold-start": _cold_start,
    "compare": _compare,
}

"""Each method tested on several hold-outs, and each measure worked out on five invented ratings."""

from itertools import product
from math import isnan
from statistics import fmean
from typing import Any, NamedTuple

from recsys_core.evaluation import Report, evaluate, leaders
from recsys_core.sparse.contestants import METHODS, methods_for
from recsys_core.working.numbers import percent, shown

from .. import ui
from ..charts.reports import activity_chart, k_chart, standings_chart

TEXT = ui.text_of("compare")
MEASURES = ("rmse", "mae", "precision", "recall", "ndcg")
LARGE = 50_000  # with more ratings, splits take longer and differ less


class Contest(NamedTuple):
    splits: dict[str, list[Report]]  # those that are ready, by method
    waiting: ui.Content

    @property
    def first(self) -> dict[str, Report]:
        return {method: own[0] for method, own in self.splits.items()}

    def mean(self, method: str, field: str) -> float:
        return fmean(getattr(report, field) for report in self.splits[method])

    def best(self, measure: str) -> list[str]:
        """The leader and those level with it, once every split is in."""
        return [] if self.waiting else leaders(self.splits, measure)


def result(view: ui.View) -> Contest:
    """The steps are those of the small test."""
    state, splits = view.settings.compare, dict[str, list[Report]]()
    steps = state.small_test().steps
    view.pace(None, steps, len(steps) + 1)  # the results come last
    view.tables["data"] = r = view.real_data[0]
    count = 5 if len(r) < LARGE else 3
    tests = list(product(range(count), methods_for(r)))
    for done, (split, method) in enumerate(tests):
        asked = method, 0.2, (state.split_seed + split) % 2**32, state.centre_and_biases
        if (report := view.worked_out(r, evaluate, *asked, keep=1000)) is None:
            doing = f"Split {split + 1} of {count}: {METHODS[method]}…"
            return Contest(splits, ui.progress_bar(doing, done, len(tests)))
        splits.setdefault(method, []).append(report)
    return Contest(splits, None)


def matrix(view: ui.View, contest: Contest) -> ui.Content:
    return ui.editor(view, "trial", cells="test", named_columns=True)


def picture(view: ui.View, contest: Contest) -> ui.Content:
    """Who predicts best, beside who lists best."""
    best = {measure: contest.best(measure) for measure in ("rmse", "precision")}
    charts = (standings_chart(contest.splits, measure, best) for measure in best)
    return not view.hidden and ui.tag("div.standings", [ui.figure(view, one) for one in charts])


def more_pictures(view: ui.View, contest: Contest) -> ui.Content:
    charts = filter(None, (k_chart(contest.first), activity_chart(contest.first)))
    return not view.hidden and ui.beside(*(ui.figure(view, one) for one in charts))


def verdict(view: ui.View, contest: Contest) -> ui.Content:
    """What the results show, or how far the tests have got."""
    said = ui.note(TEXT["guess"]) if view.hidden else contest.waiting
    return ui.tag("div", said or ui.tag("p.conclusion", _conclusion(contest), role="status"))


def _conclusion(contest: Contest) -> ui.Content:
    errors, lists, says = contest.best("rmse"), contest.best("precision"), TEXT["verdict"]

    def lead(best: list[str], kind: str) -> str:
        *others, last = (METHODS[method] for method in best)
        names = f"{', '.join(others)} and {last}" if 0 < len(others) < 3 else last
        key = "alone" if not others else "level" if len(others) < 3 else "none"
        return str(says[kind][key]).format(names=names)

    parts = [lead(errors, "rmse")] if errors else []
    parts.append(lead(lists, "precision") if lists else says["no_likes"])
    if lists and "popular" not in lists and (usual := contest.mean("popular", "precision")):
        parts.append(
            says["gain"].format(times=shown(contest.mean(lists[0], "precision") / usual, 1))
        )
    differ = errors and lists and not set(errors) & set(lists)
    return [differ and ui.tag("b", says["differ"], " "), " ".join(parts)]


def results(view: ui.View, contest: Contest) -> ui.Content:
    """Every figure, averaged over the splits."""
    if not contest.splits or view.hidden:
        return None
    r, first = view.real_data[0], next(iter(contest.first.values()))
    best = {measure: contest.best(measure) for measure in MEASURES}

    def cell(method: str, field: str) -> ui.Content:
        if isnan(value := contest.mean(method, field)):
            return "undefined"
        if field not in MEASURES:
            return f"{value:,.0f}" if field == "distinct" else percent(value)
        return ui.tag("b.best", f"{value:.3f} ★") if best[field] == [method] else f"{value:.3f}"

    def table(title: str, columns: dict[str, str]) -> ui.Content:
        able = [m for m, one in contest.first.items() if "rmse" not in columns or one.rmse >= 0]
        rows = ([METHODS[m], *(cell(m, field) for field in columns)] for m in able)
        return able and ui.grid(title, [title, *columns.values()], rows, "results")

    fields = [field for columns in TEXT["columns"].values() for field in columns]
    lines: list[list[Any]] = [
        [METHODS[m], *(contest.mean(m, f) for f in fields)] for m in contest.splits
    ]
    view.tables["results"] = [["method", *fields], *lines]
    tables = (table(title.format(n=first.length), own) for title, own in TEXT["columns"].items())
    formulas = TEXT["centred" if view.settings.compare.centre_and_biases else "plain"]
    notes = [
        TEXT["counts"] if r.implicit else formulas,
        r.like_means,
        TEXT["small_print"].format(report=first),
    ]
    return [ui.tag("div.beside", tables), ui.small(" ".join(notes))]


def answer(view: ui.View, contest: Contest) -> ui.Content:
    return [verdict(view, contest), results(view, contest)]


def steps(view: ui.View, contest: Contest) -> ui.Content:
    return ui.paced_steps(view) if view.steps else ui.note("Give at least one film both numbers.")

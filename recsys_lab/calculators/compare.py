"""Each method tested on held-out ratings, and each measure worked out on five invented ones."""

from math import isnan

import numpy as np

from recsys_core.evaluation import LIST_LENGTH, METHODS, Report, SmallTest, evaluate, relevant_from
from recsys_core.working.numbers import percent, shown

from .. import ui
from ..charts.reports import activity_chart, k_chart

TEXT = ui.text_of("compare")
BEST = {"rmse": min, "mae": min, "precision": max, "recall": max}
Reports = dict[str, Report]


def result(view: ui.View) -> Reports:
    """The reports that are ready, by method. The steps are those of the small test."""
    state, reports = view.settings.compare, Reports()
    predicted, true = (np.array(state.trial.column(place)) for place in (0, -1))
    steps = SmallTest(predicted, true, n=3, liked_from=4).steps
    view.pace(None, steps, len(steps) + 1)  # the results come last
    view.tables["data"] = r = view.real_data[0]
    for method in METHODS:
        asked = method, 0.2, state.split_seed, state.centre_and_biases
        if (report := view.worked_out(r, evaluate, *asked, keep=1000)) is None:
            break
        reports[method] = report
    return reports


def matrix(view: ui.View, reports: Reports) -> ui.Content:
    return ui.editor(view, "trial", cells="test", named_columns=True)


def picture(view: ui.View, reports: Reports) -> ui.Content:
    return not view.hidden and ui.figure(view, k_chart(reports))


def more_pictures(view: ui.View, reports: Reports) -> ui.Content:
    return not view.hidden and ui.figure(view, activity_chart(reports))


def answer(view: ui.View, reports: Reports) -> ui.Content:
    """The table of results, as far as it has got."""
    waiting = [title for method, title in METHODS.items() if method not in reports]
    bar = waiting and ui.progress_bar(f"Testing: {waiting[0]}…", len(reports), len(METHODS))
    results = reports and view.spoiler(_results(view, reports))
    return [ui.tag("div", bar), results, view.hidden and ui.note(TEXT["guess"])]


def _results(view: ui.View, reports: Reports) -> ui.Content:
    def cell(report: Report, field: str) -> ui.Content:
        value = getattr(report, field)
        if field not in BEST:
            return f"{value:,}" if isinstance(value, int) else percent(value)
        text = "undefined" if isnan(value) else f"{value:.3f}"
        best = BEST[field](getattr(other, field) for other in reports.values())
        wins = value == best and len(reports) == len(METHODS)
        return ui.tag("b.best", text, " ★") if wins else text

    def table(title: str, columns: dict[str, str]) -> ui.Html:
        rows = ([METHODS[m], *(cell(reports[m], field) for field in columns)] for m in reports)
        return ui.grid(title, [title, *columns.values()], rows, "results")

    fields = [field for columns in TEXT["columns"].values() for field in columns]
    lines = ([METHODS[m], *(getattr(one, field) for field in fields)] for m, one in reports.items())
    view.tables["results"] = [["method", *fields], *lines]
    formulas = TEXT["centred" if view.settings.compare.centre_and_biases else "plain"]
    first, liked = next(iter(reports.values())), shown(relevant_from(view.real_data[0]))
    details = TEXT["small_print"].format(report=first, length=LIST_LENGTH, liked=liked)
    tables = ui.tag("div.beside", (table(*pair) for pair in TEXT["columns"].items()))
    return [tables, ui.small(ui.tag("b", formulas), details)]


def steps(view: ui.View, reports: Reports) -> ui.Content:
    return ui.paced_steps(view) if view.steps else ui.note("Give at least one film both numbers.")

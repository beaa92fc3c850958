"""Test six methods on ratings they have not seen."""

from collections.abc import Mapping
from math import isnan

import numpy as np
import streamlit as st

from recsys_core import Ratings
from recsys_core.evaluation import (
    LIST_LENGTH,
    METHODS,
    K,
    Report,
    SmallTest,
    evaluate,
    relevant_from,
)
from recsys_core.working.numbers import percent, shown
from recsys_lab.charts.reports import activity_chart, k_chart
from recsys_lab.engine.bridge import calculator
from recsys_lab.engine.view import View
from recsys_lab.state.work import key_of
from recsys_lab.widgets import controls
from recsys_lab.widgets.layout import card, fold, grid, note, presets, progress_bar, small
from recsys_lab.widgets.markup import Content, tag
from recsys_lab.widgets.matrix import editor
from recsys_lab.widgets.parts import figure
from recsys_lab.widgets.ratings_card import data_button, edit_buttons, extender
from recsys_lab.widgets.working import paced_steps

TRIES = {
    "With centring and biases": {"centre_and_biases": True},
    "The lecture’s plain formulas": {"centre_and_biases": False},
}
# Each column's heading, its field of a report, and which end of it is best.
COLUMNS = (
    ("RMSE ↓", "rmse", min),
    ("MAE ↓", "mae", min),
    ("Can answer", "answered", None),
    ("Precision ↑", "precision", max),
    ("Recall ↑", "recall", max),
    ("Items used", "distinct", None),
    ("From the tail", "from_tail", None),
)
HOW = [
    ["Global mean", "The mean of all ratings.", "Everything ties, so the catalogue’s order."],
    [
        "Biases",
        "The mean, plus an offset for the user and one for the item.",
        "By predicted rating.",
    ],
    ["Popularity", "The item’s mean rating.", "By number of ratings."],
    ["User-based", f"Cosine, {K} neighbours.", "Votes of the 30 most similar users, added up."],
    ["Item-based", f"Cosine, {K} neighbours.", "Votes of the user’s own items, added up."],
    ["Factorization", "8 factors with biases, or 2 without.", "By predicted rating."],
]


def lesson(view: View) -> Content:
    state, (r, name) = view.settings, view.real_data
    trial = SmallTest(
        np.array(state.compare.trial.column(0)),
        np.array(state.compare.trial.column(-1)),
        n=3,
        liked_from=4,
    )
    view.pace(None, trial.steps, len(trial.steps) + 1)  # the results come last
    view.tables["data"] = r

    reports: dict[str, Report] = {}
    for method in METHODS:
        report = view.worked_out(
            r,
            evaluate,
            method,
            0.2,
            state.compare.split_seed,
            state.compare.centre_and_biases,
            keep=1000,
        )
        if report is None:
            break
        reports[method] = report
    waiting = [title for method, title in METHODS.items() if method not in reports]
    formulas = (
        "Mean-centred neighbours; factorization with biases."
        if state.compare.centre_and_biases
        else (
            "The lecture’s plain formulas. The neighbour lists add up votes, so they stay the same."
        )
    )
    results = card(
        None,
        tag(
            "div.row.spread",
            data_button(view, name),
            controls.number(view, "split_seed", "Seed of the split"),
        ),
        r is not view.ratings
        and key_of("table", state)
        and note("Your matrix is too small to test on, so this is MovieLens."),
        tag("div", waiting and progress_bar(f"Testing: {waiting[0]}…", len(reports), len(METHODS))),
        view.spoiler(_results(view, r, reports, formulas)) if reports else None,
        view.hidden
        and note("Which method will win? Work through the measures below; the results come last."),
        fold(
            "How each method predicts and ranks",
            grid("Methods", ["Method", "Predicts", "Ranks"], HOW, "wordy"),
            style="rare",
        ),
    )
    example = card(
        "Each measure, on five invented ratings",
        tag(
            "div.sidebar",
            tag(
                "div.stack.pinned",
                editor(view, "trial", cells="test", named_columns=True),
                edit_buttons(view, "trial", extender("trial", "Film", 0, "Film ")),
                small(
                    "The list is the 3 films predicted highest. A true rating of 4 or more "
                    "counts as liked."
                ),
            ),
            paced_steps(view) if trial.steps else note("Give at least one film both numbers."),
        ),
    )
    charts = not view.hidden and tag(
        "div.beside", figure(view, k_chart(reports)), figure(view, activity_chart(reports))
    )
    parts = [results, tag("div", charts), example]
    if (
        state.display.projector
    ):  # the measures are taught first, and the results are the last reveal
        parts = [example, tag("div", results, data_current=not view.hidden), tag("div", charts)]
    return [presets(view, TRIES), tag("div.stack", parts)]


def _results(view: View, r: Ratings, reports: Mapping[str, Report], formulas: str) -> Content:
    def cell(report: Report, field: str, best_of: object) -> Content:
        value = getattr(report, field)
        if not callable(best_of):
            return f"{value:,}" if isinstance(value, int) else percent(value)
        text = "undefined" if isnan(value) else f"{value:.3f}"
        best = len(reports) == len(METHODS) and value == best_of(
            getattr(other, field) for other in reports.values()
        )
        return tag("b.best", text, " ★") if best else text

    rows = [
        [METHODS[m], *(cell(report, field, best) for _, field, best in COLUMNS)]
        for m, report in reports.items()
    ]
    titles = [title for title, _, _ in COLUMNS]
    first, fields = next(iter(reports.values())), [field for _, field, _ in COLUMNS]
    lines = [
        [METHODS[m], *(getattr(report, field) for field in fields)] for m, report in reports.items()
    ]
    view.tables["results"] = [["method", *fields], *lines]
    return [
        tag(
            "div.beside",
            grid("Predictions", ["Predictions", *titles[:3]], [row[:4] for row in rows], "results"),
            grid(
                "Lists",
                ["Top-10 lists", *titles[3:]],
                [row[:1] + row[4:] for row in rows],
                "results",
            ),
        ),
        small(
            tag("b", formulas),
            f" RMSE and MAE are the typical miss on {first.tested:,} held-out ratings. Where a "
            "method cannot "
            f"answer, it falls back on a mean. Precision is the share of a top {LIST_LENGTH} "
            "that the user liked "
            f"(rated {shown(relevant_from(r))} or more), and recall the share of their likes "
            "that it found, over "
            f"{first.listed:,} users; {first.skipped:,} with no held-out likes are skipped. The "
            "tail is everything "
            "outside the most rated items that hold half of the ratings. ★ is best. Share "
            "downloads the results.",
        ),
    ]


with st.container(key="heading", horizontal=True):
    st.title("Compare", anchor=False, width="content")
    st.caption(
        "To test fairly, hide a random fifth of the ratings: the hold-out. Train on the rest. "
        "Then ask two questions. How close are the predictions? How good are the top-10 lists?"
    )
calculator(lesson)

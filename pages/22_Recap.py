"""The whole course, and every formula on one sheet."""

import re
import tomllib
from functools import cache

import streamlit as st

from recsys_core.practice.formula_sheet import Entry, formula_sheet
from recsys_lab.engine.bridge import calculator
from recsys_lab.engine.view import View
from recsys_lab.paths import ASSETS
from recsys_lab.widgets.layout import card
from recsys_lab.widgets.markup import Content, Html, tag
from recsys_lab.widgets.mathml import formula

COURSE = {
    "Classification": (
        "Predict a category, such as spam or not.",
        "Naive Bayes, logistic regression, random forest",
    ),
    "Regression": (
        "Predict a number, such as a house price.",
        "Least squares, ridge, lasso, k-NN, gradient boosting",
    ),
    "Clustering": (
        "Find groups without labels, such as kinds of customer.",
        "k-means, agglomerative, DBSCAN. Judged by elbow, silhouette, intrinsic and extrinsic "
        "metrics",
    ),
    "Fewer dimensions": ("Keep the most variation in a few features.", "PCA"),
    "Explanation": ("Say why a model made one prediction.", "LIME"),
    "Recommenders": (
        "Predict what a user will like.",
        "Content-based, user-based, item-based, factorization",
    ),
}
CYCLE = {
    "Collect": "Gather the raw data.",
    "Prepare": "Handle missing values, and extract features.",
    "Split": "Set a test set aside before anything is fitted.",
    "Transform": "Scale and reduce dimensions, fitted on the training set.",
    "Train ↻": "Train, cross-validate, and go round again.",
    "Test": "Score the final model on the test set, once.",
    "Apply": "Put new data through the very same pipeline.",
}
TAKEAWAYS = {
    "long-tail": "Most items are niche, and together they matter.",
    "similarity": "Cosine compares directions. Pearson first takes off each mean.",
    "user-based": "A prediction is an average of ratings, weighted by similarity.",
    "content-based": "Content-based needs features, and no other user’s ratings.",
    "factorization": "Factorization learns hidden factors by walking downhill on a cost.",
    "compare": "The method with the lowest error need not make the best list.",
}
PITFALLS = {
    "similarity": "Counting a blank as 0. A blank means unknown.",
    "user-based": "Dividing by the number of neighbours, not their total weight.",
    "item-based": "Testing on a rating that the similarities have seen.",
    "content-based": "Mixing up content-based with item-based.",
    "factorization": "Starting every factor at the same value, or taking α too large.",
    "cold-start": "Trusting a similarity that rests on one shared rating.",
}
SYMBOLS = tomllib.loads((ASSETS / "symbols.toml").read_text(encoding="utf-8"))
# The longest symbol wins, and other commands are stepped over, so that \frac holds no f.
_KNOWN = "|".join(map(re.escape, sorted(SYMBOLS, key=len, reverse=True)))
_SYMBOL = re.compile(_KNOWN + r"|\\(?:mathrm|text){[^}]+}|\\[a-zA-Z]+")


def lesson(view: View) -> Content:
    def linked(lines: dict[str, str]) -> Html:
        return tag(
            "ul.plain",
            (tag("li", tag("a", text, href=view.link(page))) for page, text in lines.items()),
        )

    topics = (
        tag("li.node", tag("b", name), tag("span", aim), tag("small", ways))
        for name, (aim, ways) in COURSE.items()
    )
    stages = (tag("li.node", tag("b", name), tag("span", text)) for name, text in CYCLE.items())
    overview = tag(
        "div.stack.screen-only",
        card("The course map", tag("ul.course", topics)),
        card("The project cycle", tag("ol.cycle", stages)),
        tag(
            "div.beside",
            card("Takeaways", linked(TAKEAWAYS)),
            card("Common pitfalls", linked(PITFALLS)),
        ),
    )
    return tag("div.stack", overview, _sheet())


@cache
def _sheet() -> Html:
    def entry(title: str, formulas: list[str]) -> Html:
        return tag("div.entry", tag("b", title), (tag("div", formula(latex)) for latex in formulas))

    parts = (
        [
            tag("h3", part),
            _legend(entries),
            (entry(title, [step.formula for step in steps]) for title, steps in entries),
        ]
        for part, entries in formula_sheet().items()
    )
    printing = tag("button.screen-only", "Print the sheet", type="button", data_print=True)
    top = tag("div.row.spread", tag("h2", "The formula sheet"), printing)
    return card(None, top, tag("div.sheet", parts))


def _legend(entries: list[Entry]) -> Html:
    """What each symbol in these formulas means."""
    used = _SYMBOL.findall(" ".join(step.formula for entry in entries for step in entry.steps))
    return tag(
        "p.small.entry.symbols",
        (tag("span", formula(s), f" {text}. ") for s, text in SYMBOLS.items() if s in used),
    )


with st.container(key="heading", horizontal=True):
    st.title("Recap", anchor=False, width="content")
    st.caption(
        "Where recommenders sit in the course, how a project runs, what to remember, and every "
        "formula."
    )
calculator(lesson)

"""Printable worksheets and their keys: single HTML files that need no network."""

from base64 import b64encode
from collections.abc import Sequence

from cachetools import LRUCache

from recsys_core.practice import TOPICS, Problem, generate
from recsys_core.working.numbers import about, counted

from ..engine.jobs import Results
from ..engine.view import View
from ..paths import ASSETS
from ..widgets import controls
from ..widgets.layout import card, note, small
from ..widgets.markup import Content, Html, tag
from ..widgets.mathml import formula, substitution
from .statement import left_out, statement

_made: Results = LRUCache(4)


def worksheet(topics: Sequence[str], variants: int, first_seed: int, with_key: bool) -> str:
    title = "Recommender systems: " + ("worked key" if with_key else "worksheet")

    def variant(seed: int) -> Html:
        problems = (generate(topic, seed) for topic in topics)
        return tag(
            "section",
            tag(
                "header",
                tag("h1", f"{title}, variant {seed}"),
                None if with_key else tag("p", "Name: " + "_" * 28),
            ),
            (_problem(number, problem, with_key) for number, problem in enumerate(problems, 1)),
        )

    font = b64encode((ASSETS / "web" / "math.woff2").read_bytes()).decode()
    style = (
        (ASSETS / "worksheet.css").read_text("utf-8").replace("FONT_DATA", font if with_key else "")
    )
    head = tag("head", tag("meta", charset="utf-8"), tag("title", title), tag("style", Html(style)))
    body = tag("body", map(variant, range(first_seed, first_seed + variants)))
    return "<!doctype html>" + tag("html", head, body, lang="en")


def _problem(number: int, problem: Problem, with_key: bool) -> Html:
    if with_key:
        steps = (
            tag("li", tag("b", s.name), " ", formula(s.formula), " ", substitution(s))
            for s in problem.steps
        )
        work = [
            left_out(problem),
            tag("ol", steps),
            tag("p.final", f"Answer {about(problem.value)}"),
        ]
    else:
        work = [
            tag("div.space", style=f"height:{1 + len(problem.steps) * 0.6:.1f}cm"),
            tag("p.final", "Answer, to two decimals: " + "_" * 14),
        ]
    return tag(
        "article",
        tag("h2", f"{number}. {TOPICS[problem.topic].title} (variant {problem.seed})"),
        statement(problem),
        work,
    )


def worksheet_tab(view: View) -> Content:
    state = view.settings.worksheets
    topics = tuple(topic for topic in TOPICS if topic in state.sheet_topics)
    ticks = (
        controls.check(topic.title, name in topics, "tick_topic", name)
        for name, topic in TOPICS.items()
    )

    def download(text: str, filename: str, with_key: bool) -> Html:
        order = topics, state.variants, state.sheet_seed, with_key
        light = len(topics) * state.variants <= 6
        return controls.download(
            view,
            text,
            filename,
            lambda: view.job(_made, order, worksheet, *order, light=light),
            "primary",
        )

    return card(
        "A worksheet to print, and its key",
        tag("div.ticks", ticks),
        controls.row(
            controls.number(view, "variants", "Variants"),
            controls.number(view, "sheet_seed", "First variant"),
        ),
        small(
            f"{counted(state.variants, 'variant')} of {counted(len(topics), 'problem')}, each "
            "starting on a new page. "
            "The same settings always give the same sheets. Open the file in a browser, and "
            "print it."
        ),
        controls.row(
            download("Download the worksheet", "worksheet.html", False),
            download("Download the key", "worksheet-key.html", True),
        )
        if topics
        else note("Tick at least one topic."),
        style="narrow",
    )

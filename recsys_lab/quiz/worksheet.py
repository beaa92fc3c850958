"""Printable worksheets and their keys: single HTML files that need no network."""

from base64 import b64encode
from collections.abc import Sequence

from recsys_core.practice import TOPICS, Problem, generate
from recsys_core.working.numbers import about

from ..paths import ASSETS
from ..widgets.markup import Html, tag
from ..widgets.mathml import formula, substitution
from ..widgets.spelling import Spelling
from .statement import left_out, statement


def worksheet(topics: Sequence[str], variants: int, first_seed: int, with_key: bool) -> str:
    title = "Recommender systems: " + ("worked key" if with_key else "worksheet")

    def variant(seed: int) -> Html:
        name = not with_key and tag("p", "Name: " + "_" * 28)
        problems = (_problem(n, generate(one, seed), with_key) for n, one in enumerate(topics, 1))
        return tag("section", tag("header", tag("h1", f"{title}, variant {seed}"), name), problems)

    font = b64encode((ASSETS / "web" / "math.woff2").read_bytes()).decode() if with_key else ""
    style = (ASSETS / "worksheet.css").read_text("utf-8").replace("FONT_DATA", font)
    head = tag("head", tag("meta", charset="utf-8"), tag("title", title), tag("style", Html(style)))
    body = tag("body", map(variant, range(first_seed, first_seed + variants)))
    return "<!doctype html>" + tag("html", head, body, lang="en")


def _problem(number: int, problem: Problem, with_key: bool) -> Html:
    title = tag("h2", f"{number}. {TOPICS[problem.topic].title} (variant {problem.seed})")
    if not with_key:
        space = tag("div.space", style=f"height:{1 + len(problem.steps) * 0.6:.1f}cm")
        final = tag("p.final", "Answer, to two decimals: " + "_" * 14)
        return tag("article", title, statement(problem), space, final)
    spelling = Spelling(problem.steps)
    lines = (
        (tag("b", s.name), formula(s.formula), substitution(s, spelling)) for s in spelling.steps
    )
    steps = tag("ol", (tag("li", Html(" ".join(line))) for line in lines))
    final = tag("p.final", f"Answer {about(problem.value)}")
    return tag("article", title, statement(problem), left_out(problem), steps, final)

"""Printable sheets and their key: single HTML files that need no network."""

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from math import ceil

from recsys_core.practice import Problem
from recsys_core.working.numbers import counted, shown

from ..paths import ASSETS
from ..quiz.statement import statement
from ..widgets.markup import Content, Html, tag
from ..widgets.mathml import formula, substitution
from ..widgets.spelling import Spelling
from .key import HOW_TO_ANSWER, HOW_TO_MARK, key_to
from .markup import solution

Variants = Mapping[str, Sequence[Problem]]  # by what the sheet is called; "" for the only one
ROOM = 228  # millimetres under the name line, on A4 and on Letter
Page = list[tuple[int, Problem]]


def sheets_html(title: str, variants: Variants) -> str:
    def pages(variant: str, problems: Sequence[Problem]) -> Iterator[Html]:
        for page in (filled := _pages(problems)):
            which = f"page {filled.index(page) + 1} of {len(filled)}" * (len(filled) > 1)
            name = tag("p.blank", "Name:")
            header = tag("header", tag("h1", heading(title, variant, which)), name)
            half = len(filled) == 1 and _height(page) < ROOM / 2 - 10
            style = "section.sheet" + ".half" * (half and len(variants) > 1)
            yield tag(style, header, tag("p.small", HOW_TO_ANSWER), (_asked(*one) for one in page))

    return _document(title, (pages(*one) for one in variants.items()))


def key_html(title: str, variants: Variants) -> str:
    """It runs on from variant to variant, as nobody hands its pages out."""

    def worked(variant: str, problems: Sequence[Problem]) -> Html:
        return tag(
            "section",
            variant and tag("h1", variant.capitalize()),
            map(_worked, enumerate(problems, 1)),
        )

    first = next(iter(variants.values()))
    top = tag("tr", tag("td"), (tag("th", number) for number in map(str, range(1, len(first) + 1))))
    rows = (
        tag("tr", tag("th", variant.capitalize()), (tag("td", shown(p.value, 2)) for p in problems))
        for variant, problems in variants.items()
    )
    answers = len(variants) > 1 and tag("table.answers", tag("caption", "Final answers"), top, rows)
    body = tag("header", tag("h1", f"{title}: key")), tag("p.small", HOW_TO_MARK), answers
    font = b64encode((ASSETS / "web" / "math.woff2").read_bytes()).decode()
    return _document(f"{title}: key", [body, (worked(*one) for one in variants.items())], font)


def heading(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def numbered(number: int, problem: Problem) -> str:
    return f"{number}. {problem.title} ({counted(len(problem.asked), 'mark')})"


def _document(title: str, body: Content, font: str = "") -> str:
    style = (ASSETS / "worksheet.css").read_text("utf-8").replace("FONT_DATA", font)
    head = tag("head", tag("meta", charset="utf-8"), tag("title", title), tag("style", Html(style)))
    return "<!doctype html>" + tag("html", head, tag("body", body), lang="en")


def _asked(number: int, problem: Problem) -> Html:
    boxes = tag("div.boxes", (tag("p.blank", name) for name in problem.asked))
    question = tag("div", tag("h2", numbered(number, problem)), statement(problem))
    return tag("article", question, boxes, style=f"flex-grow:{len(problem.asked)}")


def _worked(entry: tuple[int, Problem]) -> Html:
    lines = key_to(entry[1])
    spelling = Spelling([step for line in lines for step in line.working])
    steps = solution(lines, lambda s: (formula(s.formula), substitution(s, spelling)), True)
    return tag("article", tag("div.asked", tag("h2", numbered(*entry)), statement(entry[1])), steps)


def _height(page: Page) -> float:
    """Roughly, in millimetres, with the least room for working."""

    def of(problem: Problem) -> float:
        lines = ceil(len(problem.text) / 65) + ceil(len(problem.convention) / 75)
        rows = sum(len(table.rows) + 2 for table in problem.tables)
        boxes = sum(7 if len(name) < 28 else 11 for name in problem.asked)
        question = 8 + 4.6 * lines + 5.3 * rows
        if sum(min(len(name), 12) + 1.5 for name in problem.tables[0].columns) > 42:
            return 6 + question + boxes  # which a wide table pushes below it
        return 6 + max(question + min(3 * len(problem.asked), 20), boxes)

    return sum(of(problem) for _, problem in page)


def _pages(problems: Sequence[Problem]) -> list[Page]:
    """As few pages as hold the problems, filled as evenly as can be."""

    def filled(room: int) -> list[Page]:
        pages: list[Page] = []
        for entry in enumerate(problems, 1):
            if not pages or _height([*pages[-1], entry]) > room:
                pages.append([])
            pages[-1].append(entry)
        return pages

    return min(map(filled, range(ROOM % 10, ROOM + 1, 10)), key=len)

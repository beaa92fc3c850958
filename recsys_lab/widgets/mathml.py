"""Steps as MathML. Each number knows its cells, and long sums are cut where they may wrap."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar

from latex2mathml.converter import convert

from recsys_core.working.expression import Cell, Term
from recsys_core.working.notation import Latex
from recsys_core.working.steps import Step

from .markup import Html
from .spelling import Spelling

BREAK = "\n"
WIDEST = 34  # characters that fit under one root sign or fraction bar on a phone
_OPEN = '<mo stretchy="false" form="prefix">(</mo>'
_CLOSE = '<mo stretchy="false" form="postfix">)</mo>'
_BAR = '<mo stretchy="false" lspace="0.05em" rspace="0.05em">|</mo>'


# The converter leaves bars to stretch to the tallest thing in the line.
_RESPELLINGS = {
    "<mo>&#x0007C;</mo>": _BAR,
    "<mo>&#x02016;</mo>": _BAR.replace("|", "‖"),
    "<mover>": '<mover accent="true">',
    "<mo>&#x0005E;</mo>": '<mo stretchy="false">ˆ</mo>',
    "<mo>&#x0007E;</mo>": '<mo stretchy="false">˜</mo>',
    '<mo stretchy="true">&#x000AF;</mo>': '<mo stretchy="false">¯</mo>',
}


def _sign(sign: str) -> str:
    return f'<mo form="infix">{sign}</mo>'


class MathML(Latex):
    spelling: ClassVar[dict[str, str]] = {
        "add": f"{{}}{BREAK}{_sign('+')}{{}}",
        "subtract": f"{{}}{_sign('−')}{{}}",
        "multiply": f"{{}}{_sign('×')}{{}}",
        "divide": "<mfrac><mrow>{}</mrow><mrow>{}</mrow></mfrac>",
        "square": "<msup><mrow>{}</mrow><mn>2</mn></msup>",
        "power": "<msup><mrow>{}</mrow><mrow>{}</mrow></msup>",
        "sqrt": "<msqrt>{}</msqrt>",
        "abs": f"{_BAR}{{}}{_BAR}",
        "ln": "<mi>ln</mi><mrow><mo>(</mo>{}<mo>)</mo></mrow>",
        "log10": f"<msub><mi>log</mi><mn>10</mn></msub>{_OPEN}{{}}{_CLOSE}",
        "log2": f"<msub><mi>log</mi><mn>2</mn></msub>{_OPEN}{{}}{_CLOSE}",
        "positive": f"<mo>[</mo>{{}}{_sign('&gt;')}<mn>0</mn><mo>]</mo>",
        "clip": f"<mi>min</mi>{_OPEN}<mi>max</mi>{_OPEN}{{}}" + f"<mo>,</mo>{{}}{_CLOSE}" * 2,
        "reaches": f"<mo>[</mo>{{}}{_sign('≥')}{{}}<mo>]</mo>",
        "brackets": f"{_OPEN}{{}}{_CLOSE}",
        "rest": '{}<mtext class="rest">\xa0from {}</mtext>',
        "digits": "<mn>{}</mn>",
        "negative": '<mo form="prefix">−</mo>{}',
        "scientific": f"{{}}{_sign('×')}<msup><mn>10</mn><mn>{{}}</mn></msup>",
        "undefined": "<mtext>undefined</mtext>",
    }
    # Browsers cannot wrap inside a root or a fraction, so a wide one is written along the line.
    along_the_line: ClassVar[dict[str, str]] = {
        "sqrt": f'<mo stretchy="false" rspace="0">√</mo>{_OPEN}{{}}{_CLOSE}',
        "divide": f"{_OPEN}{{}}{_CLOSE}{BREAK}{_sign('÷')}{{}}",
    }

    def __init__(self, step: Step, spelling: Spelling) -> None:
        super().__init__()
        self.step, self.decimals_of = step, spelling.decimals_of

    def spell(self, op: str, parts: Sequence[str], term: Term) -> str:
        if op in self.along_the_line and BREAK in parts[0] and _width(parts[0]) > WIDEST:
            below = parts[-1].replace(BREAK, "")
            if term.parts[-1].parts:  # without the bar, a sum or a product needs brackets
                below = self.spelling["brackets"].format(below)
            return self.along_the_line[op].format(parts[0], below)
        if op in ("divide", "sqrt", "square", "power"):
            parts = [part.replace(BREAK, "") for part in parts]
        return self.spelling[op].format(*parts)

    def number(self, term: Term) -> str:
        self.decimals = self.decimals_of(term.value)
        source = self.step.sources.get(term.source)
        if not source and not term.cells:
            return super().number(term)
        kind, cells = ("from", source.cells) if source else ("own", term.cells)
        return f'<mrow class="{kind}" data-cells="{cell_keys(cells)}">{super().number(term)}</mrow>'


def cell_key(table: str, row: int, column: int) -> str:
    return f"{table[:2]}{row}.{column}"


@lru_cache(maxsize=1024)
def cell_keys(cells: frozenset[Cell] | tuple[Cell, ...]) -> str:
    return " ".join([cell_key(*cell) for cell in sorted(cells)])


@lru_cache(maxsize=512)
def formula(latex: str) -> Html:
    """For the app's own LaTeX only. Users' names never go into a formula."""
    # A formula of several sums is too wide for a phone, so each is a piece that can wrap.
    pieces = re.sub(r"(?= \+ \\sum)|(?<=}\))(?= = \\sum)", BREAK + "{}", latex).split(BREAK)
    marked = re.sub(' xmlns="[^"]*"', "", "".join(map(convert, pieces)))
    # One word, where the converter gives single letters that a screen reader would spell out.
    letters = r'(?:<mi mathvariant="normal">\w</mi>){2,}'
    marked = re.sub(letters, lambda run: f"<mi>{re.sub('<[^>]*>', '', run[0])}</mi>", marked)
    for written, better in _RESPELLINGS.items():
        marked = marked.replace(written, better)
    return Html(marked)


def substitution(step: Step, spelling: Spelling | None = None, with_result: bool = True) -> Html:
    """ "= 5 × 3 + 1 × 1 = 16", as pieces of MathML between which a line may break."""
    spelling = spelling or Spelling([step])
    if with_result and step.term.op == "number":  # a number that is looked up is its own result
        return result(step, spelling, step.term)
    rough = any(spelling.is_rounded(number.value) for number in step.numbers)
    text = _sign("≈" if rough else "=") + MathML(step, spelling).write(step.term)
    return Html(_pieces(text) + (result(step, spelling, step.result, rough) if with_result else ""))


def result(step: Step, spelling: Spelling, term: Term, rough: bool = False) -> Html:
    sign = _sign("≈" if rough or spelling.is_rounded(step.value) else "=")
    return _pieces(f'{sign}<mrow class="result">{MathML(step, spelling).write(term)}</mrow>')


def _pieces(text: str) -> Html:
    return Html("".join(f'<math displaystyle="true">{piece}</math>' for piece in text.split(BREAK)))


def _width(markup: str) -> int:
    return len(re.sub("<[^>]*>", "", markup)) + markup.count("infix")

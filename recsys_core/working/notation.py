"""Writing a term as LaTeX. Another notation, such as MathML, changes only the spelling."""

import re
from collections.abc import Sequence
from math import isfinite
from typing import ClassVar

from .expression import Term
from .numbers import DECIMALS, counted, digits_of

LOOSE, PRODUCT, TIGHT, ATOM = range(4)

# How tightly each operation holds together, and how tightly its first and later parts must.
_BINDING = {
    "add": (LOOSE, LOOSE, LOOSE),
    "sum": (LOOSE, LOOSE, LOOSE),
    "subtract": (LOOSE, LOOSE, PRODUCT),
    "multiply": (PRODUCT, PRODUCT, PRODUCT),
    "sigma": (PRODUCT, PRODUCT, PRODUCT),
    "divide": (TIGHT, LOOSE, LOOSE),
    "square": (TIGHT, ATOM, ATOM),
    "power": (TIGHT, ATOM, LOOSE),
}
_IN_A_LINE = ("add", "sum", "subtract", "multiply")


class Latex:
    spelling: ClassVar[dict[str, str]] = {
        "add": "{} + {}",
        "subtract": "{} - {}",
        "multiply": r"{} \times {}",
        "beside": r"{} \, {}",
        "divide": r"\frac{{{}}}{{{}}}",
        "square": "{}^{{2}}",
        "power": "{}^{{{}}}",
        "sqrt": r"\sqrt{{{}}}",
        "abs": r"\lvert {} \rvert",
        "ln": r"\ln\left({}\right)",
        "log10": r"\log_{{10}}\left({}\right)",
        "log2": r"\log_{{2}}\left({}\right)",
        "positive": "[{} > 0]",
        "clip": r"\min(\max({}, {}), {})",
        "reaches": r"[{} \ge {}]",
        "brackets": "({})",
        "sigma": r"\sum_{{{1}}} {0}",
        "rest": r"\underbrace{{{}}}_{{\text{{{}}}}}",
        "digits": "{}",
        "negative": "-{}",
        "scientific": r"{} \times 10^{{{}}}",
        "undefined": r"\text{{undefined}}",
    }

    def __init__(self, decimals: int = DECIMALS, symbolic: bool = False) -> None:
        self.decimals, self.symbolic = decimals, symbolic

    def write(self, term: Term) -> str:
        return self._write(term, follows_sign=False)[0]

    def spell(self, op: str, parts: Sequence[str], term: Term) -> str:
        return self.spelling[op].format(*parts)

    def number(self, term: Term) -> str:
        if not isfinite(term.value):
            return self.spell("undefined", [], term)
        mantissa, _, exponent = digits_of(abs(term.value), self.decimals).partition("e")
        text = self.spell("digits", [mantissa], term)
        if exponent:
            text = self.spell("scientific", [text, exponent], term)
        return self.spell("negative", [text], term) if term.value < 0 else text

    def _write(self, term: Term, follows_sign: bool) -> tuple[str, int]:
        """The text, and how tightly it holds together."""
        if term.op == "symbol":
            return term.text, TIGHT if "^" in term.text else ATOM
        if term.op == "number":
            if term.value < 0 and follows_sign:
                return self.spell("brackets", [self.number(term)], term), ATOM
            plain = term.value == 0 or 1e-5 <= term.value < 1e9
            return self.number(term), ATOM if plain else PRODUCT
        if term.op == "sum" and len(term.parts) < 2:
            return self._write(term.parts[0] if term.parts else Term("number"), follows_sign)

        binding, first, later = _BINDING.get(term.op, (ATOM, LOOSE, LOOSE))
        parts = []
        for place, part in enumerate(term.parts):
            signed = term.op == "rest" or (term.op in _IN_A_LINE and (place > 0 or follows_sign))
            text, holds = self._write(part, signed)
            loose = holds < (later if place else first)
            parts.append(self.spell("brackets", [text], part) if loose else text)

        if term.op == "sum":
            text = parts[0]
            for part_text in parts[1:]:
                text = self.spell("add", [text, part_text], term)
            return text, binding
        if term.op in ("sigma", "rest"):
            parts.append(term.text or counted(int(term.value), "more term"))
        # Letters multiply by standing side by side. Words such as TF need the sign.
        beside = term.op == "multiply" and self.symbolic and not parts[1].startswith(r"\mathrm")
        op = "beside" if beside else term.op
        return self.spell(op, parts, term), binding


_TEX_WORDS = {"\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum"}
_TEX_WORDS |= {"<": "textless", ">": "textgreater", "|": "textbar"}
_GREEK = "alpha beta theta lambda mu Theta Sigma"
_TEX_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"\\{word}{{}}" for mark, word in _TEX_WORDS.items()}
    | {"\N{MINUS SIGN}": "$-$", "ᵀ": r"$^\top$"}
    | {chr(code): " " for code in (*range(32), 127)}
    | {letter: f"$\\{name}$" for letter, name in zip("αβθλμΘΣ", _GREEK.split(), strict=True)}
)


def escape_tex(text: str) -> str:
    return text.translate(_TEX_ESCAPES)


def escape_markdown(text: str) -> str:
    # Character references survive the maths pass that notebooks run before Markdown.
    escaped = re.sub(r"[\\`*_{}\[\]<>&#!|~@]|:(?=/)", lambda mark: f"&#{ord(mark[0])};", text)
    return " ".join(escaped.replace("$", "<span>&#36;</span>").split())

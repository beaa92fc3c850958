"""Reading a number as a person types it: 0.92, 0,92, .92, 7/3, sqrt(30), √30, −8 or 35%."""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from ..working.refusal import RefusalError

LONGEST = 200
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_WORKING = r"^(?!.*\bor\b).*(?<![<>!])[=≈]"  # in "22/23.9 = 0.92" the answer comes last
# Only words that leave the number as it is: "2 thousand" and "4 or five" must be refused.
_UNIT = r"\s*(?:(?:star|point|rating|item|film|user|word|document|sale|unit)s?|stories)$"
_SPELLINGS = str.maketrans(
    {"−": "-", "–": "-", "—": "-", "×": "*", "·": "*", "x": "*", "÷": "/", "⁄": "/", "^": "**"}
    | {",": ".", "٫": ".", "[": "(", "]": ")", "%": "/100"}
)
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sqrt": math.sqrt,
    "ln": math.log,
    "lg": math.log10,
    "abs": abs,
}


class Typed(NamedTuple):
    value: float
    decimals: int | None  # None for a fraction or a root, which is exact

    @property
    def leeway(self) -> float:
        """Half a unit of the last decimal. Under two decimals, "0.9" would match too much."""
        return 0.5 * 10.0 ** -min(max(4 if self.decimals is None else self.decimals, 2), 4) + 1e-9

    @property
    def is_precise(self) -> bool:
        """Whether it is unlikely to match a value by chance."""
        return self.decimals is None or self.decimals > 2

    def matches(self, value: float) -> bool:
        return abs(self.value - value) <= self.leeway


def read_number(text: object) -> Typed:
    """The number, or a ValueError that says what is wrong. Nothing typed is ever run as code."""
    original = str(text).strip()
    if not original:
        raise RefusalError("Type a number first.")
    if len(original) > LONGEST:
        raise RefusalError(f"That is longer than {LONGEST} characters.")
    plain = _plain(original)
    source = re.sub(_NUMBER, lambda number: repr(float(number[0])), plain)
    source = re.sub(rf"(sqrt|ln|lg)\s*({_NUMBER})", r"\1(\2)", source.replace("√", "sqrt"))
    source = re.sub(r"(?<=[\d)])\s*(?=\(|sqrt|ln|lg)", "*", source)
    try:
        if re.search(r"\.\d*\.", plain):
            raise SyntaxError
        value = _value(ast.parse(source, mode="eval").body)
    except (SyntaxError, KeyError, UnicodeError):
        raise RefusalError(
            f"“{original}” is not a number. Try a form like 0.92, 7/3 or sqrt(30)."
        ) from None
    except (ArithmeticError, ValueError):
        value = math.nan
    if not math.isfinite(value):
        raise RefusalError(f"“{original}” does not work out to a number.")
    written = re.fullmatch(r"[+-]?\s*\d*\.?(\d*)\s*(/100)?", plain)
    return Typed(value, len(written[1]) + 2 * bool(written[2]) if written else None)


def _plain(text: str) -> str:
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text).replace("²", "^2").replace("³", "^3")
    text = unicodedata.normalize("NFKC", text).lower().rstrip(".= ")
    text = re.sub(_UNIT, "", re.sub(_WORKING, "", text))
    text = re.sub(r"log_?10(?=[ (])", "lg", text).translate(_SPELLINGS).lstrip("~ ")
    return re.sub(r"^(-?)(\d+) +(\d+/\d+)$", r"\1(\2+\3)", text)  # 3 1/2 is three and a half


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=float(number)):
            return number
        case ast.BinOp(left=left, op=op, right=right):
            return _OPERATORS[type(op)](_value(left), _value(right))
        case ast.UnaryOp(op=sign, operand=operand):
            return _OPERATORS[type(sign)](_value(operand))
        case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]):
            return _FUNCTIONS[name](_value(argument))
    raise SyntaxError

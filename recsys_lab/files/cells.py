"""What one cell of a table means."""

import re
import unicodedata
from math import nan

from recsys_core import RefusalError

_BLANKS = {"", "?", "-", "–", "—", "--", ".", "na", "n/a", "#n/a", "nan", "null", "none"}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?")
_CONTROLS = re.compile("[\x00-\x1f\x7f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")


def is_blank(cell: str) -> bool:
    return cell.strip().lower() in _BLANKS


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(_plain(cell)))


def is_word(cell: str) -> bool:
    return not is_blank(cell) and not is_number(cell)


def rating_in(cell: str) -> float:
    """The number in a cell, or NaN for any of the usual ways to write "not rated"."""
    if is_blank(cell):
        return nan
    plain, quoted = _plain(cell), f'"{cell.strip()[:40]}"'
    if not is_number(cell):
        raise RefusalError(f"{quoted} is not a rating. Use a number, or leave it blank.")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", plain):
        raise RefusalError(f"{quoted} could be a decimal or thousands. Use a point, or no comma.")
    return as_float(cell)


def as_float(number: str) -> float:
    return float(_plain(number).replace(",", "."))


def clean_name(cell: str) -> str:
    """A name as typed, without stray spaces or the control codes that would garble a line."""
    name = _CONTROLS.sub(" ", unicodedata.normalize("NFC", cell)).strip()
    return name[1:] if re.match(r"'[=+\-@]", name) else name  # the guard that exports add


def distinct(names: list[str]) -> list[str]:
    """Repeated names stay separate: the second Ana becomes "Ana (2)"."""
    taken, copies, result = set(names), dict[str, int](), []
    for name in names:
        unique = name
        if name in copies:
            while unique in taken:
                copies[name] += 1
                unique = f"{name} ({copies[name]})"
            taken.add(unique)
        copies.setdefault(name, 1)
        result.append(unique)
    return result


def _plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip().lower().replace("−", "-")

"""How numbers are shown, everywhere."""

from functools import lru_cache
from math import floor, isclose, isfinite, log10

DECIMALS = 4


@lru_cache(maxsize=4096)  # a page shows the same few numbers many times
def digits_of(value: float, decimals: int = DECIMALS) -> str:
    """Text that `float` reads back. Small numbers get more decimals, so none collapses to 0."""
    if value == 0 or not isfinite(value):
        return f"{value + 0.0:g}"
    if value == int(value) and abs(value) < 1e9:
        return str(int(value))
    value *= 1 + 1e-14  # a half rounds up, as it does by hand
    size = floor(log10(abs(value)))
    if not -6 < size < 9:
        mantissa, exponent = f"{value:.{decimals}e}".split("e")
        return f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}"
    places = decimals if size >= -2 else decimals - size - 2
    text = f"{value:.{places}f}"
    text = text.rstrip("0").rstrip(".") if places else text
    return "0" if text == "-0" else text


def is_rounded(value: float, decimals: int = DECIMALS) -> bool:
    return isfinite(value) and not isclose(float(digits_of(value, decimals)), value, rel_tol=1e-12)


def shown(value: float, decimals: int = DECIMALS) -> str:
    """A number for a sentence or a table."""
    return (
        digits_of(value, decimals).replace("-", "\N{MINUS SIGN}")
        if isfinite(value)
        else "undefined"
    )


def about(value: float, decimals: int = DECIMALS) -> str:
    """A number with the sign that goes before it: "= 22" or "≈ 0.9215"."""
    if not isfinite(value):
        return "is undefined"
    return f"{'≈' if is_rounded(value, decimals) else '='} {shown(value, decimals)}"


def percent(share: float, decimals: int = 1) -> str:
    return f"{shown(100 * share, decimals)}%" if isfinite(share) else "undefined"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

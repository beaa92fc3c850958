"""The one way to say no."""

from collections.abc import Callable, Iterable
from functools import wraps
from inspect import signature
from numbers import Integral, Real
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class RefusalError(ValueError):
    """Input that cannot be used. The message says why, in words fit to show to a student."""


def check_choice(name: str, value: object, choices: Iterable[object]) -> None:
    if value not in tuple(choices):
        raise RefusalError(f"{name} must be one of {', '.join(map(str, choices))}; not {value!r}.")


def check_count(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise RefusalError(f"{name} must be a whole number of {least} or more, not {value!r}.")


def check_amount(name: str, value: object) -> None:
    if not (isinstance(value, Real) and 0 <= float(value) < float("inf")):
        raise RefusalError(f"{name} must be a number of 0 or more, not {value!r}.")


def refuses_unknown_options(function: Callable[P, T]) -> Callable[P, T]:
    """Turn a misspelt keyword into a refusal that lists the real ones, in place of a TypeError."""
    known = signature(function).parameters

    @wraps(function, updated=())
    def checked(*args: P.args, **options: P.kwargs) -> T:
        for name in sorted(options.keys() - known):
            choices = ", ".join(key for key, one in known.items() if one.default is not one.empty)
            raise RefusalError(f'There is no option "{name}". Options: {choices or "none"}.')
        return function(*args, **options)

    return checked

"""The one way to say no."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class RefusalError(ValueError):
    """Input that cannot be used. The message says why, in words fit to show to a student."""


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

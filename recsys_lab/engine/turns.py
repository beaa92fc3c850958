"""Pages are made one at a time: threads that fight over the interpreter all finish later."""

import gc
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from ..state.visitor import Visitor

T = TypeVar("T")

_usual, _apart = ThreadPoolExecutor(1), ThreadPoolExecutor(1)


def waits_apart(visitor: Visitor) -> bool:
    """An upload may be large, and must not hold up the others."""
    return visitor.settings.source.data == "upload"


def in_turn(visitor: Visitor, work: Callable[..., T], *args: Any) -> Future[T]:
    if not waits_apart(visitor):
        return _usual.submit(work, *args)
    _apart.submit(gc.collect, 1)  # the collector is slow to miss a few huge arrays
    return _apart.submit(work, *args)

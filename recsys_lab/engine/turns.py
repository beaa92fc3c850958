"""Pages are made one at a time: threads that fight over the interpreter all finish later."""

import gc
import threading
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import Any

from ..state.visitor import Visitor

_usual, _on_upload = threading.Lock(), threading.Lock()  # an upload may be large, so it waits apart
_holding = threading.local()


@contextmanager
def turn(visitor: Visitor) -> Iterator[None]:
    _holding.turn = _on_upload if visitor.settings.source.data == "upload" else _usual
    with _holding.turn:
        if _holding.turn is _on_upload:  # the collector is slow to miss a few huge arrays
            gc.collect(1)
        yield


def wait_aside(future: Future[Any], seconds: float) -> None:
    """Others have their turns meanwhile."""
    _holding.turn.release()
    try:
        wait([future], seconds)
    finally:
        _holding.turn.acquire()

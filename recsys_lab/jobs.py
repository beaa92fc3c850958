"""Heavy work goes to one low-priority process, so that it never holds up anyone's page.

Each visitor has at most one job in the queue, which bounds the queue and makes turns fair.
"""

import threading
from collections.abc import Callable, Hashable, MutableMapping
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import suppress
from typing import Any, TypeVar

import psutil
from loky import get_reusable_executor

from .visitor import Visitor

T = TypeVar("T")
Results = MutableMapping[Hashable, Future[Any]]

IDLE_SECONDS = 30  # then the worker ends, and any upload in its memory goes with it
PATIENCE = 0.15  # a job this quick arrives with the page, with no progress bar
_lock = threading.Lock()


def _step_back() -> None:
    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))


def result(
    visitor: Visitor,
    results: Results,
    key: Hashable,
    work: Callable[..., T],
    *args: Any,
    light: bool = False,
) -> T | None:
    """The result of `work(*args)`, kept in `results`, or None while it is still being worked out.

    Light work is done on the spot. A ValueError from the work is raised here.
    """
    with _lock:
        future = results.get(key)
        if future is None and not light:
            if visitor.job is not None and not visitor.job.done():
                return None
            pool = get_reusable_executor(
                1, timeout=IDLE_SECONDS, initializer=_step_back, env={"OPENBLAS_NUM_THREADS": "1"}
            )
            future = visitor.job = results[key] = pool.submit(work, *args)
    if future is None:
        future = Future()
        future.set_result(work(*args))
        with _lock:
            results[key] = future
    if not future.done() and not wait([future], PATIENCE).done:
        return None
    try:
        value: T = future.result()
    except (BrokenExecutor, MemoryError):
        with _lock, suppress(KeyError):
            del results[key]
        raise ValueError("The server ran out of room for that. Try smaller data.") from None
    return value

"""Heavy work goes to one low-priority process, so that it never holds up anyone's page.

Each visitor has at most one job in the queue, which bounds the queue and makes turns fair.
"""

import gc
import os
import threading
from collections.abc import Callable, Hashable, Iterator, MutableMapping
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import psutil
from loky import get_reusable_executor

from recsys_core import RefusalError

from ..state.visitor import Job, Visitor

T = TypeVar("T")
Results = MutableMapping[Hashable, Future[Any]]

IDLE_SECONDS = 30  # then the worker ends, and any upload in its memory goes with it
PATIENCE = 0.15  # a job this quick arrives with the page, with no progress bar
_lock = threading.Lock()
_turns = {False: threading.Lock(), True: threading.Lock()}
_holding = threading.local()


@contextmanager
def turn(visitor: Visitor) -> Iterator[None]:
    """Pages are made one at a time: threads that fight over the interpreter all finish later.

    Pages on uploads, which may be large, wait in a line of their own.
    """
    on_upload = visitor.settings.source.data == "upload"
    _holding.turn = _turns[on_upload]
    with _holding.turn:
        if on_upload:  # the collector counts objects, so it is slow to miss a few huge arrays
            gc.collect(1)
        yield


def _wait_aside(future: Future[Any]) -> None:
    _holding.turn.release()
    try:
        wait([future], PATIENCE)
    finally:
        _holding.turn.acquire()


def _start_worker(server: int) -> None:
    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
    threading.Thread(target=_end_with, args=(server,), daemon=True).start()


def _end_with(server: int) -> None:
    """A server that is killed has no chance to stop its worker."""
    with suppress(psutil.NoSuchProcess):
        psutil.Process(server).wait()
    os._exit(1)


def _pool() -> Any:
    start = {"initializer": _start_worker, "initargs": (os.getpid(),)}
    return get_reusable_executor(
        1, timeout=IDLE_SECONDS, env={"OPENBLAS_NUM_THREADS": "1"}, **start
    )


def stop() -> None:
    _pool().shutdown(kill_workers=True)


def result(
    visitor: Visitor,
    results: Results,
    key: Hashable,
    work: Callable[..., T],
    *args: Any,
    light: bool = False,
) -> T | None:
    """The result of `work(*args)`, kept in `results`, or None while it is still being worked out.

    Light work is done on the spot. A refusal from the work is raised here.
    """
    own = visitor.job
    with _lock:
        # A busy class may push a result out of the cache before its visitor has come back for it.
        future = (
            own.future if own and own.results is results and own.key == key else results.get(key)
        )
        is_new = future is None
        if future is None and not light:
            if own and not own.future.done():
                return None
            future = results[key] = _pool().submit(work, *args)
            visitor.job = Job(results, key, future)
    if future is None:
        future = Future()
        future.set_result(work(*args))
    if is_new and not future.done():
        _wait_aside(future)
    if not future.done():
        return None
    if visitor.job and visitor.job.future is future:
        visitor.job = None
    with _lock:
        results[key] = future
    try:
        value: T = future.result()
    except (BrokenExecutor, MemoryError):
        with _lock, suppress(KeyError):
            del results[key]
        raise RefusalError("The server ran out of room for that. Try smaller data.") from None
    return value


def wait_for(work: Callable[..., T], *args: Any) -> T:
    """For Streamlit's own widgets, which each wait in a thread of their own."""
    value: T = _pool().submit(work, *args).result()
    return value

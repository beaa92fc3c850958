"""Heavy work goes to one low-priority process, so that it never holds up anyone's page.

A lesson has at most one job in the queue, which bounds the queue and makes turns fair.
"""

import os
import threading
import time
from collections.abc import Callable, Hashable, MutableMapping
from concurrent.futures import BrokenExecutor, CancelledError, Future, wait
from contextlib import suppress
from typing import Any, TypeVar

import psutil
from loky import get_reusable_executor

from recsys_core import RefusalError

from ..state.visitor import Job, Visitor

T = TypeVar("T")
Results = MutableMapping[Hashable, Future[Any]]

IDLE_SECONDS = 30  # then the worker ends, and any upload in its memory goes with it
PATIENCE = 0.15  # a job this quick arrives with the page, with no progress bar
_NO_ROOM = "The server ran out of room for that. Try smaller data."
_lock = threading.Lock()


def _start_worker(server: int) -> None:
    def end_with_server() -> None:  # one that is killed has no chance to stop its worker
        with suppress(psutil.NoSuchProcess):
            psutil.Process(server).wait()
        os._exit(1)

    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
    threading.Thread(target=end_with_server, daemon=True).start()


def _pool() -> Any:
    start = {"initializer": _start_worker, "initargs": (os.getpid(),), "timeout": IDLE_SECONDS}
    return get_reusable_executor(1, env={"OPENBLAS_NUM_THREADS": "1"}, **start)


def stop() -> None:
    _pool().shutdown(kill_workers=True)


def result(
    visitor: Visitor, results: Results, key: Hashable, work: Callable[[], T], light: bool = False
) -> T | None:
    """The result of `work()`, kept in `results`, or None while it is still being worked out.

    Light work is done on the spot. A refusal from the work is raised here.
    """
    own = visitor.job
    with _lock:
        # A busy class may push a result out of the cache before its visitor has come back for it.
        mine = own and own.results is results and own.key == key
        future = own.future if own and mine else results.get(key)
        if future is None and not light:
            if own and not own.future.done():
                return None
            future = results[key] = _pool().submit(work)
            visitor.job = Job(results, key, future, time.monotonic())
    if future is None:
        future = Future()
        future.set_result(work())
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
        raise RefusalError(_NO_ROOM) from None
    return value


def ends_soon(visitor: Visitor) -> bool:
    """Wait a moment for a job that has only just begun, and say whether it ended."""
    job = visitor.job
    left = job.began + PATIENCE - time.monotonic() if job else 0
    return bool(job and left > 0 and wait([job.future], left).done)


def wait_for(visitor: Visitor, work: Callable[..., T], *args: Any) -> T:
    """For Streamlit's own widgets, which each wait in a thread of their own.

    A visitor's last two requests stand, such as for a worksheet and its key. Older ones give way.
    """
    with _lock:
        future = _pool().submit(work, *args)
        visitor.awaited.append(future)
        for older in visitor.awaited[:-2]:
            older.cancel()
    try:
        value: T = future.result()
    except CancelledError:
        raise RefusalError("A later request took the place of this one.") from None
    except (BrokenExecutor, MemoryError):
        raise RefusalError(_NO_ROOM) from None
    finally:
        visitor.awaited.remove(future)
    return value

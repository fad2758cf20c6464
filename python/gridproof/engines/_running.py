"""Stops the engines that are still running when the interpreter exits.

A solver in C++, such as CP-SAT, aborts the process if it comes back to Python while that shuts down.
"""

import atexit
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

POLL = 0.01
# An engine that has not returned by then is taken never to look, and is left behind.
GRACE = 2.0

is_exiting = False
_threads: set[int] = set()
os.register_at_fork(after_in_child=_threads.clear)


@contextmanager
def counted() -> Iterator[None]:
    """The exit waits for this thread meanwhile."""
    _threads.add(threading.get_ident())
    try:
        yield
    finally:
        _threads.discard(threading.get_ident())


@atexit.register
def _stop_all() -> None:
    global is_exiting
    is_exiting, end = True, time.monotonic() + GRACE
    with suppress(KeyboardInterrupt):
        while _threads and time.monotonic() < end:
            time.sleep(POLL)
    # An exit handler that runs after this one may still solve.
    is_exiting = bool(_threads)

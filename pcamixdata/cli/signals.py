"""What Ctrl-C and `kill` do, which depends on how far the command has come."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NoReturn

INTERRUPTED = 130  # the exit status that shells give to Ctrl-C
STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def stopping_with_a_line() -> AbstractContextManager[None]:
    """Say so and leave. A library that is loading might swallow or reword an exception."""
    return _handled_by(_leave)


def stopping_at_once() -> AbstractContextManager[None]:
    """Let the system end the process, since Python runs no handler during a decomposition."""
    return _handled_by(signal.SIG_DFL)


def cleaning_up() -> AbstractContextManager[None]:
    """Raise `KeyboardInterrupt`, so that drafts are removed and earlier files are put back."""
    return _handled_by(_unwind)


def _leave(*_: object) -> NoReturn:
    try:
        os.write(sys.stderr.fileno(), b"pcamixdata: error: Interrupted.\n")
    finally:
        os._exit(INTERRUPTED)


def _unwind(*_: object) -> NoReturn:
    for stop in STOPS:  # a second Ctrl-C must not cut the cleaning short
        signal.signal(stop, signal.SIG_IGN)
    raise KeyboardInterrupt


@contextmanager
def _handled_by(handler: Any) -> Iterator[None]:
    earlier = {stop: signal.getsignal(stop) for stop in STOPS}
    for stop in STOPS:
        if earlier[stop] is not signal.SIG_IGN:  # as nohup asks
            signal.signal(stop, handler)
    try:
        yield
    finally:
        for stop in STOPS:
            signal.signal(stop, earlier[stop])

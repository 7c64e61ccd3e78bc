"""Running the command, so that a user's mistake is one line and never a traceback."""

import atexit
import gc
import os
import sys
import warnings
from argparse import Namespace
from functools import cache, partial
from io import TextIOWrapper

from pcamixdata.cli.signals import INTERRUPTED, stopping_with_a_line

PIPE_CLOSED = 141  # the exit status that shells give when the reader of a pipe has left


def main(argv: list[str] | None = None) -> int:
    atexit.register(gc.freeze)  # Python would spend 0.3 s collecting garbage as it exits
    with stopping_with_a_line():
        from pcamixdata.cli.arguments import build_parser  # only now, as it loads pandas

        return _run(build_parser().parse_args(argv))


def _run(given: Namespace) -> int:
    from pcamixdata.cli.remedies import word
    from pcamixdata.errors import InputError, MissingExtraError

    warn_once = cache(partial(_say, "warning"))  # a warning comes again with each plot or chunk
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: warn_once(str(message))
            for text in given.run(given):
                _print(text)
    except BrokenPipeError:  # the reader, such as head, has seen enough
        return PIPE_CLOSED
    except InputError as error:
        _say("error", error.worded(lambda remedy: word(remedy, vars(given))))
        return 1
    except (MissingExtraError, OSError) as error:
        _say("error", str(error))
        return 1
    except MemoryError:
        _say("error", "Out of memory. Read the file in parts with --chunksize, or drop columns.")
        return 1
    except KeyboardInterrupt:
        _say("error", "Interrupted.")
        return INTERRUPTED
    return 0


def _print(text: str) -> None:
    if sys.stdout is None:
        raise OSError("Cannot print: the standard output is closed.")
    try:
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        print(text, end="", flush=True)
    except OSError as error:
        # Python would try again as it exits, and complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise
        raise OSError(f"Cannot print to the standard output: {error.strerror}.") from error


def _say(kind: str, message: str) -> None:
    if sys.stderr is not None:  # else print would put it among the scores
        print(f"pcamixdata: {kind}:", *message.splitlines(), file=sys.stderr)

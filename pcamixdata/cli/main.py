"""Running the command, so that a user's mistake is one line and never a traceback."""

import os
import re
import signal
import sys
import warnings
from functools import cache
from io import TextIOWrapper

from pcamixdata.cli.arguments import build_parser
from pcamixdata.errors import InputError, MissingExtraError

# The library's remedies, as the command's options.
REMEDIES = {
    r"give it the category dtype": "pass it to --categorical",
    r"Make it the index, with set_index\(.*?\), or drop it": "Pass it to --label or --drop",
    r"Drop the columns that": "Use --drop for the columns that",
    r"Lower dim, or fit again with a larger ndim": "Lower --rotate",
    r'pass unknown="ignore"': "pass --unknown ignore",
    r"the (label|categorical|drop|sheet|sep|decimal|encoding) option": r"--\1",
}


def main(argv: list[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    # Being stopped cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: _warn_once(str(message))
            arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as head, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, MissingExtraError, OSError) as error:
        _say("error", error)
        return 1
    except MemoryError:
        _say("error", "Out of memory. Read the file in parts with --chunksize, or drop columns.")
        return 1
    except KeyboardInterrupt:
        _say("error", "Interrupted.")
        return 130
    return 0


@cache  # a warning comes again with each plot or chunk
def _warn_once(message: str) -> None:
    _say("warning", message)


def _say(kind: str, message: object) -> None:
    text = " ".join(str(message).splitlines())
    for phrase, option in REMEDIES.items():
        text = re.sub(phrase, option, text)
    print(f"pcamixdata: {kind}: {text}", file=sys.stderr)

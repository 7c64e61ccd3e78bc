"""What the package raises and warns, and the wording that its messages share."""

import math
import os
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from enum import Enum
from importlib.util import find_spec
from numbers import Integral, Real
from pathlib import Path
from types import FrameType
from typing import Any, TypeAlias

PACKAGE_FOLDER = str(Path(__file__).parent) + os.sep
MOST_CAUSES = 20  # a message with more is no longer read; `faults` still has them all


@dataclass(frozen=True)
class Option:
    """A remedy that is to set an option, which Python and the command spell differently."""

    advice: str  # a sentence, with {} where the option stands
    name: str
    value: object = None

    def __str__(self) -> str:
        value = "" if self.value is None else repr(self.value).replace("'", '"')
        return self.advice.format(f"{self.name}={value}")


class Action(Enum):
    """A remedy that is done to columns. The values are Python's words; the command has its own."""

    DROP = "Drop such columns, or let prepare(table) do it."
    LABEL = (
        "Make it the index with set_index, or let prepare(table) leave it out. "
        "If these really are its levels, give it the category dtype."
    )
    CONVERT = (
        "Make it numeric or drop it, or let prepare(table) do so. "
        "If these really are its levels, give it the category dtype."
    )

    def __str__(self) -> str:
        return self.value


# A plain sentence serves where Python and the command would say the same.
Remedy: TypeAlias = Option | Action | str


@dataclass(frozen=True)
class Fault:
    """One thing that is wrong, what to do about it, and the columns that it concerns."""

    cause: str
    remedy: Remedy = ""
    columns: tuple[str, ...] = ()


class InputError(ValueError):
    """A table, file or argument cannot be used. The message gives the cause and the remedy.

    Its `faults` lists everything that is wrong, each with a `cause`, a `remedy` and `columns`.
    """

    def __init__(self, *faults: Fault | str) -> None:
        super().__init__(*faults)
        self.faults = [Fault(fault) if isinstance(fault, str) else fault for fault in faults]

    def worded(self, word: Callable[[Remedy], str]) -> str:
        """Write the message, with each remedy once, after the causes that share it."""
        causes: dict[Remedy, list[str]] = {}
        for fault in self.faults:
            causes.setdefault(fault.remedy, []).append(fault.cause)
        sentences = []
        for remedy, own in causes.items():
            rest = len(own) - MOST_CAUSES
            more = f"{rest:,} more columns are like these." if rest > 0 else ""
            sentences += [*own[:MOST_CAUSES], more, word(remedy)]
        return " ".join(filter(None, sentences))

    def __str__(self) -> str:
        return self.worded(str)


class ConstantColumnsError(InputError):
    """The `InputError` of a table with variables that do not vary. Its `columns` lists them."""

    def __init__(self, *faults: Fault | str, columns: Iterable[str] = ()) -> None:
        super().__init__(*faults)
        self.columns = list(columns)


class NoRowsError(InputError, AttributeError):
    """The `InputError` for a slot or a call that needs rows, of a result that keeps none."""


class UnknownLevelWarning(UserWarning):
    """New rows hold a level that the fit never saw, which is scored as a missing one."""


class ConvergenceWarning(UserWarning):
    """An iteration reached its limit of steps before it had converged."""


class MissingExtraError(ImportError):
    """A feature needs an optional dependency. The message names the extra to install."""


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn at the user's line, however deep in the package the cause was found."""
    frame: FrameType | None = sys._getframe()
    depth = 1
    while frame and frame.f_code.co_filename.startswith(PACKAGE_FOLDER):
        frame, depth = frame.f_back, depth + 1
    warnings.warn(message, category, stacklevel=depth)


def quoted(items: Iterable[object], most: int = 12) -> str:
    """List values for a message."""
    shown = [repr(str(item) if isinstance(item, str) else item) for item in items]
    rest = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest


def repeats(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def check_choice(argument: str, value: object, valid: Collection[str]) -> None:
    if not isinstance(value, str) or value not in valid:
        raise InputError(f"{argument} must be one of {quoted(valid, 20)}; got {value!r}.")


def check_count(argument: str, value: object, least: int = 1, most: int | None = None) -> int:
    """Return a whole number in range. R users write 3.0 for 3, so that passes."""
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if whole and not isinstance(value, bool):
        count = int(value)  # type: ignore[call-overload]
        if least <= count and (most is None or count <= most):
            return count
    span = f"of at least {least}" if most is None else f"from {least} to {most}"
    raise InputError(f"{argument} must be a whole number {span}; got {value!r}.")


def is_pair(value: Any) -> bool:
    """Whether an argument is two finite numbers."""
    is_two = isinstance(value, Collection) and len(value) == 2
    return is_two and all(isinstance(item, Real) and math.isfinite(item) for item in value)


def require_extra(module: str, extra: str) -> None:
    if find_spec(module) is None:
        raise MissingExtraError(
            f"This needs {module}. Install pcamixdata's {extra!r} extra: "
            f'in its folder, run pip install ".[{extra}]".'
        )

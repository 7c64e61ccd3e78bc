"""What the package raises and warns, and the wording that its messages share."""

import math
import os
import sys
import warnings
from collections import Counter
from collections.abc import Collection, Iterable
from importlib.util import find_spec
from numbers import Integral, Real
from pathlib import Path
from types import FrameType
from typing import Any

PACKAGE_FOLDER = str(Path(__file__).parent) + os.sep


class InputError(ValueError):
    """A table, file or argument cannot be used. The message gives the cause and the remedy."""


class ConstantColumnsError(InputError):
    """The `InputError` for variables that do not vary. Its `columns` lists them."""

    def __init__(self, message: str, columns: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.columns = list(columns)


class UnknownLevelWarning(UserWarning):
    """New rows hold a level that the fit never saw, which is scored as a missing one."""


class ConvergenceWarning(UserWarning):
    """A rotation stopped at `itermax` before it had settled."""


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

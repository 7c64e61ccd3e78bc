"""Writing the names of things, and finding things by name."""

import re
import sys
from collections.abc import Iterable
from typing import Any
from unicodedata import east_asian_width

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Integers
from pcamixdata.errors import InputError, quoted

CONTROL = re.compile(r"[\x00-\x1f]")


def name_text(name: object) -> str:
    if isinstance(name, tuple):
        return ", ".join(map(name_text, name))
    return str(name).removesuffix(" 00:00:00") if isinstance(name, pd.Timestamp) else str(name)


def short(name: object, most: int = 40) -> str:
    """Write a name on one line, without its middle if it is long."""
    text = CONTROL.sub(" ", name_text(name))
    return text if len(text) <= most else f"{text[: most - 17]}…{text[-16:]}"


def short_names(names: Iterable[object], most: int = 40) -> list[str]:
    """Shorten names no further than keeps them apart."""
    whole = [short(name, sys.maxsize) for name in names]
    while len({short(name, most) for name in whole}) < len(set(whole)):
        most += 8
    return [short(name, most) for name in whole]


def text_width(text: str) -> float:
    """Estimate the width of a line in a font like Arial, in units of the font's size."""
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter in "MW%@…" or east_asian_width(letter) in "WF":
        return 1.0
    if letter in "fijlrtI .,:;'!/()-":
        return 0.32
    return 0.84 if letter in "mw" else 0.73 if letter.isupper() else 0.57


def find(argument: str, wanted: Any, names: pd.Index) -> Integers:
    """Return the positions of the names that an argument lists."""
    if wanted is None:
        return np.empty(0, int)
    is_one = isinstance(wanted, tuple) and len(wanted) == names.nlevels > 1
    wanted = list(wanted) if pd.api.types.is_list_like(wanted) and not is_one else [wanted]
    if len(wanted) == len(names) and pd.api.types.infer_dtype(wanted) == "boolean":
        return np.flatnonzero(wanted)
    # Names match by their text, so a file's row "7" is 7, and "2020-01-31" is a date.
    keys: list[Any] = [name_text(name) for name in wanted]
    if names.dtype.kind in "iu":
        keys = [int(key) if re.fullmatch(r"-?\d{1,18}", key) else key for key in keys]
    elif names.inferred_type != "string":
        names = pd.Index([name_text(name) for name in names])
    positions = np.flatnonzero(names.isin(keys))
    found = set(names[positions])
    if absent := [key for key in keys if key not in found]:
        raise InputError(
            f"{argument} names {quoted(absent)}, which this plot does not have. "
            f"It has names such as {quoted(names[:5].tolist())}."
        )
    return positions

"""Bring a table's level codes in line with known levels."""

import re
import unicodedata
from collections.abc import Mapping

import numpy as np

from pcamixdata.core.table import Table

WHOLE_NUMBER = re.compile(r"(-?)0*(\d+)(\.0*)?")


def align_levels(
    table: Table, levels: Mapping[str, list[str]]
) -> tuple[Table, dict[str, dict[str, int]]]:
    """Return the recoded table, and the count of each level that is unknown and is now missing."""
    changes, unknown = {}, {}
    for name, known in levels.items():
        factor = table.factors[name]
        if factor.levels == known:
            continue
        codes = _find_codes(factor.levels, known)
        changes[name] = known, codes
        if 0 in codes:
            counts = np.bincount(factor.codes, minlength=len(codes) + 1)[1:].tolist()
            cells = zip(factor.levels, codes, counts, strict=True)
            if lost := {level: count for level, code, count in cells if count and not code}:
                unknown[name] = lost
    return table.relevelled(changes) if changes else table, unknown


def _find_codes(levels: list[str], known: list[str]) -> list[int]:
    exact = {level: code for code, level in enumerate(known, 1)}
    if all(level in exact for level in levels):
        return [exact[level] for level in levels]
    alike: dict[str, int] = {}
    for level, code in exact.items():
        spelling = plain_spelling(level)
        alike[spelling] = 0 if spelling in alike else code
    return [exact.get(level) or alike.get(plain_spelling(level), 0) for level in levels]


def plain_spelling(level: str) -> str:
    """Undo what a trip through a file does to a level: spacing, TRUE for True, 01 or 1.0 for 1."""
    text = " ".join(unicodedata.normalize("NFC", level).split())
    if text.lower() in ("true", "false"):
        return text.lower()
    number = WHOLE_NUMBER.fullmatch(text)
    return number[1] + number[2] if number else text

"""Bring a table's level codes in line with a coding's levels."""

from dataclasses import replace

import numpy as np

from pcamixdata.core.coding import Coding
from pcamixdata.tables.columns import Table


def align_levels(table: Table, coding: Coding) -> tuple[Table, dict[str, list[str]]]:
    """Return the recoded table, and the levels in it that the coding lacks and that became gaps."""
    recoded, unknown = {}, {}
    for name, known in coding.levels.items():
        factor = table.factors[name]
        if factor.levels == known:
            continue
        codes = _find_codes(factor.levels, known)
        recoded[name] = factor.recoded(known, codes)
        if 0 in codes:
            used = np.bincount(factor.codes, minlength=len(codes) + 1)[1:] > 0
            if lost := [factor.levels[at] for at in np.flatnonzero(used) if not codes[at]]:
                unknown[name] = lost
    return replace(table, factors=table.factors | recoded) if recoded else table, unknown


def _find_codes(levels: list[str], known: list[str]) -> list[int]:
    exact = {level: code for code, level in enumerate(known, 1)}
    if all(level in exact for level in levels):
        return [exact[level] for level in levels]
    alike: dict[str, int] = {}
    for level, code in exact.items():
        spelling = _plain_spelling(level)
        alike[spelling] = 0 if spelling in alike else code
    return [exact.get(level) or alike.get(_plain_spelling(level), 0) for level in levels]


def _plain_spelling(level: str) -> str:
    """Undo what a trip through a file does to a level: padding, TRUE for True, 1.0 for 1."""
    text = level.strip()
    if text.lower() in ("true", "false"):
        return text.lower()
    whole = text.removesuffix(".0")
    return whole if whole.lstrip("-").isdigit() else text

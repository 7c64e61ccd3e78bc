"""Learning what becomes of a categorical column's cells."""

import math
from collections import Counter
from typing import Any

import pandas as pd

from pcamixdata.core.table import MISSING_LEVEL
from pcamixdata.errors import Fault, InputError, Option, quoted
from pcamixdata.preparation.choices import Choices
from pcamixdata.preparation.exclusions import words_of
from pcamixdata.preparation.spellings import find_strays, spelling_key
from pcamixdata.preparation.steps import Level, LevelRule, Scale, scale_lookup
from pcamixdata.preparation.summaries import Summary, ValueCounts
from pcamixdata.tables.columns import level_text
from pcamixdata.tables.prepared import Change

OTHER = "(other)"
TICKED, NOT_TICKED = "ticked", "not ticked"
TICKS = {
    *("x", "\u00d7", "✓", "✔", "☑", "☒", "✗", "✘", "√", "*", "1", "true", "on"),
    *("checked", "ticked", "selected", "y", "yes", "ja", "oui", "si", "sí", "sim", "да", "是"),
}


def is_tick_box(name: str, texts: Counter[str], n_rows: int) -> bool:
    """Whether a column holds a mark, or the option's own name, beside blanks."""
    if not 0 < texts.total() < n_rows:
        return False
    keys = {spelling_key(text) for text in texts}
    if keys <= TICKS:
        return True
    option = words_of(min(texts).lower())
    names = (f" {words_of(name)} ", f" {words_of(name.lower())} ")
    return len(keys) == 1 and not option.isdigit() and any(f" {option} " in own for own in names)


def learn_tick_box(name: str, texts: Counter[str], n_rows: int) -> tuple[LevelRule, Change]:
    merged = dict.fromkeys(sorted(texts), TICKED)
    rule = LevelRule(
        levels=[NOT_TICKED, TICKED], merged=merged, missing=NOT_TICKED, other=None, as_typed=False
    )
    detail = f"{quoted(merged)} is {TICKED!r}, and a blank is {NOT_TICKED!r}"
    return rule, Change(name, "made two levels", n_rows, detail)


def learn_levels(
    name: str, dtype: Any, summary: Summary, choices: Choices
) -> tuple[LevelRule, list[Change]]:
    """Merge a column's spellings, then pool its rare levels, then name its missing cells."""
    column = summary.values[name]
    as_typed = name in choices.categorical
    cells = column.texts
    merged = {} if as_typed else _strays(name, cells, is_declared(dtype))
    changes = [
        Change(name, "merged", cells[stray], f"{stray!r} into {usual!r}")
        for stray, usual in sorted(merged.items())
    ]
    if blank := column.cells - cells.total():
        changes.append(Change(name, "made missing", blank, "blank text"))

    if rare := _rare_levels(column, merged, (choices.pool or 0) * summary.weight):
        pooled = [text for text in sorted(cells) if merged.get(text, text) in rare]
        merged |= dict.fromkeys(pooled, OTHER)
        detail = f"{quoted(sorted(rare), 5)} into {OTHER!r}"
        changes.append(Change(name, "pooled", sum(cells[text] for text in pooled), detail))

    n_missing = summary.rows - cells.total() if choices.missing == "level" else 0
    if n_missing:
        changes.append(
            Change(name, "made a level", n_missing, f"missing values are {MISSING_LEVEL!r}")
        )

    added = [OTHER] * bool(rare) + [MISSING_LEVEL] * bool(n_missing)
    rule = LevelRule(
        levels=_ordered_levels(column, dtype, merged, added),
        merged=dict(sorted(merged.items())),
        missing=MISSING_LEVEL if n_missing else None,
        other=OTHER if rare else None,
        as_typed=as_typed,
    )
    return rule, changes


def is_declared(dtype: Any) -> bool:
    return isinstance(dtype, pd.CategoricalDtype)


def _strays(name: str, cells: Counter[str], declared: bool) -> dict[str, str]:
    strays, doubts = find_strays(cells)
    if doubts and not declared:
        cause = f"Column {name!r} holds {quoted(doubts[0])}, which may or may not be one level."
        advice = "If they are one, spell them alike. If they differ, name the column in {}."
        raise InputError(Fault(cause, Option(advice, "categorical"), (name,)))
    return strays


def _rare_levels(column: ValueCounts, merged: dict[str, str], least_weight: float) -> set[str]:
    weights: Counter[str] = Counter()
    for value, weight in column.weights.items():
        if (text := level_text(value)).strip():
            weights[merged.get(text, text)] += weight
    # A level that is exactly at the share stays, however its weights were rounded when summed.
    rare = {level for level, weight in weights.items() if weight < least_weight * (1 - 1e-9)}
    return rare - {MISSING_LEVEL, OTHER}


def _ordered_levels(
    column: ValueCounts, dtype: Any, merged: dict[str, str], added: list[str]
) -> list[Level]:
    """List the levels in their declared order, or else sorted. Codes stay numbers if all are."""
    are_numbers = all(map(_is_code, column.counts))
    values = dtype.categories.tolist() if is_declared(dtype) else []
    values += sorted(column.counts, key=None if are_numbers else level_text)
    by_text = {level_text(value): value for value in values}
    texts = [text for text in by_text if text.strip() and text not in merged and text not in added]
    if not added and all(_is_code(by_text[text]) for text in texts):
        return [by_text[text] for text in texts]
    return [*texts, *added]


def _is_code(value: object) -> bool:
    """Whether a level can be stored as the number or the boolean that it is."""
    return isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))


def learn_scale(
    name: str, dtype: Any, cells: Counter[str], choices: Choices
) -> tuple[Scale, list[Change]]:
    """Find an ordinal column's order. Levels that a given order leaves out become missing."""
    given = choices.given_order(name)
    order = given or _declared_order(name, dtype)
    lookup = scale_lookup(order)
    off_scale = sorted(text for text in cells if not lookup.find(text))
    if off_scale and (not given or len(off_scale) == len(cells)):
        raise InputError(
            f"Column {name!r} holds {quoted(off_scale, 5)}, but its order is {quoted(order)}. "
            "List its levels in full."
        )
    n_off = sum(cells[text] for text in off_scale)
    detail = f"1 to {len(order)} for {quoted(order)}"
    changes = [Change(name, "scored", cells.total() - n_off, detail)]
    if off_scale:
        changes.append(
            Change(name, "made missing", n_off, f"not in its order: {quoted(off_scale)}")
        )
    return Scale(levels=order, missing=off_scale), changes


def _declared_order(name: str, dtype: Any) -> list[str]:
    if is_declared(dtype):
        values = dtype.categories.tolist()
        order = [level_text(value) for value in values]
        # pandas sorts text unless it is told an order, and "high, low, medium" is not one.
        if dtype.ordered or dtype.categories.inferred_type != "string" or order != sorted(order):
            return order
    cause = f"The order of the levels of {name!r} is not known."
    remedy = Option("List them from the lowest to the highest, with {}.", "ordinal")
    raise InputError(Fault(cause, remedy, (name,)))

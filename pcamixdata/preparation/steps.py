"""The steps of a preparation.

A saved model stores each step's fields under its name in `STEPS`, so neither may be renamed.
Every step passes over the columns that a frame lacks.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeAlias, TypedDict

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats
from pcamixdata.errors import Fault, InputError, UnknownLevelWarning, quoted, warn
from pcamixdata.preparation.amounts import NumberFormat, is_missing_mark, parse_numbers
from pcamixdata.preparation.editing import apply_once, distinct_values, with_columns
from pcamixdata.preparation.power import Power
from pcamixdata.preparation.spellings import spelling_key, tidy
from pcamixdata.tables.alignment import plain_spelling
from pcamixdata.tables.columns import kind_of, level_text, read_numbers
from pcamixdata.tables.frames import Kind
from pcamixdata.tables.new_rows import LARGE_BATCH, RECODE
from pcamixdata.tables.prepared import Step, UnknownRule

Level: TypeAlias = str | float | bool


@dataclass(frozen=True)
class LeaveOut:
    """Drop columns."""

    columns: list[str]

    def apply(self, frame: pd.DataFrame, unknown: UnknownRule = "warn") -> pd.DataFrame:
        present = [name for name in self.columns if name in frame]
        return frame.drop(columns=present) if present else frame


@dataclass(frozen=True)
class ReadNumbers:
    """Make finite numbers of text, of numbers and of durations, which become seconds."""

    formats: dict[str, NumberFormat]

    def apply(self, frame: pd.DataFrame, unknown: UnknownRule = "warn") -> pd.DataFrame:
        columns = {}
        for name, form in self.formats.items():
            if name in frame:
                columns[name], unread = _as_numbers(frame[name], form)
                texts = {text for text in unread if not is_missing_mark(text)}
                new = texts.difference(form["missing"])
                _report(frame[name], new, columns[name], "not a number", unknown)
        return with_columns(frame, columns)


def _as_numbers(column: pd.Series, form: NumberFormat) -> tuple[Floats, list[str]]:
    """Return a column's numbers, and its texts that are not numbers."""
    unread = []
    if column.dtype.kind == "m":
        numbers = column.dt.total_seconds().to_numpy(float, na_value=np.nan)
    elif kind_of(column) is Kind.NUMERIC:
        numbers = read_numbers(column)
    else:
        codes, values = distinct_values(column)
        if values.inferred_type != "string":  # a sheet's column may mix numbers with text
            values = values.map(lambda value: _as_text(value, form["decimal"])).astype(object)
        parsed = parse_numbers(values, form["decimal"], form["unit"])
        numbers, unread = np.append(parsed, np.nan)[codes], values[np.isnan(parsed)].tolist()
    return np.where(np.isinf(numbers), np.nan, numbers), unread


def _as_text(value: object, decimal: str) -> str:
    return value if isinstance(value, str) else level_text(value).replace(".", decimal)


class LevelRule(TypedDict):
    """How a column's cells become levels. Cells and levels are matched by their text."""

    levels: list[Level]
    merged: dict[str, str]  # the level of each text that is not one itself
    missing: str | None  # the level of missing and blank cells
    other: str | None  # the level of unknown cells, which otherwise stay as they are
    as_typed: bool  # whether case and spacing make a new spelling another level


@dataclass(frozen=True)
class Recode:
    """Make categories: merge spellings, pool rare levels, and name the missing ones."""

    rules: dict[str, LevelRule]

    @cached_property
    def _recoders(self) -> dict[str, "_Recoder"]:
        return {name: _Recoder(rule) for name, rule in self.rules.items()}

    def apply(self, frame: pd.DataFrame, unknown: UnknownRule = "warn") -> pd.DataFrame:
        present = (name for name in self.rules if name in frame)
        return with_columns(
            frame, {name: self._recoders[name](frame[name], unknown) for name in present}
        )


class _Recoder:
    """A `LevelRule` with its lookups built, so that a single row is recoded quickly."""

    def __init__(self, rule: LevelRule) -> None:
        self.texts = [level_text(level) for level in rule["levels"]]
        self.dtype = pd.CategoricalDtype(rule["levels"])
        codes = {text: code for code, text in enumerate(self.texts)}
        self.missing = -1 if rule["missing"] is None else codes[rule["missing"]]
        self.other = None if rule["other"] is None else codes[rule["other"]]
        merged = {text: codes[level] for text, level in rule["merged"].items()}
        self.lookup = _Lookup(codes | merged, rule["as_typed"])

    def __call__(self, column: pd.Series, unknown: UnknownRule) -> pd.Categorical:
        codes, values = distinct_values(column)
        texts = [level_text(value) for value in values.tolist()]
        found = [self._code(text) for text in texts]
        if self.other is not None and unknown != "ignore":
            self._check_coding(column, texts)
        dtype = self.dtype
        if None in found:
            pairs = list(zip(texts, found, strict=True))
            new = sorted({text for text, code in pairs if code is None})
            added = {text: code for code, text in enumerate(new, len(self.texts))}
            found = [added.get(text, code) for text, code in pairs]
            dtype = pd.CategoricalDtype([*self.texts, *new])
        if getattr(column.dtype, "ordered", False):
            dtype = pd.CategoricalDtype(dtype.categories, ordered=True)
        new_codes = np.array([*found, self.missing], np.min_scalar_type(-len(dtype.categories) - 1))
        return pd.Categorical.from_codes(new_codes.take(codes), dtype=dtype, validate=False)

    def _check_coding(self, column: pd.Series, texts: list[str]) -> None:
        """Refuse a column that would be pooled whole, because it is written in another way."""
        is_new = all(self.lookup.find(text) is None for text in texts)
        if is_new and any(map(str.strip, texts)) and column.count() >= LARGE_BATCH:
            cause = (
                f"Column {column.name!r} seems to be in another coding: it holds "
                f"{quoted(texts, 5)}, but the fit knows {quoted(self.texts, 5)}."
            )
            raise InputError(Fault(cause, RECODE, (str(column.name),)))

    def _code(self, text: str) -> int | None:
        if (code := self.lookup.find(text)) is not None:
            return code
        return self.other if text.strip() else self.missing


class _Lookup:
    """Finds a text's number by its exact spelling, or else by the nearest unambiguous one."""

    def __init__(self, exact: Mapping[str, int], as_typed: bool = False) -> None:
        self.exact = exact
        self.keys = (plain_spelling,) if as_typed else (plain_spelling, tidy, spelling_key)

    @cached_property
    def _alike(self) -> dict[tuple[int, str], set[int]]:
        alike: dict[tuple[int, str], set[int]] = {}
        for text, number in self.exact.items():
            for key in self._keys_of(text):
                alike.setdefault(key, set()).add(number)
        return alike

    def _keys_of(self, text: str) -> Iterable[tuple[int, str]]:
        return enumerate(key(text) for key in self.keys)

    def find(self, text: str) -> int | None:
        if text in self.exact:
            return self.exact[text]
        matches = (self._alike.get(key, set()) for key in self._keys_of(text))
        return next((min(numbers) for numbers in matches if len(numbers) == 1), None)


class Scale(TypedDict):
    """The levels of an ordinal variable."""

    levels: list[str]  # from the lowest to the highest
    missing: list[str]  # the texts that are known not to be on the scale


@dataclass(frozen=True)
class Score:
    """Replace ordered levels by 1, 2, and so on."""

    scales: dict[str, Scale]

    @cached_property
    def _lookups(self) -> dict[str, _Lookup]:
        return {name: scale_lookup(scale["levels"]) for name, scale in self.scales.items()}

    def apply(self, frame: pd.DataFrame, unknown: UnknownRule = "warn") -> pd.DataFrame:
        return apply_once(self, partial(self._score_all, unknown), frame)

    def _score_all(self, unknown: UnknownRule, frame: pd.DataFrame) -> pd.DataFrame:
        present = (name for name in self.scales if name in frame)
        return with_columns(
            frame, {name: self._score(name, frame[name], unknown) for name in present}
        )

    def _score(self, name: str, column: pd.Series, unknown: UnknownRule) -> Floats:
        scale = self.scales[name]
        codes, values = distinct_values(column)
        texts = [level_text(value) for value in values.tolist()]
        scores = [self._lookups[name].find(text) for text in texts]
        are_scores = set(values.tolist()) <= set(range(1, len(scale["levels"]) + 1))
        if are_scores and not any(scores):
            scores = values.tolist()  # the rows are prepared already
        numbers = np.array([*scores, None], float)[codes]
        off = {
            text for text, score in zip(texts, scores, strict=True) if text.strip() and not score
        }
        _report(column, off.difference(scale["missing"]), numbers, "off its scale", unknown)
        return numbers


def scale_lookup(levels: Iterable[str]) -> _Lookup:
    return _Lookup({level: score for score, level in enumerate(levels, 1)})


def _report(
    column: pd.Series, texts: set[str], numbers: Floats, fault: str, unknown: UnknownRule
) -> None:
    """Treat new texts that give no number as `predict` treats unknown levels."""
    if not texts or unknown == "ignore":
        return
    cause = f"Column {column.name!r} holds {quoted(sorted(texts), 5)}, which is {fault}."
    n_new = int(column.dropna().map(level_text).isin(texts).sum())
    n_read = np.isfinite(numbers).sum()
    if unknown == "error" or (n_new > n_read and n_new + n_read >= LARGE_BATCH):
        raise InputError(Fault(cause, RECODE, (str(column.name),)))
    warn(f"{cause} It is taken as missing.", UnknownLevelWarning)


STEPS: Mapping[str, type[Step]] = {
    "leave_out": LeaveOut,
    "read_numbers": ReadNumbers,
    "recode": Recode,
    "score": Score,
    "yeojohnson": Power,
}

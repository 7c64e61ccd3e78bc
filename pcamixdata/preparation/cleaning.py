"""Learning a table's steps from the summaries of its columns."""

from collections import Counter
from functools import partial
from typing import Any

import pandas as pd

from pcamixdata.errors import Fault, InputError, Option, quoted
from pcamixdata.preparation import exclusions
from pcamixdata.preparation.amounts import NumberFormat
from pcamixdata.preparation.choices import Choices
from pcamixdata.preparation.conversions import convert, find_formats, with_numbers
from pcamixdata.preparation.editing import distinct_values, with_columns
from pcamixdata.preparation.levels import (
    is_declared,
    is_tick_box,
    learn_levels,
    learn_scale,
    learn_tick_box,
)
from pcamixdata.preparation.plan import Plan
from pcamixdata.preparation.sources import Source, edited, frames_of
from pcamixdata.preparation.summaries import Summary, numeric_names, summarize
from pcamixdata.preparation.totals import Total, find_total, is_total
from pcamixdata.tables.checks import MOST_LEVELS
from pcamixdata.tables.prepared import Change


class Cleaning:
    """The steps for one table, and the account of them. Its `source` lacks any row of totals."""

    def __init__(self, source: Source, choices: Choices, decimal: str | None) -> None:
        self.choices, self.decimal = choices, decimal
        first = next(iter(frames_of(source)), pd.DataFrame())
        choices.check_columns(first.columns)
        self.dtypes: dict[str, Any] = dict(zip(first.columns, first.dtypes, strict=True))
        untouched = choices.untouched
        self.names = [name for name in self.dtypes if name not in untouched]
        self.ordinal = set(choices.ordinal_names)
        if choices.ordinal is True:
            ordered = {name for name in self.names if getattr(self.dtypes[name], "ordered", False)}
            self.ordinal = ordered.difference(choices.categorical)
            if not any(getattr(dtype, "ordered", False) for dtype in self.dtypes.values()):
                remedy = Option("Name the columns, with their levels in order, in {}.", "ordinal")
                raise InputError(Fault("The table declares no ordered category.", remedy))
        self.source = source
        if isinstance(source, pd.DataFrame):
            self.source = _with_text_coded(source, self.names)

        self._read_columns()
        if total := find_total(self._numbers, self.summary.numbers):
            self.source = edited(self.source, partial(_without_total, total, self.plan.formats))
            self._read_columns()
            row = "a row" if total.label == "" else f"row {quoted([total.label])}"
            detail = f"{row} adds up the others in {quoted(total.sums, 5)}"
            self.plan.changes.append(Change("", "left out", len(self.dtypes), detail))
        self._judge_numbers()
        self._plan_levels(self._judge_texts())
        left_out = self.plan.left_out.values()
        if len(left_out) == len(self.names) and not choices.keep:
            reasons = [f"Column {own.column!r} is left out: {own.detail}." for own in left_out]
            raise InputError("The table has nothing to analyse.", *reasons)
        self.steps = self.plan.steps

    def result(self) -> Source:
        source = self.source
        for step in self.steps:
            # Only rows that weigh nothing can hold what the steps do not know.
            source = edited(source, partial(step.apply, unknown="ignore"))
        return source

    @property
    def changes(self) -> list[Change]:
        position = {name: number for number, name in enumerate(self.dtypes)}
        return sorted(self.plan.account, key=lambda change: position.get(change.column, -1))

    @property
    def _numbers(self) -> Source:
        return edited(self.source, partial(with_numbers, self.plan.formats))

    def _summarize(self, source: Source, names: list[str], as_values: Any = ()) -> Summary:
        return summarize(source, names, self.choices.weight_row, set(as_values))

    def _read_columns(self) -> None:
        """Summarize every column, as numbers wherever it holds them."""
        self.plan = Plan()
        listed = [name for name in self.ordinal if self.choices.given_order(name)]
        summary = self._summarize(self.source, self.names, self.choices.categorical + listed)
        self.summary = summary
        if self.names and summary.rows < 2:
            raise InputError("The table needs at least two rows with a weight above zero.")
        for name in summary.nested:
            summary.numbers.pop(name, None)
            summary.values.pop(name, None)
            self.plan.leave_out(name, summary.rows, exclusions.NOT_VALUES)
        declared = {name for name in summary.values if is_declared(self.dtypes[name])}
        declared.update(self.ordinal, self.choices.categorical)
        self.plan.formats = find_formats(summary.values, declared, self.decimal)
        convert(self.source, summary, self.plan, self.choices.weight_row)

    def _judge_numbers(self) -> None:
        suspects = []
        for name, column in self.summary.numbers.items():
            is_tick = column.low == column.high == 1 and name not in self.plan.formats
            if is_tick and column.cells < self.summary.rows:
                self._add_tick_box(name, Counter({"1": column.cells}))
            elif reason := exclusions.why_not_numeric(name, column):
                self.plan.leave_out(name, column.cells, reason)
            elif name not in self.ordinal and exclusions.is_identifier_if_unique(name, column):
                suspects.append(name)
        counted = self._summarize(self._numbers, suspects, suspects).values if suspects else {}
        unique = {
            name: self.summary.numbers[name]
            for name in suspects
            if len(counted[name].counts) == counted[name].counts.total()
        }
        for name in exclusions.without_ranks(unique, self.names):
            self.plan.leave_out(name, unique[name].cells, exclusions.IDENTIFIER)

    def _judge_texts(self) -> list[str]:
        """Leave out what is not a variable, and return the names of the other text columns."""
        names = []
        for name in filter(self.summary.values.__contains__, self.names):
            column = self.summary.values[name]
            if not column.texts:
                self.plan.leave_out(name, 0, exclusions.EMPTY)
            elif name in self.ordinal or name in self.choices.categorical:
                names.append(name)
            elif is_tick_box(name, column.texts, self.summary.rows):
                self._add_tick_box(name, column.texts)
            elif reason := exclusions.why_not_levels(column) or exclusions.why_not_categorical(
                name, column, is_declared(self.dtypes[name]), bool(self.choices.pool)
            ):
                self.plan.leave_out(name, column.cells, reason)
            else:
                names.append(name)
        return names

    def _plan_levels(self, names: list[str]) -> None:
        values, faults = self.summary.values, []
        sampled = [name for name in names if values[name].is_sample]
        weight_row = self.choices.weight_row
        values |= summarize(self.source, sampled, weight_row, sampled, MOST_LEVELS).values
        for name in names:
            try:
                if values[name].is_sample:
                    reason = f"more than {MOST_LEVELS:,} levels"
                    self.plan.leave_out(name, values[name].cells, reason)
                elif len(levels := self._plan_column(name)) == 1:
                    self.plan.leave_out(name, values[name].cells, f"constant at {quoted(levels)}")
            except InputError as error:
                faults += error.faults
        if faults:
            raise InputError(*faults)

    def _plan_column(self, name: str) -> set[str]:
        """Plan a column's scores or levels, and return the levels that it is left with."""
        texts, dtype = self.summary.values[name].texts, self.dtypes[name]
        if name in self.ordinal:
            scale, changes = learn_scale(name, dtype, texts, self.choices)
            self.plan.scales[name] = scale
            levels = set(texts).difference(scale["missing"])
        else:
            rule, changes = learn_levels(name, dtype, self.summary, self.choices)
            self.plan.rules[name] = rule
            levels = {rule["merged"].get(text, text) for text in texts}
        self.plan.changes += changes
        return levels

    def _add_tick_box(self, name: str, texts: Counter[str]) -> None:
        self.plan.rules[name], change = learn_tick_box(name, texts, self.summary.rows)
        self.plan.changes.append(change)


def _with_text_coded(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Find the distinct texts of a whole table once, as that is most of the work."""
    coded = {}
    for name in set(names).difference(numeric_names(frame)):
        if not is_declared(frame[name].dtype) and pd.api.types.is_string_dtype(frame[name]):
            coded[name] = pd.Categorical.from_codes(*distinct_values(frame[name]))
    return with_columns(frame, coded)


def _without_total(
    total: Total, formats: dict[str, NumberFormat], frame: pd.DataFrame
) -> pd.DataFrame:
    found = is_total(with_numbers(formats, frame), total)
    return frame[~found] if found.any() else frame

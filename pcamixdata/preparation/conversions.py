"""Learning which text columns hold numbers, and what is lost by reading them so."""

from collections import Counter
from collections.abc import Collection, Mapping
from datetime import timedelta
from functools import partial

import pandas as pd

from pcamixdata.errors import quoted
from pcamixdata.preparation.amounts import NumberFormat, find_format
from pcamixdata.preparation.editing import with_columns
from pcamixdata.preparation.exclusions import why_not_levels
from pcamixdata.preparation.plan import Plan
from pcamixdata.preparation.sources import Source, edited
from pcamixdata.preparation.steps import ReadNumbers
from pcamixdata.preparation.summaries import Summary, ValueCounts, summarize
from pcamixdata.tables.prepared import Change

# The cells of a column that give no number are counted under its name with this ending.
LOST = "\0lost"


def find_formats(
    columns: Mapping[str, ValueCounts], declared: Collection[str], decimal: str | None
) -> dict[str, NumberFormat]:
    """Return the formats of the columns that hold numbers. `decimal` is their file's mark."""
    found = {}
    for name, column in columns.items():
        if name in declared or not column.cells:
            continue
        if all(isinstance(value, timedelta) for value in column.counts):
            found[name] = ("seconds", ["."])
        elif not why_not_levels(column) and (form := find_format(column.texts)):
            found[name] = form
    # A column that can be read either way follows its file, or else the other columns.
    votes = Counter(marks[0] for _, marks in found.values() if len(marks) == 1)
    usual = decimal or max(".,", key=votes.__getitem__)
    return {
        name: NumberFormat(decimal=usual if usual in marks else marks[0], unit=unit, missing=[])
        for name, (unit, marks) in found.items()
    }


def convert(source: Source, summary: Summary, plan: Plan, weight_row: str | None) -> None:
    """Summarize the columns in the plan's formats again, as numbers, and list what that changes."""
    formats = plan.formats
    if formats:
        lost_names = [name + LOST for name in formats]
        split = edited(source, partial(_with_lost_cells, formats))
        found = summarize(split, [*formats, *lost_names], weight_row, lost_names)
    for name, form in formats.items():
        texts = summary.values.pop(name).texts
        numbers = summary.numbers[name] = found.numbers[name]
        lost = found.values[name + LOST]
        form["missing"] = sorted(lost.texts)
        notes = [f"in {form['unit']}"] if form["unit"] else []
        notes += ["with a decimal comma"] if form["decimal"] == "," else []
        if any(text.strip().startswith("(") for text in texts.keys() - lost.texts.keys()):
            notes.append("negative where in brackets")
        plan.changes.append(Change(name, "made numbers", numbers.cells, ", ".join(notes)))
        if lost.cells:
            detail = f"not numbers: {quoted(form['missing'] or [''], 5)}"
            plan.changes.append(Change(name, "made missing", lost.cells, detail))
    for name, column in summary.numbers.items():
        if column.infinite:
            formats[name] = NumberFormat(decimal=".", unit="", missing=[])
            plan.changes.append(Change(name, "made missing", column.infinite, "infinite"))


def with_numbers(formats: dict[str, NumberFormat], frame: pd.DataFrame) -> pd.DataFrame:
    return ReadNumbers(formats).apply(frame, "ignore")


def _with_lost_cells(formats: dict[str, NumberFormat], frame: pd.DataFrame) -> pd.DataFrame:
    numbers = with_numbers(formats, frame)
    lost = {name + LOST: frame[name].where(numbers[name].isna().to_numpy()) for name in formats}
    return with_columns(numbers, lost)

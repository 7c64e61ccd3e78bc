"""The user's options for a file, and the row labels and variables that follow from them."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from pcamixdata.errors import Fault, InputError, Option, quoted, repeats
from pcamixdata.files.readers.cells import mostly_numbers

IDENTIFIER = re.compile(r"(?i:(.*[\W_])?id|rownames|unnamed: 0|\.\.\.1)|.*[a-z]I[dD]|")
LABEL_ROWS = 100_000  # a first column with no repeat in so many rows holds no levels


@dataclass(frozen=True)
class Choices:
    categorical: Mapping[str, Collection[str]]  # with the levels that are known
    numeric: list[str]
    drop: list[str]
    only_named: bool  # every column that is not named is dropped
    na: list[str]
    like: Mapping[str, Any]
    label: str | Literal[False] | None = None
    header: int | None = None
    sheet: str | None = None
    sep: str | None = None
    decimal: str | None = None
    encoding: str | None = None

    @property
    def named(self) -> list[str]:
        return [*([self.label] if self.label else []), *self.categorical, *self.numeric, *self.drop]

    def variables(self, names: list[str]) -> list[str]:
        """Check the options against a file's names, and return the columns that they keep."""
        if twice := repeats(self.named):
            raise InputError(f"The options give {quoted(twice)} two roles. Choose one.")
        found = set(names)
        if absent := [name for name in self.named if name not in found]:
            raise InputError(
                f"The file has no column {quoted(absent, 50)}. Its columns are "
                f"{quoted(filter(None, names), 50)}."
            )
        return [name for name in self._kept(names) if name not in ("", self.label)]

    def needed(self, names: list[str]) -> set[Any]:
        """The columns that must be read: the variables, and those that may hold the labels."""
        return {*self._kept(names), *names[:1], self.label, self.like.get("label")}

    def _kept(self, names: list[str]) -> list[str]:
        kept = set(self.named if self.only_named else names).difference(self.drop)
        return [name for name in names if name in kept]

    def find_label(self, names: list[str], first_cells: list[str]) -> str | None:
        """Return the column of row labels, if any. A blank name marks R's row names."""
        if self.label is not None:
            return self.label if self.label in names else None
        earlier, name = self.like.get("label"), names[0]
        if earlier in names and earlier not in self.named:
            return earlier
        if len(names) == 1 or name in self.named:
            return None
        # A row of totals may have no label. X is R's name for the row numbers of a CSV file.
        labels = first_cells[:-1] if first_cells[-1:] == [""] else first_cells
        is_counter = name == "X" and labels[:30] == [str(row) for row in range(1, 31)]
        is_text = not mostly_numbers([cell.strip("$£€% ") for cell in labels[:1000]])
        # In a few new rows, levels do not repeat either.
        may_guess = self.only_named or not self.like
        may_be = is_counter or IDENTIFIER.fullmatch(name) or (is_text and may_guess)
        return name if not name or (may_be and 0 < len(set(labels) - {""}) == len(labels)) else None


def describe_labels(label: str | None, names: list[str]) -> str:
    if label == "":
        return "the unnamed first column"
    unused = "" if names[0] else "; the unnamed first column is left out"
    return ("row numbers" if label is None else f"column {label!r}") + unused


def not_a_number(name: str, cell: str) -> Fault:
    cause = f"Column {name!r} must be numeric, but holds {cell!r}."
    advice = "Correct that cell or, if it marks a missing value, say so with {}."
    return Fault(cause, Option(advice, "na", cell), (name,))


def choose_table(names: list[str], likely: list[str], choices: Choices) -> str:
    """Pick one of a workbook's sheets, or of an R file's data frames."""
    if choices.sheet is not None and choices.sheet not in names:
        raise InputError(f"There is no sheet {choices.sheet!r}. The file has {quoted(names)}.")
    if (name := choices.sheet or choices.like.get("sheet")) in names:
        return str(name)
    if len(likely) > 1:
        cause = f"The file holds several tables: {quoted(likely)}."
        raise InputError(Fault(cause, Option("Choose one, as in {}.", "sheet", likely[0])))
    if not likely:
        raise InputError("There is no table in this file.")
    return likely[0]

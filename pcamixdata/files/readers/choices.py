"""The user's choice of a file's columns: the row labels, the types, and those to leave out."""

import re
from dataclasses import dataclass
from typing import Literal

from pcamixdata.errors import InputError, quoted, repeats
from pcamixdata.files.readers.cells import mostly_numbers, present

IDENTIFIER = re.compile(r"(?i:(.*[\W_])?id|rownames|unnamed: 0|\.\.\.1)|.*[a-z]I[dD]")


@dataclass(frozen=True)
class Choices:
    label: str | Literal[False] | None
    categorical: list[str]
    numeric: list[str]
    drop: list[str]
    only_named: bool = False  # every column that is not named is dropped

    @property
    def named(self) -> list[str]:
        label = [self.label] if self.label else []
        return [*label, *self.categorical, *self.numeric, *self.drop]

    def select(self, names: list[str], first_cells: list[str]) -> tuple[str | None, list[str]]:
        """Return the column of row labels, if any, and the variables.

        `first_cells` are the first column's, as text. A blank name marks R's row names.
        """
        if twice := repeats(self.named):
            raise InputError(f"The options give {quoted(twice)} two roles. Choose one.")
        found, dropped = set(names), {"", *self.drop}
        if self.only_named:
            dropped |= found.difference(self.named)
        if absent := [name for name in self.named if name not in found]:
            raise InputError(
                f"The file has no column {quoted(absent, 50)}. Its columns are "
                f"{quoted(filter(None, names), 50)}."
            )
        if repeated := repeats([name for name in names if name not in dropped]):
            raise InputError(
                f"Column names are repeated: {quoted(repeated)}. Rename them, or leave them out "
                "with the drop option."
            )
        label = self.label or None
        if self.label is None and len(names) > 1 and names[0] not in self.named:
            label = names[0] if not names[0] or _are_labels(names[0], first_cells) else None
        return label, [name for name in names if name != label and name not in dropped]

    def check_may_be_text(self, name: str, cell: str) -> None:
        if name in self.numeric:
            raise InputError(
                f"Column {name!r} must be numeric, but holds {cell!r}. Correct or empty that cell, "
                "or check the decimal option."
            )


def describe_labels(label: str | None, names: list[str]) -> str:
    if label == "":
        return "the unnamed first column"
    unused = "" if names[0] else "; the unnamed first column is left out"
    return ("row numbers" if label is None else f"column {label!r}") + unused


def _are_labels(name: str, cells: list[str]) -> bool:
    distinct, values = set(map(str.strip, cells)) - {""}, present(cells)
    # X is the name that R's read.csv gives to row numbers.
    is_counter = name == "X" and values[:30] == [str(row) for row in range(1, 31)]
    may_be = is_counter or bool(IDENTIFIER.fullmatch(name)) or not mostly_numbers(values)
    return len(distinct) == len(cells) and bool(values) and may_be

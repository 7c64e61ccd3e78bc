"""The analyst's choices for `prepare`, checked before any row is read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal, TypeAlias

import pandas as pd

from pcamixdata.errors import Fault, InputError, Option, check_choice, quoted, repeats
from pcamixdata.tables.columns import level_text
from pcamixdata.tables.frames import TableLike

Names: TypeAlias = str | Iterable[Any]
Ordinal: TypeAlias = bool | Names | Mapping[Any, Sequence[Any]]
MissingRule: TypeAlias = Literal["keep", "level", "impute"]


def as_names(given: Any) -> list[str]:
    """Column names are text, and one name needs no list."""
    if given is None or given is False:
        return []
    return [str(name) for name in (given if pd.api.types.is_list_like(given) else [given])]


@dataclass(frozen=True)
class Choices:
    categorical: list[str]
    keep: list[str]
    missing: MissingRule
    ordinal: Ordinal
    pool: float | None
    weight_row: str | None

    def __post_init__(self) -> None:
        check_choice("missing", self.missing, ("keep", "level", "impute"))
        if self.pool is not None and not (isinstance(self.pool, Real) and 0 <= self.pool < 1):
            raise InputError(f"pool must be a share below 1, such as 0.05; got {self.pool!r}.")
        named = [{*self.categorical}, {*self.ordinal_names}, self.untouched]
        if twice := repeats(name for names in named for name in names):
            raise InputError(
                f"Each of {quoted(sorted(twice))} can be only one of these: categorical, ordinal, "
                "or untouched, as kept columns and weights are."
            )

    @property
    def ordinal_names(self) -> list[str]:
        return [] if self.ordinal is True else as_names(self.ordinal)

    @property
    def untouched(self) -> set[str]:
        return {*self.keep, *as_names(self.weight_row)}

    def check_columns(self, columns: pd.Index) -> None:
        named = {"categorical": self.categorical, "keep": self.keep, "ordinal": self.ordinal_names}
        faults = [
            Fault(
                f"The table has no column {quoted(absent)}.",
                Option(f"Give {{}} names among {_escaped(quoted(columns, 30))}.", argument),
            )
            for argument, names in named.items()
            if (absent := [name for name in names if name not in columns])
        ]
        if faults:
            raise InputError(*faults)

    def given_order(self, name: str) -> list[str] | None:
        """Return the levels that were listed for an ordinal column, if any were."""
        orders = self.ordinal if isinstance(self.ordinal, Mapping) else {}
        listed: TableLike = next((orders[key] for key in orders if str(key) == name), None)
        if listed is None:
            return None
        order = [level_text(level) for level in listed] if pd.api.types.is_list_like(listed) else []
        if len(order) < 2 or repeats(order) or isinstance(listed, set):
            raise InputError(
                f"The order of {name!r} must list two or more levels, once each; got {listed!r}."
            )
        return order


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")

"""Groups of variables, as users state them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import pandas as pd

from pcamixdata.core.mfa import Groups
from pcamixdata.errors import InputError, quoted, repeats
from pcamixdata.tables.columns import level_text

GroupSpec: TypeAlias = Iterable[Any] | Mapping[Any, Iterable[Any]]


@dataclass(frozen=True)
class GroupRule:
    """A label for each column, with optional names, or a mapping from name to columns."""

    groups: GroupSpec | None
    name_groups: Iterable[str] | None

    def __post_init__(self) -> None:
        # The rule is resolved more than once, which would exhaust an iterator.
        for field, given in vars(self).items():
            if isinstance(given, Iterator):
                vars(self)[field] = list(given)
            elif isinstance(given, Mapping):
                vars(self)[field] = {group: _as_names(names) for group, names in given.items()}

    def resolve(self, columns: list[str]) -> Groups:
        if self.groups is None or not pd.api.types.is_list_like(self.groups, allow_sets=False):
            raise InputError(
                "groups must be a label for each column, or a mapping from each group's name to "
                f"its columns; got {self.groups!r}."
            )
        if isinstance(self.groups, Mapping):
            groups = _from_mapping(self.groups, columns)
        elif isinstance(self.groups, pd.Series) and {*map(str, self.groups.index)} == {*columns}:
            groups = _from_labels(self.groups.rename(str)[columns].tolist(), columns)
        else:
            groups = _from_labels(list(self.groups), columns)
        if self.name_groups is None:
            return groups
        names = _as_names(self.name_groups)
        if len(names) != len(groups) or len(set(names)) != len(names):
            raise InputError(
                f"name_groups needs {len(groups)} different names, for the groups "
                f"{quoted(groups)}; got {quoted(names)}."
            )
        return dict(zip(names, groups.values(), strict=True))

    def arrange(self, columns: list[str]) -> list[str]:
        return [name for names in self.resolve(columns).values() for name in names]


def _as_names(names: Any) -> list[str]:
    return [str(name) for name in (names if pd.api.types.is_list_like(names) else [names])]


def _from_labels(labels: list[Any], columns: list[str]) -> Groups:
    if len(labels) != len(columns):
        raise InputError(
            f"groups has {len(labels)} labels, but there are {len(columns)} columns: "
            f"{quoted(columns)}. Give one label for each."
        )
    if not all(map(pd.api.types.is_scalar, labels)):
        raise InputError('To list the columns of each group, pass a mapping: {"name": [columns]}.')
    if unlabelled := [name for name, label in zip(columns, labels, strict=True) if pd.isna(label)]:
        raise InputError(f"These columns are in no group: {quoted(unlabelled)}. Label them.")
    in_order = sorted(set(labels), key=lambda label: (isinstance(label, str), label))
    groups: Groups = {level_text(label): [] for label in in_order}
    for name, label in zip(columns, labels, strict=True):
        groups[level_text(label)].append(name)
    return groups


def _from_mapping(mapping: Mapping[Any, Any], columns: list[str]) -> Groups:
    groups = {str(group): names for group, names in mapping.items()}
    listed = [name for names in groups.values() for name in names]
    known = set(listed)
    faults = {
        "These groups are empty: {}. Remove them.": [g for g, names in groups.items() if not names],
        "The groups name columns that the table lacks: {}.": sorted(known - set(columns)),
        "These columns are listed more than once: {}. Keep each in one group.": repeats(listed),
        "These columns are in no group: {}. Add them to one, or drop them.": [
            name for name in columns if name not in known
        ],
    }
    if messages := [text.format(quoted(names)) for text, names in faults.items() if names]:
        raise InputError(" ".join(messages))
    return groups

"""Read-only objects whose documented slots are built when first read, like an R list's."""

from collections.abc import Callable, Iterator
from typing import Any, Generic, Self, TypeAlias, TypeVar, overload

import numpy as np
import pandas as pd

from pcamixdata.errors import InputError, quoted
from pcamixdata.results.printing import Printable, Section
from pcamixdata.tables.frames import COPY_ON_WRITE
from pcamixdata.tables.new_rows import Scorer

Value = TypeVar("Value")

# A slot that can be None is typed with this, as typeshed does, so that res.quanti.coord checks.
MaybeNone: TypeAlias = Any


class slot(property, Generic[Value]):
    """A cached property that hands out copies, so that editing a table cannot change the result."""

    def __init__(self, build: Callable[[Any], Value]) -> None:
        super().__init__(build)
        self.build = build
        self.__doc__ = build.__doc__

    @overload
    def __get__(self, instance: None, owner: type | None = None) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type | None = None) -> Value: ...
    def __get__(self, instance: object, owner: type | None = None) -> Self | Value:
        if instance is None:
            return self
        built, key = instance.__dict__, self.build.__name__
        if key not in built:
            built[key] = self.build(instance)
        return _copy(built[key])


def _copy(value: Any) -> Any:
    if isinstance(value, pd.DataFrame | pd.Series):
        return value.copy(deep=not COPY_ON_WRITE)
    if isinstance(value, np.ndarray):
        return value.copy()
    if isinstance(value, dict):
        return {key: _copy(item) for key, item in value.items()}
    return list(value) if isinstance(value, list) else value


def slots_of(cls: type) -> dict[str, str]:
    """Map each slot of a class to its docstring, its own before those of its bases."""
    return {
        name: getattr(cls, name).__doc__
        for base in cls.__mro__
        for name, member in vars(base).items()
        if isinstance(member, slot)
    }


class Slots(Printable):
    """A slot is an attribute, and `[]` also takes R's spelling of its name."""

    def keys(self) -> list[str]:
        """List the slots, like R's `names`."""
        return list(slots_of(type(self)))

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __contains__(self, key: object) -> bool:
        return isinstance(getattr(type(self), str(key).replace(".", "_"), None), slot)

    def __getitem__(self, key: str) -> Any:
        if key not in self:
            raise KeyError(f"There is no slot {key!r}. The slots are {quoted(self.keys(), 50)}.")
        return getattr(self, key.replace(".", "_"))

    def _ipython_key_completions_(self) -> list[str]:
        return self.keys()

    def __getstate__(self) -> dict[str, Any]:
        built = slots_of(type(self))
        return {name: value for name, value in vars(self).items() if name not in built}

    def directory(self, names: list[str]) -> pd.Series:
        descriptions = slots_of(type(self))
        return pd.Series({f".{name}": descriptions[name].splitlines()[0] for name in names})

    def sections(self) -> list[Section]:
        return [self.directory(self.keys())]


class Model(Slots):
    """What `predict` and `summary` take: an analysis, or clusters of rows or of variables."""

    def scorer(self) -> Scorer:
        raise NotImplementedError

    def summary_sections(self) -> list[Section]:
        return self.sections()


def check_model(obj: object) -> Model:
    if not isinstance(obj, Model):
        raise InputError(
            "Expected a result of PCAmix, PCArot or MFAmix, or clusters of rows or of variables; "
            f"got {type(obj).__name__}."
        )
    return obj

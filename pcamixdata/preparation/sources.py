"""A table as frames that can be gone through many times: one whole frame, or lazy chunks."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import pandas as pd

from pcamixdata.errors import InputError, quoted
from pcamixdata.tables.frames import as_frame, is_dask
from pcamixdata.tables.progress import with_progress

Edit: TypeAlias = Callable[[pd.DataFrame], pd.DataFrame]


@dataclass(frozen=True)
class Chunks:
    """Chunks, or a Dask frame's partitions, that are read and edited anew on every pass."""

    given: Any
    edits: tuple[Edit, ...] = ()

    def __iter__(self) -> Iterator[pd.DataFrame]:
        chunks = self.given
        if is_dask(chunks):
            chunks = (partition.compute() for partition in chunks.to_delayed())
        names: set[str] = set()
        for frame in filter(len, map(as_frame, chunks)):
            names = names or set(frame.columns)
            if different := names.symmetric_difference(frame.columns):
                raise InputError(
                    f"Only some chunks have the columns {quoted(sorted(different))}. "
                    "Give every chunk the same columns."
                )
            for edit in self.edits:
                frame = edit(frame)
            yield frame


Source: TypeAlias = pd.DataFrame | Chunks


def edited(source: Source, edit: Edit) -> Source:
    if isinstance(source, Chunks):
        return Chunks(source.given, (*source.edits, edit))
    return edit(source)


def frames_of(source: Source) -> Iterable[pd.DataFrame]:
    return with_progress(source, "Preparing") if isinstance(source, Chunks) else [source]

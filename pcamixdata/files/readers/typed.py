"""Tables from Parquet, R, SPSS and Stata files, which know their own types."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from pcamixdata.errors import InputError, MissingExtraError, quoted, repeats
from pcamixdata.files.readers.cells import NUMBER, TEXT, Cells, without_codes
from pcamixdata.files.readers.choices import LABEL_ROWS, Choices, not_a_number
from pcamixdata.files.readers.statistical import read_labelled, read_r
from pcamixdata.tables.columns import level_text

FORMATS = {".parquet": "Parquet", ".pq": "Parquet", ".sav": "SPSS", ".zsav": "SPSS"}
FORMATS |= {".dta": "Stata", ".rds": "R", ".rdata": "R", ".rda": "R"}
LABEL_CONTENTS = ("string", "integer", "floating")


class TypedTable:
    def __init__(self, path: Path, choices: Choices, rows: int | None) -> None:
        self.path, self.choices, self.rows = path, choices, rows
        self.facts, self.whole = {"format": FORMATS[path.suffix.lower()]}, None
        with self._explained():
            if self.facts["format"] == "Parquet":
                self.columns = _parquet_columns(path)
                self.whole = None if rows else next(self._stored(None))
            else:
                read = read_r if self.facts["format"] == "R" else read_labelled
                self.whole, facts = read(path, choices)
                self.columns, self.facts = list(map(str, self.whole.columns)), self.facts | facts
        self.reading = {"sheet": self.facts.get("sheet")}
        head = next(self._stored(LABEL_ROWS), pd.DataFrame())
        if not len(head) or not self.columns:
            raise InputError(f"{path} has no rows.")
        counts = (pd.RangeIndex(first, first + len(head)) for first in (0, 1))
        is_count = not head.index.name and any(map(head.index.equals, counts))
        index = [] if is_count else [str(name or "") for name in head.index.names]
        self.index, self.names = index, [*index, *self.columns]
        if repeated := repeats(filter(None, self.names)):
            raise InputError(f"Column names are repeated: {quoted(repeated)}. Rename them.")
        self.keeps_index = index and choices.label is None and not {*index} & {*choices.named}
        may_label = not index and pd.api.types.infer_dtype(head.iloc[:, 0]) in LABEL_CONTENTS
        cells = _as_text(head.iloc[:, 0]).fillna("").tolist() if may_label else []
        self.label = index[0] if self.keeps_index else choices.find_label(self.names, cells)
        labels = index if self.keeps_index else [self.label]
        self.variables = [name for name in choices.variables(self.names) if name not in labels]
        self.levels: dict[str, pd.Index] = {}
        for frame in self.frames() if rows else []:
            for name in frame.select_dtypes("category").columns:
                self.levels[name] = frame[name].cat.categories

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (InputError, MissingExtraError, MemoryError):
            raise
        except Exception as error:  # on a damaged file, these libraries raise errors of any kind
            cause = f"{self.facts['format']} ({str(error).strip()})"
            raise InputError(f"Cannot read {self.path} as {cause}. Write it again.") from error

    def _stored(self, rows: int | None) -> Iterator[pd.DataFrame]:
        if self.whole is None:
            with self._explained():
                needed = self.choices.needed(self.columns)
                yield from _parquet_frames(self.path, rows, needed)
        else:
            rows = rows or len(self.whole) + 1
            yield from (self.whole.iloc[at : at + rows] for at in range(0, len(self.whole), rows))

    def frames(self) -> Iterator[pd.DataFrame]:
        for frame in self._stored(self.rows):
            names = list(map(str, frame.columns))
            if self.index and not self.keeps_index:
                frame, names = frame.reset_index(allow_duplicates=True), self.index + names
            frame = frame.set_axis(names, axis=1)
            columns = {name: self._column(name, frame[name]) for name in self.variables}
            table = pd.DataFrame(columns, frame.index, copy=False)
            if self.label is not None and not self.keeps_index:
                labels = frame[self.label].rename(self.label or None)
                table.index = pd.Index(_as_text(labels) if labels.dtype.kind == "f" else labels)
            yield table

    def _column(self, name: str, column: pd.Series) -> Any:
        na, is_numeric = self.choices.na, name in self.choices.numeric
        if name in self.choices.categorical or (column.dtype.kind == "b" and not is_numeric):
            column = _as_text(column).astype("category")
        elif column.dtype.kind in "biuf":
            numbers = column.to_numpy(float, na_value=np.nan)
            # R's NA is a kind of NaN that makes numpy warn.
            return without_codes(np.where(np.isnan(numbers), np.nan, numbers), na)
        elif is_numeric:
            text = pa.array(_as_text(column).tolist(), TEXT, from_pandas=True)
            if (cells := Cells(pa.chunked_array([text]), na)).read(".") is None:
                raise InputError(not_a_number(name, cells.strays(NUMBER)[0]))
            return cells.read(".")
        if column.dtype == "category":
            # Each chunk gets the levels of the whole file: in its order, if it keeps one.
            own = column.cat.categories
            levels = self.levels.get(name, own)
            levels = levels if own.isin(levels).all() else levels.union(own)
            return column.array.set_categories(levels[~levels.map(level_text).isin(na)])
        return column.mask(column.isin(na)).array if na else column.array


def _as_text(column: pd.Series) -> pd.Series:
    return column.map(level_text, na_action="ignore").where(column.notna())


def _parquet_columns(path: Path) -> list[str]:
    schema = pq.read_schema(path)
    index = (schema.pandas_metadata or {}).get("index_columns", [])
    return [name for name in schema.names if name not in index]


def _parquet_frames(path: Path, rows: int | None, needed: set[str]) -> Iterator[pd.DataFrame]:
    """Arrow restores pandas' index, but not a range in pieces, nor categories of numbers."""
    with pq.ParquetFile(path) as file:
        stored, start = file.schema_arrow.pandas_metadata or {}, 0
        kinds = {column["name"]: column["pandas_type"] for column in stored.get("columns", [])}
        ranges = [index for index in stored.get("index_columns", []) if isinstance(index, dict)]
        flags = {pa.bool_(): pd.BooleanDtype()}
        casts = {f.name: float for f in file.schema_arrow if pa.types.is_decimal(f.type)}
        casts |= {name: "category" for name, kind in kinds.items() if kind == "categorical"}
        columns = [name for name in file.schema_arrow.names if name in needed]
        options = {"columns": columns, "use_pandas_metadata": True}
        for batch in file.iter_batches(rows, **options) if rows else [file.read(**options)]:
            batch.validate(full=True)
            frame = batch.to_pandas(date_as_object=False, types_mapper=flags.get)
            for index in ranges:
                labels = range(index["start"], index["stop"], index["step"])
                if len(labels) == file.metadata.num_rows:
                    frame.index = pd.Index(labels[start : start + len(frame)], name=index["name"])
            start += len(frame)
            yield frame.astype({name: kind for name, kind in casts.items() if name in frame})

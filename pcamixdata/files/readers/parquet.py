"""Tables from Parquet files, which know their own types."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from json import JSONDecodeError
from pathlib import Path
from typing import Any

import pandas as pd

from pcamixdata.errors import InputError, require_extra
from pcamixdata.files.readers.cells import read_numbers
from pcamixdata.files.readers.choices import Choices, describe_labels
from pcamixdata.files.readers.untyped import SAMPLE_ROWS
from pcamixdata.tables.columns import read_factor

UNNAMED_INDEX = "__index_level_0__"


class ParquetTable:
    def __init__(self, path: Path, choices: Choices) -> None:
        require_extra("pyarrow", "parquet")
        import pyarrow as pa

        self.path, self.choices = path, choices
        with self._opened() as file:
            schema, head = file.schema_arrow, next(file.iter_batches(SAMPLE_ROWS), None)
            if not head:
                raise InputError(f"{path} has no rows.")
            head.validate(full=True)
            stored = (schema.pandas_metadata or {}).get("index_columns", [])
        # pandas stores its index after the other columns.
        fields = sorted(schema, key=lambda field: field.name not in stored)
        names = ["" if field.name == UNNAMED_INDEX else field.name for field in fields]
        first = head.column(schema.names.index(fields[0].name)).to_pylist()
        may_label = all(type(cell) in (str, int) for cell in first)
        may_label &= not pa.types.is_dictionary(fields[0].type)
        if stored == names[:1] and choices.label is None and names[0] not in choices.named:
            choices = replace(choices, label=names[0])
        self.label, self.variables = choices.select(names, [*map(str, first)] if may_label else [])
        self.facts = {"format": "Parquet", "labels": describe_labels(self.label, names)}
        numeric = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
        self.numbers = {field.name for field in fields if any(is_(field.type) for is_ in numeric)}
        self.flags = {field.name for field in fields if pa.types.is_boolean(field.type)}

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        import pyarrow as pa
        import pyarrow.parquet as pq

        try:
            with pq.ParquetFile(self.path) as file:
                yield file
        except (pa.ArrowException, OSError, UnicodeError, JSONDecodeError) as error:
            raise InputError(
                f"Cannot read {self.path} as Parquet ({str(error).strip()}). Write it again."
            ) from error

    def frames(self, rows: int | None) -> Iterator[pd.DataFrame]:
        """Yield the table in blocks of at most `rows` rows, or whole."""
        label = UNNAMED_INDEX if self.label == "" else self.label
        wanted = [*self.variables, *([label] if label else [])]
        with self._opened() as file:
            for batch in file.iter_batches(rows, columns=wanted) if rows else [file.read(wanted)]:
                batch.validate(full=True)
                block = batch.to_pandas(ignore_metadata=True)
                columns = {name: self._column(name, block[name]) for name in self.variables}
                frame = pd.DataFrame(columns, block.index, copy=False)
                if label:
                    frame.index = pd.Index(block[label]).rename(self.label or None)
                yield frame

    def _column(self, name: str, column: pd.Series) -> pd.Series:
        is_flag = name in self.flags and name not in self.choices.numeric
        if is_flag or name in self.choices.categorical:
            factor = read_factor(column)
            codes = factor.codes.astype(int) - 1
            return pd.Series(pd.Categorical.from_codes(codes, pd.Index(factor.levels, dtype=str)))
        if name in self.numbers:
            return column.astype(float)
        if name in self.choices.numeric:
            text = [
                "" if gap else str(cell) for cell, gap in zip(column, column.isna(), strict=True)
            ]
            try:
                return pd.Series(read_numbers(text, ".", is_certain=False))
            except ValueError as error:
                self.choices.check_may_be_text(name, str(error))
        return column

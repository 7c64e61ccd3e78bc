"""Individuals coloured by a category or by a number."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import Colormap, is_color_like, to_hex

from pcamixdata.core.arrays import Floats, Integers
from pcamixdata.errors import InputError, quoted
from pcamixdata.plotting.options import Options
from pcamixdata.plotting.style import GREY, PALETTE, SLATE, colours_for, marker_for
from pcamixdata.results.analysis import Result
from pcamixdata.tables.columns import kind_of, read_numbers
from pcamixdata.tables.frames import Kind, TableLike, as_frame, has_row_labels, match_rows

MOST_CLASSES = 16  # rarer categories are grey, under one name
MOST_WHOLE_CLASSES = 10  # integers with more values than this are shaded instead


@dataclass(frozen=True)
class Class:
    """Rows that are drawn alike. Those without a name stay out of the legend."""

    name: str | None
    rows: Integers | slice
    colour: str
    marker: str = "o"
    is_remainder: bool = False


@dataclass(frozen=True)
class Colouring:
    classes: list[Class]
    title: str | None = None
    shades: Floats | None = None  # numbers for a colour bar; `classes` then holds their gaps
    colormap: Any = "viridis"


def colour_rows(table: Result, options: Options, first_colour: int) -> Colouring:
    """Sort the rows into classes. The palette's first colours may be in use for groups."""
    given = options.col_ind
    if options.coloring_ind is None:
        return Colouring(_plain_classes(table, given))
    values = _row_values(table, options.coloring_ind, "coloring_ind")
    title = values.name if isinstance(values.name, str) and values.name != "V1" else None
    few = values.dtype.kind in "iu" and values.nunique() <= MOST_WHOLE_CLASSES
    if few or kind_of(values) is Kind.CATEGORICAL:
        return Colouring(_classes(values, options, first_colour), title)
    if given is not None and not (isinstance(given, Colormap) or str(given) in colormaps):
        raise InputError(f"To shade by a number, col_ind must name a colormap; got {given!r}.")
    shades = read_numbers(values)
    gaps = _remainder("missing", ~np.isfinite(shades))
    return Colouring(gaps, title, shades, given or "viridis")


def _plain_classes(table: Result, given: Any) -> list[Class]:
    """Take `col_ind` as one colour for all rows, or as one for each."""
    if is_color_like(given) or not pd.api.types.is_list_like(given):
        return [Class(None, slice(None), colours_for("col_ind", given, ["rows"], [SLATE])[0])]
    if np.ndim(given) == 2:  # a row of red, green and blue for each individual
        given = [to_hex(row) if is_color_like(row) else None for row in np.asarray(given)]
    codes, distinct = pd.factorize(_row_values(table, given, "col_ind"), use_na_sentinel=False)
    colours = colours_for("col_ind", distinct, distinct.tolist(), [SLATE])
    return [Class(None, np.flatnonzero(codes == at), colour) for at, colour in enumerate(colours)]


def _row_values(table: Result, given: TableLike, argument: str) -> pd.Series:
    if pd.api.types.is_scalar(given):
        given = str(given)
        if given not in table.data.columns:
            raise InputError(
                f"{argument} names {given!r}, which is not one of the variables "
                f"{quoted(table.data.columns)}. Pass the column itself."
            )
        column = table.data[str(given)]
        return column if column.dtype == "category" else column.astype(float)
    frame, by_label = as_frame(given), has_row_labels(given)
    if by_label and len(frame) > len(
        table.labels()
    ):  # from a table of which only some rows were fitted
        frame = frame[frame.index.isin(table.labels())]
    frame = match_rows(frame, table.labels(), by_label, argument)
    if frame.shape[1] != 1:
        raise InputError(f"{argument} must be one column; it has {frame.shape[1]}.")
    return frame.iloc[:, 0]


def _classes(values: pd.Series, options: Options, first_colour: int) -> list[Class]:
    categories = pd.Categorical(values)
    codes = categories.codes
    counts = np.bincount(codes[codes >= 0], minlength=len(categories.categories))
    shown = np.flatnonzero(counts)
    if len(shown) > MOST_CLASSES and options.col_ind is None:
        shown = np.sort(np.argsort(-counts, kind="stable")[: MOST_CLASSES - 1])
    names = categories.categories[shown].tolist()
    colours = colours_for(
        "col_ind", options.col_ind, names, np.roll(PALETTE, -first_colour).tolist()
    )
    classes = [
        Class(str(names[at]), np.flatnonzero(codes == code), colours[at], marker_for(at))
        for at, code in enumerate(shown)
    ]
    if rare := np.count_nonzero(counts) - len(shown):
        classes += _remainder(f"{rare:,} others", ~np.isin(codes, [-1, *shown]))
    return classes + _remainder("missing", codes < 0, "h")


def _remainder(name: str, is_member: np.ndarray, marker: str = "o") -> list[Class]:
    rows = np.flatnonzero(is_member)
    return [Class(name, rows, GREY, marker, is_remainder=True)] if len(rows) else []

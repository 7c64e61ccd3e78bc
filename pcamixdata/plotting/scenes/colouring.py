"""Rows coloured by a category or by a number."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import is_color_like, to_hex

from pcamixdata.core.arrays import Floats, Integers
from pcamixdata.core.table import MISSING_LEVEL
from pcamixdata.errors import InputError, quoted
from pcamixdata.plotting.scenes.palette import GREY, PALETTE, SLATE, colours_for, marker_for
from pcamixdata.plotting.scenes.plane import CONTRIBUTION, COS2, QUALITIES, Plane
from pcamixdata.plotting.scenes.scene import Marker
from pcamixdata.tables.columns import kind_of, level_text, read_numbers
from pcamixdata.tables.frames import Kind, TableLike, as_frame, has_row_labels, match_rows

MOST_CLASSES = 16  # no more can be told apart: rarer categories are grey, under one name
MOST_WHOLE_CLASSES = 10  # integers with more values than this are shaded instead


@dataclass(frozen=True)
class Class:
    """Rows that are drawn alike. Those without a name stay out of the legend."""

    name: str | None
    colour: str
    marker: Marker = "o"
    is_remainder: bool = False


@dataclass(frozen=True)
class Colouring:
    classes: list[Class]
    codes: Integers  # each row's place in `classes`
    title: str | None = None
    shades: Floats | None = None  # for the first class: the second has the missing values


def row_quality(plane: Plane, name: str) -> Floats:
    rows = plane.result.ind
    return plane.total(rows.cos2) if name == COS2 else plane.percent(rows.contrib)


def row_qualities(plane: Plane) -> dict[str, Floats]:
    """Return the rows' cos2 and contributions, if pointing or a limit needs them."""
    options = plane.options
    limits = {COS2: options.lim_cos2_plot, CONTRIBUTION: options.lim_contrib_plot}
    return {
        name: row_quality(plane, name) for name in limits if limits[name] or options.interactive
    }


def colour_rows(plane: Plane, first_colour: int) -> Colouring:
    """Sort the rows into classes. The palette's first colours may be in use for groups."""
    options, index = plane.options, plane.result.scores.index
    if options.coloring_ind is None:
        return _plain(index, options.col_ind)
    if pd.api.types.is_scalar(options.coloring_ind):
        values = _named_values(plane, str(options.coloring_ind))
    else:
        values = _row_values(index, options.coloring_ind, "coloring_ind")
    title = values.name if isinstance(values.name, str) else None
    is_few = values.dtype.kind in "iu" and values.nunique() <= MOST_WHOLE_CLASSES
    if is_few or kind_of(values) is Kind.CATEGORICAL:
        return Colouring(*_classes(values, options.col_ind, first_colour), title)
    shades = read_numbers(values)
    classes = [Class(None, SLATE), Class(MISSING_LEVEL, GREY, "h", is_remainder=True)]
    return Colouring(classes, (~np.isfinite(shades)).astype(int), title, shades)


def _plain(index: pd.Index, given: Any) -> Colouring:
    """Take `col_ind` as one colour for all rows, or as one for each."""
    if is_color_like(given) or not pd.api.types.is_list_like(given):
        colours, codes = colours_for("col_ind", given, ["rows"], [SLATE]), np.zeros(len(index), int)
    else:
        if np.ndim(given) == 2:  # a row of red, green and blue for each individual
            given = [to_hex(row) if is_color_like(row) else None for row in np.asarray(given)]
        codes, distinct = pd.factorize(_row_values(index, given, "col_ind"), use_na_sentinel=False)
        colours = colours_for("col_ind", distinct, distinct.tolist(), [SLATE])
    return Colouring([Class(None, colour) for colour in colours], codes)


def _named_values(plane: Plane, name: str) -> pd.Series:
    variables = plane.result.variables
    if name in variables.index:
        return plane.result.data[name]
    if name in QUALITIES:
        return pd.Series(row_quality(plane, QUALITIES[name]), name=QUALITIES[name])
    raise InputError(
        f"coloring_ind names {name!r}, which is not 'cos2', 'contrib' or one of the variables "
        f"{quoted(variables.index)}. Pass the column itself."
    )


def _row_values(index: pd.Index, given: TableLike, argument: str) -> pd.Series:
    frame, by_label = as_frame(given), has_row_labels(given)
    if by_label and len(frame) > len(index):  # from a table of which only some rows were fitted
        frame = frame[frame.index.isin(index)]
    frame = match_rows(frame, index, by_label, argument)
    if frame.shape[1] != 1:
        raise InputError(f"{argument} must be one column; it has {frame.shape[1]}.")
    is_named = frame.columns[0] != "V1"  # as_frame calls a column without a name so
    return frame.iloc[:, 0].rename(frame.columns[0] if is_named else None)


def _classes(values: pd.Series, given: Any, first_colour: int) -> tuple[list[Class], Integers]:
    categories = pd.Categorical(values)
    # Levels are written and matched as in the tables, where 1.0 and "1" are one level.
    places, texts = pd.factorize(
        np.array([*map(level_text, categories.categories), MISSING_LEVEL], object)
    )
    codes = places[categories.codes]
    counts = np.bincount(codes, minlength=len(texts))
    counts[places[-1]] = 0
    shown = np.flatnonzero(counts)
    if len(shown) > MOST_CLASSES and given is None:
        shown = np.sort(np.argsort(-counts, kind="stable")[: MOST_CLASSES - 1])
    names = texts[shown].tolist()
    colours = colours_for("col_ind", given, names, np.roll(PALETTE, -first_colour).tolist())
    classes = [Class(name, colours[at], marker_for(at)) for at, name in enumerate(names)]
    rare = np.count_nonzero(counts) - len(shown)
    classes += [Class(f"{rare:,} others", GREY, "o", True), Class(MISSING_LEVEL, GREY, "h", True)]
    class_of = np.full(len(texts), len(shown))
    class_of[shown], class_of[places[-1]] = np.arange(len(shown)), len(shown) + 1
    return classes, class_of[codes]

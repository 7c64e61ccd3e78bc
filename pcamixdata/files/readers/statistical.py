"""Data frames from R, SPSS and Stata, with factors and value labels as categories."""

import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pcamixdata.errors import require_extra
from pcamixdata.files.readers.choices import Choices, choose_table
from pcamixdata.tables.columns import level_text


def read_r(path: Path, choices: Choices) -> tuple[pd.DataFrame, dict[str, str]]:
    """Return a data frame, and its name if the file has several objects."""
    require_extra("rdata", "r")
    import rdata

    classes = rdata.conversion.DEFAULT_CLASS_MAP | {
        "Date": lambda days, _: pd.to_datetime(pd.Series(days), unit="D").array,
        "POSIXct": lambda seconds, _: pd.to_datetime(pd.Series(seconds), unit="s").array,
        "haven_labelled": _haven_labelled,
        "factor": _factor,
        "ordered": lambda codes, attributes: _factor(codes, attributes).as_ordered(),
    }
    # It warns of each class that it does not know, such as a tibble's, and takes the next one.
    with warnings.catch_warnings(action="ignore"):
        content = rdata.read_rds(path, constructor_dict=classes)
    frames = dict(_data_frames(content, ""))
    name = choose_table(list(frames), list(frames), choices)
    return frames[name], {"sheet": name} if name else {}


def _data_frames(content: Any, name: str) -> Iterator[tuple[str, pd.DataFrame]]:
    if isinstance(content, dict):
        for key, part in content.items():
            yield from _data_frames(part, f"{name}${key}" if name else str(key))
    elif isinstance(content, pd.DataFrame):
        yield name, content
    elif getattr(content, "ndim", 0) == 2:  # a matrix
        frame = content.to_pandas() if hasattr(content, "to_pandas") else pd.DataFrame(content)
        frame = frame.rename(columns=lambda c: f"V{c + 1}" if isinstance(c, int) else c)
        yield name, frame.rename_axis(index=None, columns=None)


def _factor(codes: Any, attributes: Mapping[str, Any]) -> Any:
    """rdata's own fails on the level that addNA makes, and loops over the cells."""
    levels = pd.Index(
        list(map(str, np.where(pd.isna(attributes["levels"]), "NA", attributes["levels"])))
    )
    return pd.Categorical(levels, levels.unique()).take(np.ma.filled(codes, 0) - 1, allow_fill=True)


def _haven_labelled(values: Any, attributes: Mapping[str, Any]) -> Any:
    """R's haven package keeps SPSS's value labels and missing values as attributes."""
    codes, named = pd.Series(values), attributes.get("labels")
    codes = codes.mask(codes.isin(attributes.get("na_values", [])))
    if "na_range" in attributes:
        codes = codes.mask(codes.between(*attributes["na_range"]))
    labels = {} if named is None else {code: name for name, code in named.to_series().items()}
    return _as_levels(codes, labels) if codes.dropna().isin(labels).all() else codes.array


def _as_levels(codes: pd.Series, labels: Mapping[Any, str], is_ordered: bool = False) -> Any:
    levels = {code: labels.get(code, level_text(code)) for code in sorted(codes.dropna().unique())}
    return pd.Categorical(codes.map(levels), list(dict.fromkeys(levels.values())), is_ordered)


def read_labelled(path: Path, choices: Choices) -> tuple[pd.DataFrame, dict[str, str]]:
    """Read an SPSS or a Stata file. The values that it declares missing are missing."""
    require_extra("pyreadstat", "spss")
    import pyreadstat

    is_stata = path.suffix.lower() == ".dta"
    read = pyreadstat.read_dta if is_stata else pyreadstat.read_sav
    frame, meta = read(str(path), dates_as_pandas_datetime=True)
    frame, kept = frame.mask(frame.isin([""])), []
    for name, labels in meta.variable_value_labels.items():
        codes = frame[name].mask(
            frame[name].isin([c for c in labels if level_text(c) in choices.na])
        )
        # A scale with labels at its ends alone, or an age with one for "90 or more", is a number.
        is_factor = codes.dropna().isin(labels).all() or name in choices.categorical
        if is_factor and name not in choices.numeric:
            # Stata has no levels of measurement. As in pandas, its labels are taken to be ordered.
            is_ordered = is_stata or meta.variable_measure.get(name) == "ordinal"
            frame[name] = _as_levels(codes, labels, is_ordered)
        elif not is_factor:
            kept += [
                f"{level_text(c)} ({labels[c]}) in {name!r}" for c in labels if (codes == c).any()
            ]
    return frame, {"labelled values kept as numbers": ", ".join(kept)} if kept else {}

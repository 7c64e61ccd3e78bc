"""Saved models: an analysis without its rows, as JSON.

The field names here are a stored format, which every later release must open. Each `_write_`
function stands beside the `_read_` function that undoes it.
"""

import json
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from pcamixdata.core.coding import Coding, RowTally
from pcamixdata.core.decomposition import Solution
from pcamixdata.core.grouping import Grouping
from pcamixdata.core.varimax import Rotation
from pcamixdata.errors import InputError
from pcamixdata.files.atomic import replacing
from pcamixdata.results.analysis import (
    Fit,
    PCAmixResult,
    PCArotResult,
    Result,
    Supplement,
    check_result,
)
from pcamixdata.results.grouped import MFAmixResult

FORMAT = "pcamixdata-model"
VERSION = 1

Fields: TypeAlias = dict[str, Any]


def save_model(res: Result, path: str | PathLike[str]) -> None:
    """Save an analysis as JSON, without the rows that it was fitted on.

    Parameters
    ----------
    res
        A result of `PCAmix`, `PCArot` or `MFAmix`, with any supplementary variables.
    path
        The file to write. If the save fails, an earlier file of that name stays whole.
    """
    fields = {"format": FORMAT, "version": VERSION, **_write_result(check_result(res))}
    fields["checksum"] = _checksum(_parse(json.dumps(fields)))
    with replacing(path) as draft:
        draft.write_text(json.dumps(fields, indent=1, allow_nan=False) + "\n", encoding="utf-8")


def load_model(path: str | PathLike[str]) -> Result:
    """Open a model that `save_model` wrote. No code in the file is run.

    Parameters
    ----------
    path
        The file to read. One that is damaged, edited or of a newer format is refused.

    Returns
    -------
    Result
        A result of the kind that was saved. It predicts, rotates and has the tables of the
        variables, but not those of the rows, such as `ind`.
    """
    remedy = "Restore the file that save_model wrote, or fit and save the model again."
    try:
        fields = _parse(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is damaged, or is not JSON ({error}). {remedy}") from error
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise InputError(f"{path} is not a pcamixdata model. Give a file that save_model wrote.")
    if isinstance(version := fields.get("version"), float) and version > VERSION:
        raise InputError(
            f"{path} has format version {version:g}, which is newer than the version {VERSION} "
            "that this release reads. Upgrade pcamixdata."
        )
    # Checks of shapes and ranges would pass a changed mean, and the scores would be wrong.
    if fields.pop("checksum", None) != _checksum(fields):
        raise InputError(f"{path} is damaged or was edited: its checksum does not match. {remedy}")
    return _read_result(fields)


def _parse(text: str | bytes) -> Any:
    """Read every number as a float, as JSON tools rewrite 1.0 as 1."""
    return json.loads(text, parse_int=float)


def _checksum(parsed: Fields) -> str:
    """Digest the content, whatever its spacing, line ends and order of fields."""
    return sha256(json.dumps(parsed, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _write_result(res: Result) -> Fields:
    fit = res.fit
    grouping = res.grouping if isinstance(res, MFAmixResult) else None
    return {
        "method": "MFAmix" if grouping else "PCArot" if fit.rotation else "PCAmix",
        "rename_level": fit.rename_level,
        "variables": _write_coding(fit.coding),
        "axes": _write_axes(fit.principal),
        "rotation": fit.rotation and _write_rotation(fit.rotation),
        "grouping": grouping and _write_grouping(grouping),
        "supplementary": fit.supplement and _write_supplement(fit.supplement),
    }


def _read_result(fields: Fields) -> Result:
    coding = _read_coding(fields["variables"])
    fit = Fit(
        principal=_read_axes(fields["axes"], coding),
        table=None,
        rename_level=fields["rename_level"],
        supplement=fields["supplementary"] and _read_supplement(fields["supplementary"]),
        rotation=fields["rotation"] and _read_rotation(fields["rotation"]),
    )
    if fields["method"] == "MFAmix":
        return MFAmixResult(fit, _read_grouping(fields["grouping"], coding))
    return PCArotResult(fit) if fields["method"] == "PCArot" else PCAmixResult(fit)


def _write_coding(coding: Coding) -> Fields:
    return {
        "names": coding.names,
        "numeric": coding.numeric,
        "categorical": [{"name": name, "levels": own} for name, own in coding.levels.items()],
        "centre": coding.centre.tolist(),
        "scale": coding.scale.tolist(),
        "missing": [{"name": name, "cells": int(cells)} for name, cells in coding.missing.items()],
        "rows": int(coding.tally.rows),
        "rows_with_weight": int(coding.tally.counted),
        "total_weight": float(coding.tally.weight),
        "whole_weights": bool(coding.tally.whole_weights),
    }


def _read_coding(fields: Fields) -> Coding:
    return Coding(
        names=fields["names"],
        numeric=fields["numeric"],
        levels={entry["name"]: entry["levels"] for entry in fields["categorical"]},
        centre=np.array(fields["centre"]),
        scale=np.array(fields["scale"]),
        missing={entry["name"]: int(entry["cells"]) for entry in fields["missing"]},
        tally=RowTally(
            rows=int(fields["rows"]),
            counted=int(fields["rows_with_weight"]),
            weight=fields["total_weight"],
            whole_weights=fields["whole_weights"],
        ),
    )


def _write_axes(solution: Solution) -> Fields:
    return {
        "weights": solution.weights.tolist(),
        "sign": solution.sign,
        "eigenvalues": solution.eigenvalues.tolist(),
        "loadings": solution.loadings.tolist(),
        "directions": solution.directions.tolist(),
    }


def _read_axes(fields: Fields, coding: Coding) -> Solution:
    eigenvalues, loadings = np.array(fields["eigenvalues"]), np.array(fields["loadings"])
    return Solution(
        coding=coding,
        weights=np.array(fields["weights"]),
        sign=fields["sign"],
        eigenvalues=eigenvalues,
        variances=eigenvalues[: loadings.shape[1]],
        loadings=loadings,
        directions=np.array(fields["directions"]),
    )


def _write_rotation(rotation: Rotation) -> Fields:
    return {
        "matrix": rotation.matrix.tolist(),
        "angle": rotation.angle,
        "sweeps": rotation.sweeps,
        "converged": rotation.converged,
    }


def _read_rotation(fields: Fields) -> Rotation:
    return Rotation(
        matrix=np.array(fields["matrix"]),
        angle=fields["angle"],
        sweeps=int(fields["sweeps"]),
        converged=fields["converged"],
    )


def _write_grouping(grouping: Grouping) -> Fields:
    return {
        "groups": _write_groups(grouping.separate),
        "ndim": grouping.ndim,
        "Lg": grouping.links.tolist(),
        "partial_variances": grouping.partial_variances.tolist(),
    }


def _read_grouping(fields: Fields, coding: Coding) -> Grouping:
    return Grouping(
        separate=_read_groups(fields["groups"], coding),
        ndim=int(fields["ndim"]),
        links=np.array(fields["Lg"]),
        partial_variances=np.array(fields["partial_variances"]),
    )


def _write_supplement(supplement: Supplement) -> Fields:
    return {
        "rename_level": supplement.rename_level,
        "variables": _write_coding(supplement.coding),
        "loadings": supplement.loadings.tolist(),
        "groups": _write_groups(supplement.separate),
    }


def _read_supplement(fields: Fields) -> Supplement:
    coding = _read_coding(fields["variables"])
    return Supplement(
        coding=coding,
        loadings=np.array(fields["loadings"]),
        rename_level=fields["rename_level"],
        separate=_read_groups(fields["groups"], coding),
    )


def _write_groups(separate: dict[str, Solution]) -> list[Fields]:
    return [
        {"name": group, "variables": own.coding.names, "axes": _write_axes(own)}
        for group, own in separate.items()
    ]


def _read_groups(groups: list[Fields], coding: Coding) -> dict[str, Solution]:
    return {
        group["name"]: _read_axes(group["axes"], coding.select(group["variables"]))
        for group in groups
    }

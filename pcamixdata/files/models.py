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
from pcamixdata.core.fit import Fit, Supplement
from pcamixdata.core.mfa import Grouping
from pcamixdata.core.pcamix import Axes, Spectrum
from pcamixdata.core.rotation import Rotation
from pcamixdata.errors import InputError
from pcamixdata.files.atomic import replacing
from pcamixdata.results.analysis import (
    Result,
    check_result,
)
from pcamixdata.results.grouped import result_class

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
    grouping = fit.grouping
    return {
        "method": "MFAmix" if grouping else "PCArot" if fit.rotation else "PCAmix",
        "rename_level": res.rename_level,
        "variables": _write_coding(fit.coding),
        "axes": _write_axes(fit.principal),
        "rotation": fit.rotation and _write_rotation(fit.rotation),
        "grouping": grouping and _write_grouping(grouping, fit.principal.variances),
        "supplementary": fit.supplement and _write_supplement(fit.supplement, res),
    }


def _read_result(fields: Fields) -> Result:
    coding = _read_coding(fields["variables"])
    principal = _read_axes(fields["axes"], coding)
    fit = Fit(
        principal=principal,
        table=None,
        grouping=fields["grouping"] and _read_grouping(fields["grouping"], coding, principal),
        supplement=fields["supplementary"] and _read_supplement(fields["supplementary"]),
        rotation=fields["rotation"] and _read_rotation(fields["rotation"]),
    )
    rename_level_sup = bool(fields["supplementary"] and fields["supplementary"]["rename_level"])
    return result_class(fit)(fit, None, fields["rename_level"], rename_level_sup)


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
        "whole_weights": coding.tally.weight_type == "counts",
    }


def _read_coding(fields: Fields) -> Coding:
    count = len(fields["numeric"])
    return Coding(
        names=fields["names"],
        numeric=fields["numeric"],
        levels={entry["name"]: entry["levels"] for entry in fields["categorical"]},
        centre=np.array(fields["centre"]),
        scale=np.array(fields["scale"]),
        variances=np.append(np.ones(count), 1 - np.array(fields["centre"][count:])),
        missing={entry["name"]: int(entry["cells"]) for entry in fields["missing"]},
        tally=RowTally(
            rows=int(fields["rows"]),
            counted=int(fields["rows_with_weight"]),
            weight=fields["total_weight"],
            effective=fields["rows_with_weight"],
        ),
    )


def _write_axes(solution: Axes) -> Fields:
    return {
        "weights": solution.weights.tolist(),
        "sign": solution.sign,
        "eigenvalues": solution.spectrum.values.tolist(),
        "loadings": solution.loadings.tolist(),
        "directions": solution.directions.tolist(),
    }


def _read_axes(fields: Fields, coding: Coding) -> Axes:
    eigenvalues, loadings = np.array(fields["eigenvalues"]), np.array(fields["loadings"])
    return Axes(
        coding=coding,
        weights=np.array(fields["weights"]),
        sign=fields["sign"],
        spectrum=Spectrum(eigenvalues, float(eigenvalues.sum())),
        variances=eigenvalues[: loadings.shape[1]],
        loadings=loadings,
        directions=np.array(fields["directions"]),
    )


def _write_rotation(rotation: Rotation) -> Fields:
    return {
        "matrix": rotation.T.tolist(),
        "angle": rotation.theta,
        "sweeps": rotation.sweeps,
        "converged": rotation.converged,
    }


def _read_rotation(fields: Fields) -> Rotation:
    return Rotation(
        T=np.array(fields["matrix"]),
        theta=fields["angle"],
        sweeps=int(fields["sweeps"]),
        converged=fields["converged"],
    )


def _write_grouping(grouping: Grouping, variances: np.ndarray) -> Fields:
    return {
        "groups": _write_groups(grouping.separate),
        "ndim": grouping.ndim,
        "Lg": grouping.Lg.tolist(),
        "partial_variances": (grouping.partial_covariances.diagonal(0, 1, 2) * variances).tolist(),
    }


def _read_grouping(fields: Fields, coding: Coding, principal: Axes) -> Grouping:
    variances = np.array(fields["partial_variances"]) / principal.variances
    # Version 1 holds no covariances between axes.
    diagonal = np.where(np.eye(principal.ndim), 1, np.nan)
    return Grouping(
        separate=_read_groups(fields["groups"], coding),
        ndim=int(fields["ndim"]),
        Lg=np.array(fields["Lg"]),
        partial_covariances=variances[:, :, None] * diagonal,
    )


def _write_supplement(supplement: Supplement, res: Result) -> Fields:
    return {
        "rename_level": res.rename_level_sup,
        "variables": _write_coding(supplement.coding),
        "loadings": supplement.loadings.tolist(),
        "groups": _write_groups(supplement.separate),
    }


def _read_supplement(fields: Fields) -> Supplement:
    coding = _read_coding(fields["variables"])
    return Supplement(
        coding=coding,
        loadings=np.array(fields["loadings"]),
        table=None,
        separate=_read_groups(fields["groups"], coding),
    )


def _write_groups(separate: dict[str, Axes]) -> list[Fields]:
    return [
        {"name": group, "variables": own.coding.names, "axes": _write_axes(own)}
        for group, own in separate.items()
    ]


def _read_groups(groups: list[Fields], coding: Coding) -> dict[str, Axes]:
    return {
        group["name"]: _read_axes(group["axes"], coding.select(group["variables"]))
        for group in groups
    }

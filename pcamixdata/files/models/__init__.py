"""Saved models: an analysis without its rows, as JSON. docs/models.md describes the format."""

import json
from os import PathLike
from typing import Any

import msgspec
import numpy as np

from pcamixdata.clustering.clusters import Clusters
from pcamixdata.clustering.variables.results import VariablePartition
from pcamixdata.errors import InputError
from pcamixdata.files.atomic import expanded, replacing
from pcamixdata.files.models.analysis import StoredAnalysis
from pcamixdata.files.models.checksum import checksum_of, is_intact
from pcamixdata.files.models.clusters import StoredPartition
from pcamixdata.files.models.fields import require
from pcamixdata.results.analysis import check_result
from pcamixdata.results.slots import Model, check_model

FORMAT = "pcamixdata-model"
VERSION = 2
REMEDY = "Restore the file that save_model wrote, or fit and save the model again."


def save_model(res: Model, path: str | PathLike[str]) -> None:
    """Save an analysis as JSON, with its preparation but without the rows that it was fitted on.

    Parameters
    ----------
    res
        A result of `PCAmix`, `PCArot` or `MFAmix`, with any supplementary variables, or of
        `kmeans`, `HCPC`, `cutreevar` or `kmeansvar`.
    path
        The file to write. If the save fails, an earlier file of that name stays whole.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from pcamixdata import PCAmix, load_gironde, load_model, save_model
    >>> with TemporaryDirectory() as folder:
    ...     save_model(PCAmix(load_gironde().housing, ndim=2), f"{folder}/model.json")
    ...     load_model(f"{folder}/model.json").ndim
    2
    """
    text = model_text(res)
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def model_text(model: Model, clusters: Clusters | None = None) -> str:
    """Write a model as JSON. An analysis may take along the clusters of its rows."""
    check_model(model)
    stored: msgspec.Struct
    if isinstance(model, VariablePartition):
        kind, stored = "partition", StoredPartition.of(model)
    elif isinstance(model, Clusters):
        kind, stored = "clusters", StoredAnalysis.of(model.result, model)
    else:
        kind, stored = "analysis", StoredAnalysis.of(check_result(model), clusters)
    fields = {"format": FORMAT, "version": VERSION, "kind": kind}
    fields |= msgspec.to_builtins(stored, enc_hook=np.generic.item)
    fields["checksum"] = checksum_of(json.dumps(fields))
    return json.dumps(fields, indent=1, allow_nan=False) + "\n"


def load_model(path: str | PathLike[str], *, clusters: bool = False) -> Any:
    """Open a model that `save_model` wrote, in this release or an earlier one.

    No code in the file is run.

    Parameters
    ----------
    path
        The file to read. One that is damaged, edited or of a newer format is refused.
    clusters
        Return the clusters of rows that `write_results` or the command saved with an analysis.

    Returns
    -------
    Result, Clusters or VariablePartition
        A result of the kind that was saved. It predicts and has the tables of the variables, but
        not those of the rows, such as `ind`.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from pcamixdata import PCAmix, load_gironde, load_model, predict, save_model
    >>> housing = load_gironde().housing
    >>> with TemporaryDirectory() as folder:
    ...     save_model(PCAmix(housing, ndim=2), f"{folder}/model.json")
    ...     model = load_model(f"{folder}/model.json")
    >>> predict(model, housing[:1]).round(2)
           dim 1  dim 2
    ABZAC   2.36   0.02
    """
    kind, models = read_models(path)
    if clusters and "clusters" not in models:
        raise InputError(f"{path} holds no clusters of rows. Load it without clusters=True.")
    return models["clusters" if clusters else kind]


def read_models(path: str | PathLike[str]) -> tuple[str, dict[str, Model]]:
    """Return the kind of model that was saved, and every model that the file holds, by kind."""
    fields = _read_fields(path)
    try:
        require(fields.get("version") in (1, VERSION), "it has no known format version")
        kind = str(fields.get("kind", "analysis"))
        with np.errstate(all="ignore"):
            models = _restore(fields)
        require(kind in models, f"it holds no model of the kind {kind!r}")
    except (ValueError, msgspec.ValidationError) as error:
        raise InputError(f"{path} is not a valid model: {error}. {REMEDY}") from error
    return kind, models


def _restore(fields: dict[str, Any]) -> dict[str, Model]:
    # Not strict, since a JSON tool may write the count 542 as 542.0.
    if fields.get("kind") == "partition":
        return {"partition": msgspec.convert(fields, StoredPartition, strict=False).restore()}
    stored = msgspec.convert(fields, StoredAnalysis, strict=False)
    res = stored.restore()
    if stored.clusters is None:
        return {"analysis": res}
    return {"analysis": res, "clusters": stored.clusters.restore(res)}


def _read_fields(path: str | PathLike[str]) -> dict[str, Any]:
    try:
        content = expanded(path).read_bytes()
        fields = json.loads(content)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is damaged, or is not JSON ({error}). {REMEDY}") from error
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise InputError(f"{path} is not a pcamixdata model. Give a file that save_model wrote.")
    if isinstance(version := fields.get("version"), int | float) and version > VERSION:
        raise InputError(
            f"{path} has format version {version}, which is newer than the version {VERSION} "
            "that this release reads. Upgrade pcamixdata."
        )
    # Checks of shapes and ranges alone would pass a changed mean, and the scores would be wrong.
    if not is_intact(content, fields):
        raise InputError(f"{path} is damaged or was edited: its checksum does not match. {REMEDY}")
    return fields

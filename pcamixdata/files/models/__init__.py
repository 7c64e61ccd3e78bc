"""Saved models: an analysis without its rows, as JSON. docs/models.md describes the format."""

import json
from os import PathLike
from typing import Any

import msgspec
import numpy as np

from pcamixdata.errors import InputError
from pcamixdata.files.atomic import expanded, replacing
from pcamixdata.files.models.analysis import StoredAnalysis
from pcamixdata.files.models.checksum import checksum_of, is_intact
from pcamixdata.files.models.fields import require
from pcamixdata.results.analysis import Result, check_result

FORMAT = "pcamixdata-model"
VERSION = 2
REMEDY = "Restore the file that save_model wrote, or fit and save the model again."


def save_model(res: Result, path: str | PathLike[str]) -> None:
    """Save an analysis as JSON, with its preparation but without the rows that it was fitted on.

    Parameters
    ----------
    res
        A result of `PCAmix`, `PCArot` or `MFAmix`, with any supplementary variables.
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


def model_text(res: Result) -> str:
    stored = StoredAnalysis.of(check_result(res))
    fields = {"format": FORMAT, "version": VERSION}
    fields |= msgspec.to_builtins(stored, enc_hook=np.generic.item)
    fields["checksum"] = checksum_of(json.dumps(fields))
    return json.dumps(fields, indent=1, allow_nan=False) + "\n"


def load_model(path: str | PathLike[str]) -> Result:
    """Open a model that `save_model` wrote, in this release or an earlier one.

    No code in the file is run.

    Parameters
    ----------
    path
        The file to read. One that is damaged, edited or of a newer format is refused.

    Returns
    -------
    Result
        A result of the kind that was saved. It predicts, rotates and has the tables of the
        variables, but not those of the rows, such as `ind`.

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
    fields = _read_fields(path)
    try:
        require(fields.get("version") in (1, VERSION), "it has no known format version")
        with np.errstate(all="ignore"):
            # Not strict, since a JSON tool may write the count 542 as 542.0.
            return msgspec.convert(fields, StoredAnalysis, strict=False).restore()
    except (ValueError, msgspec.ValidationError) as error:
        raise InputError(f"{path} is not a valid model: {error}. {REMEDY}") from error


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

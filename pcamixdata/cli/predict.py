"""`pcamixdata predict`: score new rows with a saved model."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from pcamixdata.cli.reading import read
from pcamixdata.cli.signals import cleaning_up
from pcamixdata.errors import Fault, InputError
from pcamixdata.files.folders import FORCE, check_not_input, has_header, read_manifest
from pcamixdata.files.models import read_models
from pcamixdata.files.spreadsheets import csv_text
from pcamixdata.methods.prediction import predict
from pcamixdata.preparation.steps import ReadNumbers, Score
from pcamixdata.report.export import write_csv
from pcamixdata.tables.new_rows import Scorer
from pcamixdata.tables.progress import with_progress

SCORES_HEADER = r'"[^"]*"(,"(dim ?\d+(\.rot)?|cluster\d*)")+'


def run_predict(given: Namespace) -> Iterator[str]:
    """Yield the text to print."""
    if given.out:
        for source in (given.file, given.model):
            check_not_input(given.out, source)
        if not given.force:
            _check_only_scores(given.out)
    models = list(read_models(given.model)[1].values())
    table = read(given, **_as_the_model_knows_them(models[0].scorer()))
    chunks = with_progress(table, "Scoring") if given.chunksize else [table]
    scores = (
        pd.concat([predict(model, chunk, unknown=given.unknown) for model in models], axis=1)
        for chunk in chunks
    )
    if given.out is None:
        yield from csv_text(scores)
    else:
        with cleaning_up():
            write_csv(scores, given.out)


def _check_only_scores(file: Path) -> None:
    """Let `predict` replace its own earlier output, and nothing else."""
    if not file.is_file() or not file.stat().st_size:
        return
    if file.name in read_manifest(file.parent) or not has_header(file, SCORES_HEADER):
        cause = f"{file} exists, and is not a table of scores as predict writes it."
        raise InputError(Fault(cause, FORCE))


def _as_the_model_knows_them(scorer: Scorer) -> dict[str, Any]:
    """Tell the reader each column's kind, which a few new rows may not show."""
    levels = dict(scorer.coding.levels)
    # These numbers were text in the file, and the preparation will convert them again.
    for step in scorer.preparation.steps:
        if isinstance(step, Score):
            levels |= {name: scale["levels"] for name, scale in step.scales.items()}
        elif isinstance(step, ReadNumbers):
            levels |= {n: [] for n, form in step.formats.items() if form["unit"] or form["missing"]}
    numeric = [name for name in scorer.coding.numeric if name not in levels]
    like = scorer.preparation.reading or None
    return {"numeric": numeric, "categorical": levels, "drop": True, "like": like}

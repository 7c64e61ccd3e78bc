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
from pcamixdata.files.readers.cells import is_number
from pcamixdata.files.spreadsheets import csv_text
from pcamixdata.methods.prediction import predict
from pcamixdata.preparation.steps import ReadNumbers, Recode, Score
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
    levels, durations = dict(scorer.coding.levels), set()
    # The preparation has made numbers of some text, and levels of some numbers.
    for step in scorer.preparation.steps:
        if isinstance(step, ReadNumbers):
            for name, form in step.formats.items():
                if form["unit"] == "seconds":
                    durations.add(name)  # the reader must leave these as it finds them
                elif form["unit"] or form["missing"]:
                    levels[name] = []
        elif isinstance(step, Score):
            for name, scale in step.scales.items():
                if not all(map(is_number, scale["levels"] + scale["missing"])):
                    levels[name] = scale["levels"]
        elif isinstance(step, Recode):
            for name, rule in step.rules.items():
                if list(rule["merged"]) == ["1"] and rule["missing"]:  # a tick box
                    levels.pop(name, None)
    variables = [name for name in scorer.coding.variables if name not in durations]
    return {
        "numeric": [name for name in variables if name not in levels],
        "categorical": {name: levels[name] for name in variables if name in levels},
        "drop": () if durations else True,
        "like": scorer.preparation.reading,
    }

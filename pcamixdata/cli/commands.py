"""What `fit` and `predict` do. Each yields the text to print."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from textwrap import fill
from typing import Any

import pandas as pd

from pcamixdata.cli.signals import cleaning_up, stopping_at_once
from pcamixdata.clustering.kmeans import kmeans
from pcamixdata.errors import Fault, InputError, quoted, repeats, require_extra
from pcamixdata.files.folders import (
    FORCE,
    ResultsFolder,
    check_not_input,
    has_header,
    read_manifest,
)
from pcamixdata.files.models import load_model
from pcamixdata.files.reading import read_chunks, read_table
from pcamixdata.files.spreadsheets import csv_text
from pcamixdata.methods.mfamix import MFAmix
from pcamixdata.methods.pcamix import PCAmix
from pcamixdata.methods.pcarot import PCArot
from pcamixdata.methods.prediction import predict
from pcamixdata.methods.summary import summary
from pcamixdata.methods.supplementary import supvar
from pcamixdata.report.export import ALWAYS_WRITTEN, Output, write_csv
from pcamixdata.results.analysis import Result
from pcamixdata.tables.frames import TableLike
from pcamixdata.tables.progress import with_progress

SCORES_HEADER = r'"[^"]*"(,"dim ?\d+(\.rot)?")+(,"cluster")?'


def run_fit(given: Namespace) -> Iterator[str]:
    _check_options(given)
    folder = ResultsFolder(given.out, given.force, given.file)
    folder.make_way(ALWAYS_WRITTEN)
    unfitted = [*given.supplementary, *([given.color] if given.color in given.drop else [])]
    drop = [name for name in given.drop if name != given.color]
    numeric = [given.weight] if given.weight else []
    chunks = _read(given, categorical=given.categorical, numeric=numeric, drop=drop)
    table = next(chunks)
    named = [*unfitted, *([given.color] if given.color else [])]
    if absent := [name for name in named if name not in table.columns]:
        raise InputError(
            f"There is no variable {quoted(absent)} among {quoted(table.columns, 50)}."
        )
    data = chain([table], chunks) if given.chunksize else table.drop(columns=unfitted)
    facts = {"file": given.file.name, **table.attrs["read"]}
    if given.weight:
        facts["row weights"] = f"column {given.weight!r}"
    for group, names in given.group:
        facts[f"MFAmix group {group}"] = quoted(names, 50)
    if given.drop:
        facts["left out"] = quoted(given.drop, 50)
    with stopping_at_once():
        result = _analyse(given, data, table[given.supplementary])
        clusters = kmeans(result, given.clusters, given.cluster_ndim) if given.clusters else None
        colours = table[given.color] if given.color else None
        title = f"Analysis of {given.file.name}"
        output = Output.of(result, clusters, colours, given.workbook, title, facts)
    with cleaning_up():
        written = output.write(folder, _streamed_scores(given, result) if given.chunksize else None)
    yield f"{_what_was_read(facts, result)}\n\n{summary(result)}\n"
    if clusters is not None:
        yield f"\nClusters:\n\n{clusters._shown_profile().to_string(max_rows=120)}\n"
    yield f"\nWrote {len(written)} files. Open {given.out / 'report.html'}\n"


def run_predict(given: Namespace) -> Iterator[str]:
    if given.out:
        for source in (given.file, given.model):
            check_not_input(given.out, source)
        if not given.force:
            _check_only_scores(given.out)
    scores = _scores(given, load_model(given.model), given.unknown)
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


def _check_options(given: Namespace) -> None:
    """Refuse at once what would otherwise fail after a long fit."""
    if given.workbook:
        require_extra("xlsxwriter", "excel")
    if given.rotate == 1:
        raise InputError("--rotate needs at least 2 axes.")
    if given.weight in [*given.drop, *given.supplementary, *chain(*dict(given.group).values())]:
        raise InputError(f"The options give {given.weight!r} two roles. A weight has no other.")
    needs_rows = [
        name for name in ("supplementary", "color", "clusters", "workbook") if getattr(given, name)
    ]
    if given.chunksize and needs_rows:
        raise InputError(f"--{needs_rows[0]} needs all the rows at once. Leave out --chunksize.")
    if repeated := repeats(name for name, _ in given.group):
        raise InputError(f"--group names {quoted(repeated)} twice. Give each group once.")


def _read(given: Namespace, **columns: Any) -> Iterator[pd.DataFrame]:
    """Read the file as chunks, of which there is one unless --chunksize is given."""
    names = ("label", "sheet", "sep", "decimal", "encoding")
    options = {name: getattr(given, name) for name in names} | columns
    if given.chunksize:
        return read_chunks(given.file, given.chunksize, **options)
    return iter([read_table(given.file, **options)])


def _analyse(given: Namespace, data: TableLike, supplementary: pd.DataFrame) -> Result:
    options: dict[str, Any] = {"rename_level": True, "weight_row": given.weight}
    options["ndim"] = max(given.ndim, given.rotate or 0)
    extra = set(supplementary.columns)
    result: Result
    if given.group:
        groups = {group: names for group, names in given.group if not extra.issuperset(names)}
        if mixed := [group for group, names in groups.items() if extra.intersection(names)]:
            raise InputError(f"The groups {quoted(mixed)} are partly supplementary. Split them.")
        result = MFAmix(data, groups, **options)
        if extra:
            groups = {group: names for group, names in given.group if group not in groups}
            grouped = set(chain(*groups.values()))
            for name in supplementary.columns.difference(list(grouped), sort=False):
                groups[f"{name} alone" if name in groups else name] = [name]
            result = supvar(result, supplementary, groups, rename_level=True)
    else:
        result = PCAmix(data, **options)
        if extra:
            result = supvar(result, supplementary, rename_level=True)
    return PCArot(result, given.rotate) if given.rotate else result


def _scores(given: Namespace, model: Result, unknown: Any) -> Iterator[pd.DataFrame]:
    coding = model.fit.coding
    chunks = _read(given, numeric=coding.numeric, categorical=list(coding.levels), drop=True)
    return (predict(model, chunk, unknown=unknown) for chunk in with_progress(chunks, "Scoring"))


def _streamed_scores(given: Namespace, result: Result) -> Iterable[pd.DataFrame]:
    # Levels of rows with no weight are unknown to the fit, which is no cause for a warning.
    for scores in _scores(given, result, "ignore"):
        yield scores.set_axis(result.sqload.columns, axis=1)


def _what_was_read(facts: dict[str, str], result: Result) -> str:
    def listed(names: Iterable[str]) -> str:
        return quoted(names, 60) or "none"

    fit = result.fit
    gaps = fit.coding.missing | (fit.supplement.coding.missing if fit.supplement else {})
    lines = facts | {
        "rows": f"{fit.coding.tally.rows:,}",
        "numeric": listed(fit.coding.numeric),
        "categorical": listed(fit.coding.levels),
    }
    if fit.supplement:
        lines["supplementary"] = listed(fit.supplement.coding.names)
    shown = [f"{count:,} in {name!r}" for name, count in gaps.items()]
    lines["gaps"] = (", ".join(shown[:60]) or "none") + (", ..." if len(shown) > 60 else "")
    width = max(map(len, lines)) + 2
    return "\n".join(
        fill(text, 100, initial_indent=term.ljust(width), subsequent_indent=" " * width)
        for term, text in lines.items()
    )

"""What `fit` and `predict` do."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import chain
from textwrap import fill
from typing import Any

import pandas as pd

from pcamixdata.clustering.kmeans import kmeans
from pcamixdata.errors import InputError, quoted, repeats, require_extra
from pcamixdata.files.models import load_model
from pcamixdata.files.reading import read_chunks, read_table
from pcamixdata.files.spreadsheets import csv_text
from pcamixdata.methods.mfamix import MFAmix
from pcamixdata.methods.pcamix import PCAmix
from pcamixdata.methods.pcarot import PCArot
from pcamixdata.methods.prediction import predict
from pcamixdata.methods.supplementary import supvar
from pcamixdata.report.export import check_folder, check_not_input, write_csv, write_results
from pcamixdata.results.analysis import Result
from pcamixdata.results.summaries import summary
from pcamixdata.tables.chunks import with_progress
from pcamixdata.tables.frames import TableLike


def run_fit(given: Namespace) -> None:
    _check_options(given)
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
    result = _analyse(given, data, table[given.supplementary])
    clusters = kmeans(result, given.clusters, given.cluster_ndim) if given.clusters else None
    facts = {"file": given.file.name, **table.attrs["read"]}
    if given.weight:
        facts["row weights"] = f"column {given.weight!r}"
    for group, names in given.group:
        facts[f"MFAmix group {group}"] = quoted(names, 50)
    if given.drop:
        facts["left out"] = quoted(given.drop, 50)
    written = write_results(
        result,
        given.out,
        clusters=clusters,
        coloring_ind=table[given.color] if given.color else None,
        workbook=given.workbook,
        title=f"Analysis of {given.file.name}",
        facts=facts,
        scores=_streamed_scores(given, result) if given.chunksize else None,
        source=given.file,
    )
    print(_what_was_read(facts, result), summary(result), sep="\n\n")
    if clusters is not None:
        print(f"\nClusters:\n\n{clusters._shown_profile().to_string(max_rows=120)}")
    print(f"\nWrote {len(written)} files. Open {given.out / 'report.html'}")


def run_predict(given: Namespace) -> None:
    model = load_model(given.model)
    scores = _scores(given, model, given.unknown)
    if given.out is None:
        sys.stdout.writelines(csv_text(scores))
    else:
        for source in (given.file, given.model):
            check_not_input(given.out, source)
        write_csv(scores, given.out)


def _check_options(given: Namespace) -> None:
    """Refuse at once what would otherwise fail after a long fit."""
    check_folder(given.out)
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

"""`pcamixdata fit`: read a file, prepare it, fit it, and write the results."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import pandas as pd

from pcamixdata.cli.reading import account, facts_of, read
from pcamixdata.cli.signals import cleaning_up, stopping_at_once
from pcamixdata.clustering.clusters import Clusters
from pcamixdata.clustering.hcpc import HCPC
from pcamixdata.clustering.kmeans import kmeans
from pcamixdata.core.mfa import Groups
from pcamixdata.errors import InputError, quoted, repeats, require_extra
from pcamixdata.files.folders import ResultsFolder
from pcamixdata.methods.mfamix import MFAmix
from pcamixdata.methods.pcamix import PCAmix
from pcamixdata.methods.pcarot import PCArot
from pcamixdata.methods.prediction import predict
from pcamixdata.methods.summary import summary
from pcamixdata.methods.supplementary import supvar
from pcamixdata.preparation.prepare import Prepared, prepare
from pcamixdata.preparation.results import extended
from pcamixdata.report.export import ALWAYS_WRITTEN, Output
from pcamixdata.results.analysis import Result
from pcamixdata.results.notes import dominant_row_notes
from pcamixdata.tables.frames import TableLike
from pcamixdata.tables.progress import with_progress
from pcamixdata.tables.weights import read_row_weights

NEED_ALL_ROWS = ("supplementary", "color", "clusters", "workbook", "yeojohnson")


def run_fit(given: Namespace) -> Iterator[str]:
    """Yield the text to print."""
    _check_options(given)
    folder = ResultsFolder(given.out, given.force, given.file)
    folder.make_way(ALWAYS_WRITTEN)
    table = read(
        given,
        categorical=given.categorical,
        numeric=[given.weight] if given.weight else [],
        drop=[name for name in given.drop if name != given.color],
    )
    _check_columns(given, next(iter(table)) if given.chunksize else table)
    facts = facts_of(given, table)
    with stopping_at_once():
        active, columns = _prepare(given, table)
        del table  # its text is no longer needed
        result = _analyse(given, active, columns.filter(given.supplementary))
        clusters = _cluster(given, result) if given.clusters else None
        title, colours = f"Analysis of {given.file.name}", columns.get(given.color)
        output = Output.of(result, clusters, colours, given.workbook, title, facts)
    row_notes: list[str] = []
    scores = _streamed_scores(result, active, row_notes) if given.chunksize else None
    with cleaning_up():
        written = output.write(folder, scores, row_notes)
    sections = [account(facts, result), summary(result), *row_notes]
    if clusters is not None:
        sections.append(summary(clusters))
    sections.append(f"Wrote {len(written)} files. Open {given.out / 'report.html'}\n")
    yield "\n\n".join(map(str, sections))


def _check_options(given: Namespace) -> None:
    """Refuse at once what would otherwise fail after a long read or fit."""
    if given.workbook:
        require_extra("xlsxwriter", "excel")
    faults = []
    if given.rotate == 1:
        faults.append("--rotate needs at least 2 axes.")
    if given.weight in [*given.drop, *given.supplementary, *chain(*dict(given.group).values())]:
        faults.append(f"The options give {given.weight!r} two roles. A weight has no other.")
    if given.weight_type and not given.weight:
        faults.append("--weight-type needs the column of weights. Name it with --weight.")
    if given.ncp is not None and given.missing != "impute":
        faults.append("--ncp is the number of axes for imputation. Add --missing impute.")
    if repeated := repeats(name for name, _ in given.group):
        faults.append(f"--group names {quoted(repeated)} twice. Give each group once.")
    whole = [f"--{name}" for name in NEED_ALL_ROWS if getattr(given, name)]
    whole += ["--missing impute"] if given.missing == "impute" else []
    if given.chunksize and whole:
        faults.append(f"All the rows are needed for {' and '.join(whole)}. Leave out --chunksize.")
    if faults:
        raise InputError(*faults)


def _check_columns(given: Namespace, table: pd.DataFrame) -> None:
    named = [*given.supplementary, *([given.color] if given.color else [])]
    if absent := [name for name in named if name not in table.columns]:
        raise InputError(
            f"There is no variable {quoted(absent)} among {quoted(table.columns, 50)}."
        )


def _prepare(given: Namespace, table: TableLike) -> tuple[Prepared, pd.DataFrame]:
    """Return the active variables, and a frame of all the columns, which is empty for chunks."""
    unfitted = {*given.supplementary, *{given.color}.intersection(given.drop)}
    active = _prepare_all_but(unfitted, table, given)
    if given.chunksize:
        return active, pd.DataFrame()
    frame, preparation = active.source, active.preparation
    if given.supplementary:
        # They come second, so that they cannot sway the axes.
        others = set(frame.columns).difference(given.supplementary)
        extra = _prepare_all_but(others, frame, _for_supplementary(given, frame))
        frame, preparation = extra.source, extended(preparation, [], extra.preparation.changes)
    if given.color and given.color not in frame:
        raise InputError(
            f"Column {given.color!r} is not fit to analyse. To colour by it, pass it to --drop too."
        )
    source = active.source.drop(columns=list(unfitted))
    return replace(active, source=source, preparation=preparation), frame


def _for_supplementary(given: Namespace, frame: pd.DataFrame) -> Namespace:
    """They are described as they were answered: not imputed, and in their own units."""
    own = {"missing": given.missing.replace("impute", "keep"), "yeojohnson": False}
    if given.ordinal == {} and not any(getattr(dtype, "ordered", False) for dtype in frame.dtypes):
        own["ordinal"] = None
    return Namespace(**vars(given) | own)


def _prepare_all_but(kept: set[str], table: TableLike, given: Namespace) -> Prepared:
    scales = {name: levels for name, levels in (given.ordinal or {}).items() if name not in kept}
    return prepare(
        table,
        keep=kept,
        categorical=[name for name in given.categorical if name not in kept],
        ordinal=True if given.ordinal == {} else scales,
        missing=given.missing,
        **({} if given.ncp is None else {"ncp": given.ncp}),
        pool=given.pool,
        yeojohnson=given.yeojohnson,
        weight_row=given.weight,
        weight_type=given.weight_type or "sampling",
    )


def _analyse(given: Namespace, active: Prepared, supplementary: pd.DataFrame) -> Result:
    options: dict[str, Any] = {"rename_level": True, "ndim": max(given.ndim, given.rotate or 0)}
    result: Result
    extra_groups = None
    if given.group:
        groups, extra_groups = _groups(given, active)
        result = MFAmix(active, groups, **options)
    else:
        result = PCAmix(active, **options)
    if not supplementary.empty:
        result = supvar(result, supplementary, groups_sup=extra_groups, rename_level=True)
    return PCArot(result, given.rotate) if given.rotate else result


def _groups(given: Namespace, active: Prepared) -> tuple[Groups, Groups]:
    """Return the active groups and the supplementary ones, without the columns left out."""
    left_out = {own.column for own in active.preparation.changes if own.action == "left out"}
    extra = set(given.supplementary) - left_out
    groups: Groups = {}
    extra_groups: Groups = {}
    for group, names in given.group:
        if kept := [name for name in names if name not in left_out]:
            (extra_groups if extra.issuperset(kept) else groups)[group] = kept
    if mixed := [group for group, names in groups.items() if extra.intersection(names)]:
        raise InputError(f"The groups {quoted(mixed)} are partly supplementary. Split them.")
    ungrouped = extra.difference(chain(*extra_groups.values()))
    for name in filter(ungrouped.__contains__, given.supplementary):
        extra_groups[f"{name} alone" if name in extra_groups else name] = [name]
    return groups, extra_groups


def _cluster(given: Namespace, result: Result) -> Clusters:
    if given.clusters == "auto":
        return HCPC(result, ndim=given.cluster_ndim)
    return kmeans(result, given.clusters, given.cluster_ndim)


def _streamed_scores(result: Result, active: Prepared, notes: list[str]) -> Iterator[pd.DataFrame]:
    """Score the chunks, and add to `notes` any row that makes an axis."""
    for chunk in with_progress(active.source, "Scoring"):
        # Levels of rows with no weight are unknown to the fit, which is no cause for a warning.
        scores = predict(result, replace(active, source=chunk), unknown="ignore")
        weights = read_row_weights(chunk, active.weight_row)
        notes += dominant_row_notes(result.fit, [(scores, weights)])
        yield scores

"""Writing an analysis to a folder, and a table to a CSV file."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from pcamixdata.clustering.clusters import Clusters
from pcamixdata.errors import InputError
from pcamixdata.files.atomic import replacing
from pcamixdata.files.models import save_model
from pcamixdata.files.spreadsheets import check_workbook, save_csv, save_workbook
from pcamixdata.interpret.description import dimdesc
from pcamixdata.report.figures import draw_figures
from pcamixdata.report.page import render_report
from pcamixdata.results.analysis import Result, check_result
from pcamixdata.results.slots import Slots

# It lists the files of the last run, so that the next one removes no file but its own leftovers.
MANIFEST = ".pcamixdata"
EXPORTED = [
    *("eig", "ind", "quanti", "levels", "quali", "sqload", "coef", "T"),
    *("eig_separate", "groups", "partial_axes", "ind_partial", "inertia_ratio"),
    *("quanti_sup", "levels_sup", "sqload_sup", "group_sup", "partial_axes_sup"),
]


def write_csv(
    table: pd.DataFrame | pd.Series | Iterable[pd.DataFrame], path: str | PathLike[str]
) -> None:
    """Write a table, or its chunks, as UTF-8 CSV with the row labels and numbers to 14 digits.

    Text that a spreadsheet would run as a formula gets a leading apostrophe. An earlier file is
    replaced only once the new one is whole.
    """
    with replacing(path) as draft:
        save_csv(
            [pd.DataFrame(table)] if isinstance(table, pd.DataFrame | pd.Series) else table, draft
        )


def write_results(
    res: Result,
    folder: str | PathLike[str],
    *,
    clusters: Clusters | None = None,
    coloring_ind: Any = None,
    workbook: bool = False,
    title: str | None = None,
    facts: Mapping[str, str] | None = None,
    scores: Iterable[pd.DataFrame] | None = None,
    source: str | PathLike[str] | None = None,
) -> list[Path]:
    """Write each table as CSV, the plots as PNG, `model.json` and `report.html`.

    An earlier run's files are replaced, or removed, only once all the new ones are whole.

    Parameters
    ----------
    res
        A result of `PCAmix`, `PCArot` or `MFAmix`.
    folder
        It is made if need be.
    clusters, coloring_ind, title, facts
        As for `write_report`.
    workbook
        Also write the tables to `results.xlsx`. This needs the `excel` extra.
    scores
        For a result without rows, chunks of `predict`'s scores to write as `ind_coord.csv`.
    source
        The input file. If the output would replace it, nothing is written.

    Returns
    -------
    list of Path
        The files written.
    """
    folder = Path(folder)
    check_folder(folder)
    tables = dict(_tables(check_result(res)))
    figures = draw_figures(res, clusters, coloring_ind)
    tables["dimdesc"] = dimdesc(res, range(1, res.ndim + 1)).set_index("dim")
    if clusters is not None:
        tables["clusters"] = clusters.cluster.to_frame()
        tables |= {"cluster_centers": clusters.centers, "cluster_profile": clusters.profile}
    if workbook:
        check_workbook(tables)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".draft-", dir=folder) as scratch:
        draft = Path(scratch)
        if scores is not None:
            save_csv(scores, draft / "ind_coord.csv")
        for name, table in tables.items():
            save_csv([table], draft / f"{name}.csv")
        if workbook:
            save_workbook(tables, draft / "results.xlsx")
        for name, ax in figures.items():
            ax.figure.figure.savefig(draft / f"{name}.png", dpi=150)
            ax.figure.figure.set_layout_engine("none")  # the report keeps this layout
        save_model(res, draft / "model.json")
        page = render_report(res, figures, clusters, title, facts)
        (draft / "report.html").write_text(page, encoding="utf-8")
        return _publish(draft, folder, source)


def check_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"Cannot write into {folder}: it is a file. Name a folder.")


def check_not_input(target: Path, source: str | PathLike[str] | None) -> None:
    if source is not None and target.exists() and target.samefile(source):
        raise InputError(f"Writing {target} would overwrite the input. Choose another place.")


def _tables(res: Result) -> Iterator[tuple[str, pd.DataFrame]]:
    """Flatten the slots that hold tables, under names such as ind_coord."""
    for name in EXPORTED:
        if name not in res or (name.startswith("ind") and res.fit.table is None):
            continue
        value = res[name]
        if isinstance(value, pd.DataFrame):
            yield name, value
        elif isinstance(value, pd.Series):
            yield name, value.to_frame(name)
        elif isinstance(value, Slots):
            yield from ((f"{name}_{part}", value[part]) for part in value)
        elif isinstance(value, dict):
            yield name, pd.concat(value, names=["group"])


def _publish(draft: Path, folder: Path, source: str | PathLike[str] | None) -> list[Path]:
    names, manifest = sorted(file.name for file in draft.iterdir()), folder / MANIFEST
    earlier = manifest.read_text(errors="replace").splitlines() if manifest.is_file() else []
    leftovers = [
        file
        for file in folder.iterdir()
        if file.name in earlier and file.name not in names and file.is_file()
        if source is None or not file.samefile(source)
    ]
    for name in names:
        check_not_input(folder / name, source)
        if (folder / name).is_dir():
            raise InputError(f"Cannot write {folder / name}: it is a folder. Move it.")
    (draft / MANIFEST).write_text("\n".join(names))

    def move_in() -> None:
        for file in list(draft.iterdir()):
            file.replace(folder / file.name)
        for file in leftovers:
            file.unlink(missing_ok=True)

    try:
        move_in()
    except KeyboardInterrupt:
        move_in()  # half of one run and half of another would be worse than either
        raise
    return [folder / name for name in names]

"""Writing an analysis to a folder, and a table to a CSV file."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from os import PathLike, cpu_count
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from pcamixdata.clustering.clusters import Clusters
from pcamixdata.files.atomic import expanded, replacing
from pcamixdata.files.folders import ResultsFolder
from pcamixdata.files.models import model_text
from pcamixdata.files.spreadsheets import BLOCK_ROWS, check_workbook, save_csv, save_workbook
from pcamixdata.interpret.description import dimdesc
from pcamixdata.report.figures import Figures
from pcamixdata.report.page import render_report
from pcamixdata.results.analysis import Result, check_result
from pcamixdata.results.slots import Slots

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# If one of these is in the way, we can say so before any work is done.
ALWAYS_WRITTEN = ["eig.csv", "sqload.csv", "dimdesc.csv", "model.json", "report.html"]
WRITING_THREADS = max(1, (cpu_count() or 1) - 1)  # one core is left for the drawing
EXPORTED = [
    *("eig", "eig_corrected", "ind", "quanti", "levels", "quali", "sqload", "coef", "T"),
    *("eig_separate", "groups", "partial_axes", "ind_partial", "inertia_ratio"),
    *("quanti_sup", "levels_sup", "sqload_sup", "group_sup", "partial_axes_sup"),
]


def write_csv(
    table: pd.DataFrame | pd.Series | Iterable[pd.DataFrame], path: str | PathLike[str]
) -> None:
    """Write a table, or its chunks, as UTF-8 CSV with the row labels and every digit.

    Text that a spreadsheet would run as a formula gets a leading apostrophe. An earlier file is
    replaced only once the new one is whole.

    Parameters
    ----------
    table
        A DataFrame, a Series, or DataFrames with the same columns.
    path
        The file to write.

    Examples
    --------
    >>> from pcamixdata import load_flower, write_csv
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     write_csv(load_flower()[["V7", "V8"]], f"{folder}/sizes.csv")
    ...     Path(folder, "sizes.csv").read_text().splitlines()[:2]
    ['"","V7","V8"', '1,25,15']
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
    force: bool = False,
) -> list[Path]:
    """Write each table as CSV, the plots as PNG, `model.json` and `report.html`.

    An earlier run's files are replaced, or removed, only once all the new ones are whole. If that
    would destroy a file that pcamixdata did not write, or that was changed, nothing is written.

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
    force
        Replace files even if pcamixdata did not write them, or they were changed since.

    Returns
    -------
    list of Path
        The files written.

    Examples
    --------
    >>> from pcamixdata import PCAmix, load_gironde, write_results
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     files = write_results(PCAmix(load_gironde().housing), folder)
    >>> [file.name for file in files if file.stem == "eig"]
    ['eig.csv', 'eig.png']
    """
    place = ResultsFolder(expanded(folder), force, None if source is None else expanded(source))
    place.make_way(ALWAYS_WRITTEN)
    return Output.of(res, clusters, coloring_ind, workbook, title, facts).write(place, scores)


@dataclass(frozen=True)
class Output:
    """What a folder of results will hold. Making it checks everything and writes nothing."""

    model: str
    tables: dict[str, pd.DataFrame]
    figures: dict[str, "Axes"]
    page: Callable[[Sequence[str]], str]  # it takes notes on the rows that were scored meanwhile
    workbook: bool

    @classmethod
    def of(
        cls,
        res: Result,
        clusters: Clusters | None,
        coloring_ind: Any,
        workbook: bool,
        title: str | None,
        facts: Mapping[str, str] | None,
    ) -> Self:
        tables = dict(_tables(check_result(res)))
        figures = Figures(res, clusters, coloring_ind)
        tables["dimdesc"] = dimdesc(res).set_index("dim")
        if clusters is not None:
            tables["clusters"] = clusters.cluster.to_frame()
            tables |= {"cluster_centers": clusters.centers, "cluster_profile": clusters.profile}
            tables["cluster_description"] = clusters.description.set_index("group")
        if workbook:
            check_workbook(tables)
        page = partial(render_report, figures, title, facts)
        # Clusters from the fit of other columns could not score this model's rows.
        is_own = clusters is not None and clusters.result.fit.coding is res.fit.coding
        model = model_text(res, clusters if is_own else None)
        return cls(model, tables, figures.drawn(), page, workbook)

    def write(
        self,
        folder: ResultsFolder,
        scores: Iterable[pd.DataFrame] | None,
        row_notes: Sequence[str] = (),
    ) -> list[Path]:
        with folder.replacing() as draft:
            if scores is not None:
                save_csv(scores, draft / "ind_coord.csv")
            with _saving_meanwhile(self.tables, draft):
                if self.workbook:
                    save_workbook(self.tables, draft / "results.xlsx")
                for name, ax in self.figures.items():
                    ax.figure.figure.savefig(draft / f"{name}.png", dpi=150)
                (draft / "report.html").write_text(self.page(row_notes), encoding="utf-8")
            (draft / "model.json").write_text(self.model, encoding="utf-8")
            return [folder.path / file.name for file in sorted(draft.iterdir())]


@contextmanager
def _saving_meanwhile(tables: Mapping[str, pd.DataFrame], folder: Path) -> Iterator[None]:
    """Write the CSV files on other threads. For many rows, that takes as long as the drawing."""
    is_over = Event()

    def save(name: str) -> None:
        table = tables[name]
        starts = takewhile(lambda _: not is_over.is_set(), range(0, len(table) or 1, BLOCK_ROWS))
        save_csv(
            (table.iloc[start : start + BLOCK_ROWS] for start in starts), folder / f"{name}.csv"
        )

    with ThreadPoolExecutor(WRITING_THREADS) as threads:
        try:
            saved = threads.map(save, tables)
            yield
            list(saved)  # waits, and raises any thread's error
        finally:
            is_over.set()  # so that Ctrl-C need not wait for a long file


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

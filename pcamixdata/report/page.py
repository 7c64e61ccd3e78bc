"""The report: one page, made from plain data by the template page.html."""

from collections.abc import Mapping, Sequence
from importlib.resources import files
from math import isclose
from os import PathLike
from typing import Any

from pcamixdata.clustering.clusters import Clusters
from pcamixdata.core.coding import RowTally
from pcamixdata.files.atomic import replacing
from pcamixdata.preparation.prepare import describe_changes
from pcamixdata.report import findings, tables
from pcamixdata.report.figures import Figures
from pcamixdata.results.analysis import Result
from pcamixdata.results.grouped import MFAmixResult

MOST_BYTES = 7_900_000  # under the 8 MB that any mail service takes
TEXT_BYTES = 20_000  # are kept for the sentences that depend on what else fits


def write_report(
    res: Result,
    path: str | PathLike[str],
    *,
    clusters: Clusters | None = None,
    coloring_ind: Any = None,
    title: str | None = None,
    facts: Mapping[str, str] | None = None,
) -> None:
    """Write one HTML page with the findings, interactive maps and tables. It opens offline.

    It says which axes stand out from noise, what they mean, and what sets each cluster apart.
    So that rows can be found and coloured, the page holds their labels, scores and values.

    Parameters
    ----------
    res
        A result of `PCAmix`, `PCArot` or `MFAmix`.
    path
        The file to write.
    clusters
        A result of `kmeans` or `HCPC`.
    coloring_ind
        Colours the individuals when the page opens, as in `plot`.
    title
        The page's heading.
    facts
        Lines on where the data came from, such as the `attrs["read"]` of `read_table`'s table.

    Examples
    --------
    >>> from pcamixdata import PCAmix, load_gironde, write_report
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     write_report(PCAmix(load_gironde().housing), f"{folder}/housing.html")
    ...     "One axis stands out" in Path(folder, "housing.html").read_text("utf-8")
    True
    """
    page = render_report(Figures(res, clusters, coloring_ind), title, facts)
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8")


def render_report(
    figures: Figures,
    title: str | None,
    facts: Mapping[str, str] | None,
    row_notes: Sequence[str] = (),
) -> str:
    """Return the page. `row_notes` name the dominant rows of a fit that does not keep its rows."""
    from jinja2 import Environment, StrictUndefined
    from plotly.offline import get_plotlyjs

    from pcamixdata.report.payload import Payload

    res, clusters = figures.res, figures.clusters
    verdicts = findings.judge_axes(res, figures.parallel, [*res.notes, *row_notes])
    payload = Payload(figures, verdicts)
    notes = [*res.notes, *row_notes, *(clusters.notes if clusters else [])]
    content = _on_the_data(res) | _on_the_axes(figures, verdicts) | _on_the_clusters(figures)
    content |= {
        "title": title or "Analysis of mixed data",
        "facts": facts or {},
        "notes": list(dict.fromkeys(notes)),
        "plots": list(payload.plots),
        "planes": payload.planes,
        "colourings": [colouring["title"] for colouring in payload.colourings],
        "drawn_rows": len(payload.drawn),
        "style": _resource("page.css"),
        "script": _resource("page.js"),
        "plotly": get_plotlyjs(),
    }
    environment = Environment(autoescape=True, trim_blocks=True, undefined=StrictUndefined)
    environment.filters["count"] = "{:,}".format
    template = environment.from_string(_resource("page.html"))
    # The rows that can be searched take the room that all else leaves.
    taken = len(template.render(content, data="", held_rows=0).encode()) + TEXT_BYTES
    data, held_rows = payload.json(MOST_BYTES - taken)
    return template.render(content, data=data, held_rows=held_rows)


def _resource(name: str) -> str:
    return (files(__package__) / name).read_text("utf-8")


def _on_the_data(res: Result) -> dict[str, Any]:
    coding = res.fit.coding
    return {
        "method": res.title,
        "rows": coding.tally.rows,
        "numeric": coding.n_numeric,
        "categorical": len(coding.levels),
        "weights": _weights(coding.tally),
        "changes": describe_changes(res.preparation.changes),
        "variables": tables.variables(res),
        "has_missing": bool(coding.missing),
        "is_imputed": res.preparation.imputer is not None,
    }


def _weights(tally: RowTally) -> str:
    if isclose(tally.weight, tally.rows) and isclose(tally.effective, tally.rows):
        return ""
    kind = "counts" if tally.weight_type == "counts" else "sampling weights"
    return f"The rows have {kind}, so that they are worth {tally.sample_size:,.0f} observations."


def _on_the_axes(figures: Figures, verdicts: list[findings.Verdict]) -> dict[str, Any]:
    res, parallel = figures.res, figures.parallel
    axes = findings.describe_axes(res, verdicts)
    noise = [axis.number for axis in axes if axis.verdict == "noise"]
    extra = res.sqload_sup
    return {
        "ndim": res.ndim,
        "is_rotated": res.is_rotated,
        "is_tested": parallel is not None,
        "on_noise": findings.on_noise(res, parallel, verdicts),
        "axes": axes,
        "noise": noise and findings.listed(noise),
        "ties": {axis.number: tables.ties(axis) for axis in axes if axis.is_described},
        "eigenvalues": tables.eigenvalues(res, parallel),
        "sqload": tables.squared_loadings(res.sqload, verdicts),
        "sqload_sup": None if extra is None else tables.squared_loadings(extra, verdicts),
        "RV": tables.rv_coefficients(res.groups.RV) if isinstance(res, MFAmixResult) else None,
    }


def _on_the_clusters(figures: Figures) -> dict[str, Any]:
    if figures.clusters is None:
        return {"clusters": []}
    clusters = findings.describe_clusters(figures.clusters)
    return {
        "clusters": clusters,
        "k": len(figures.clusters.centers),
        "on_clusters": findings.on_clusters(figures.clusters, figures.parallel),
        "traits": {cluster.number: tables.traits(cluster) for cluster in clusters},
    }

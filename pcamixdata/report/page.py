"""What the report says."""

from collections.abc import Mapping
from importlib.resources import files
from os import PathLike
from typing import TYPE_CHECKING, Any

import pandas as pd

from pcamixdata.clustering.clusters import Clusters
from pcamixdata.core.coding import Coding
from pcamixdata.files.atomic import replacing
from pcamixdata.interpret.description import dimdesc
from pcamixdata.interpret.dimensions import select_ndim
from pcamixdata.report.figures import DESCRIBED_AXES, draw_figures
from pcamixdata.results.analysis import Result, check_result

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_ROWS = 100
LISTED_TIES = 12
NAMED_AT_AN_END = 6
STATISTICS = {"r": "r", "eta2": "η²", "v_test": "v-test"}


def write_report(
    res: Result,
    path: str | PathLike[str],
    *,
    clusters: Clusters | None = None,
    coloring_ind: Any = None,
    title: str | None = None,
    facts: Mapping[str, str] | None = None,
) -> None:
    """Write one HTML page on the data, the axes, the maps and the clusters. It opens offline.

    Pointing at a point shows its name and coordinates, so the page holds the rows' labels.

    Parameters
    ----------
    res
        A result of `PCAmix`, `PCArot` or `MFAmix`.
    path
        The file to write.
    clusters
        A result of `kmeans`.
    coloring_ind
        Colours the individuals, as in `plot`.
    title
        The page's heading.
    facts
        Lines on where the data came from, such as the `attrs["read"]` of `read_table`'s table.
    """
    figures = draw_figures(check_result(res), clusters, coloring_ind)
    with replacing(path) as draft:
        draft.write_text(render_report(res, figures, clusters, title, facts), encoding="utf-8")


def render_report(
    res: Result,
    figures: Mapping[str, "Axes"],
    clusters: Clusters | None,
    title: str | None,
    facts: Mapping[str, str] | None,
) -> str:
    from jinja2 import Environment, StrictUndefined

    from pcamixdata.report.images import as_image

    environment = Environment(autoescape=True, trim_blocks=True, undefined=StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters["cell"] = _cell
    template = environment.from_string((files(__package__) / "page.html").read_text("utf-8"))
    return template.render(
        res=res,
        title=title or "Analysis of mixed data",
        method=res.title,
        facts=facts or {},
        coding=res.fit.coding,
        variables=_variables(res),
        images={name: as_image(ax) for name, ax in figures.items()},
        enough=85,
        enough_axes=select_ndim(res),
        axes=[_axis(res, axis) for axis in range(1, min(res.ndim, DESCRIBED_AXES) + 1)],
        clusters=clusters,
        most_rows=MOST_ROWS,
    )


def _cell(value: Any, digits: int | None = None) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, float) and digits is not None:
        return f"{value:z.{digits}f}"
    if isinstance(value, float):
        return f"{value:,.0f}" if 9999 <= abs(value) < 1e15 else f"{value:.4g}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def _variables(res: Result) -> pd.DataFrame:
    rows = []
    for family in res.families:
        coding, groups = family.coding, res.variables["group"].dropna().to_dict()
        for name in coding.names:
            role = "categorical" if name in coding.levels else "numeric"
            role += "" if family is res.active else ", supplementary"
            role += f", in {groups[name]}" if name in groups else ""
            rows.append((name, role, coding.missing.get(name, 0), _describe(coding, name)))
    return pd.DataFrame(rows, columns=["", "Taken as", "Gaps", "Values"]).set_index("")


def _describe(coding: Coding, name: str) -> str:
    start = coding.starts[coding.positions([name])[0]]
    if name not in coding.levels:
        return f"mean {_cell(coding.centre[start])}, deviation {_cell(coding.scale[start])}"
    levels = coding.levels[name]
    shares = pd.Series(coding.centre[start : start + len(levels)], levels).nlargest(4)
    more = f" and {len(levels) - len(shares):,} more" if len(levels) > len(shares) else ""
    return "; ".join(f"{level} ({100 * share:.3g} %)" for level, share in shares.items()) + more


def _axis(res: Result, axis: int) -> dict[str, Any]:
    """Tabulate an axis's strongest ties, and name what lies at each of its ends."""
    ties = dimdesc(res, axis)
    ties.index = pd.Index(
        [
            name if level is None else f"{name} = {level}"
            for name, level in ties[["variable", "level"]].to_numpy()
        ]
    )
    shown = ties.head(LISTED_TIES)
    table = {
        "Statistic": [STATISTICS[name] for name in shown["statistic"]],
        "Value": shown["value"].to_numpy(),
        "p-value": [f"{p:.1g}" if p >= 1e-4 else "< 0.0001" for p in shown["p_value"]],
    }
    return {
        "number": axis,
        "percent": res.fit.axes.percentages[axis - 1],
        "ends": _ends(ties[ties["statistic"] != "eta2"], res.fit.coding.tally.sample_size),
        "table": pd.DataFrame(table, shown.index),
        "more": len(ties) - len(shown),
    }


def _ends(ties: pd.DataFrame, n: float) -> dict[str, list[str]]:
    # A v-test is a correlation times the root of n - 1, so levels and numbers share a scale.
    is_level = ties["statistic"] == "v_test"
    correlations = ties["value"].mask(is_level, ties["value"] / (n - 1) ** 0.5)
    least = max(0.3, correlations.abs().max() / 2)
    ends: dict[str, list[str]] = {"High": [], "Low": []}
    for name, r, level in zip(ties.index, correlations, is_level, strict=True):
        near, far = ("High", "Low") if r > 0 else ("Low", "High")
        if abs(r) >= least:
            ends[near].append(name if level else f"high {name}")
            ends[far] += [] if level else [f"low {name}"]
    return {end: names[:NAMED_AT_AN_END] for end, names in ends.items()}

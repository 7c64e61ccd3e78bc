"""The report's tables, with every cell already written as text."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pcamixdata.clustering.traits import PROBA, figure
from pcamixdata.core.coding import Coding
from pcamixdata.interpret.parallel import ParallelAnalysis
from pcamixdata.report.findings import AxisFinding, ClusterFinding, Verdict
from pcamixdata.results.analysis import Result

MOST_ROWS = 100
MOST_COLUMNS = 10  # as many as fit across a printed page
LISTED_TIES = 10
LEVELS_AT_AN_END = 2
LISTED_LEVELS = 4
LISTED_EIGENVALUES = 10
LEAST_P_VALUE = 1e-4


@dataclass(frozen=True)
class Table:
    """Each row starts with its name. Numbers have no thousands marks, as years are among them."""

    headings: list[str]
    rows: list[list[str]]
    note: str = ""
    remarks: dict[str, str] = field(default_factory=dict)  # each stands under a row's name
    has_words: bool = False  # in place of numbers, which stand to the right and are never broken


def _first(shown: int, count: int, what: str) -> str:
    return f"This shows {shown} of the {count:,} {what}. " if shown < count else ""


def _numbers(frame: pd.DataFrame, corner: str, what: str) -> Table:
    shown = frame.iloc[:MOST_ROWS, :MOST_COLUMNS]
    rows = [
        [str(name), *("" if np.isnan(value) else f"{value:z.2f}" for value in values)]
        for name, *values in shown.itertuples()
    ]
    note = _first(len(shown), len(frame), what) + _first(MOST_COLUMNS, frame.shape[1], "columns")
    return Table([corner, *shown.columns], rows, note)


def _p_value(p: float) -> str:
    return f"{p:.2g}" if p >= LEAST_P_VALUE else f"< {LEAST_P_VALUE}"


def eigenvalues(res: Result, parallel: ParallelAnalysis | None) -> Table:
    eig = res.unrotated.eig.set_axis(["Eigenvalue", "Inertia (%)", "Cumulative (%)"], axis=1)
    eig = eig.head(max(LISTED_EIGENVALUES, res.ndim))
    if parallel is not None:
        eig.insert(1, "Threshold of noise", parallel.table["Threshold"])
    return _numbers(eig.set_axis(range(1, len(eig) + 1)), "Axis", "axes")


def squared_loadings(sqload: pd.DataFrame, verdicts: list[Verdict]) -> Table:
    """Rank the variables by the axis that each follows most, and then by how closely."""
    headings = [
        f"Axis {number}" + ("" if verdict in ("stands out", "untested") else f" ({verdict})")
        for number, verdict in enumerate(verdicts, 1)
    ]
    values = sqload.to_numpy()
    closest = values.max(axis=1)
    ranked = np.argsort(-closest, kind="stable")
    shown = ranked[:MOST_ROWS]
    ranked[:MOST_ROWS] = shown[np.argsort(values[shown].argmax(axis=1), kind="stable")]
    return _numbers(sqload.iloc[ranked].set_axis(headings, axis=1), "Variable", "variables")


def rv_coefficients(RV: pd.DataFrame) -> Table:
    return _numbers(RV, "Group", "groups")


def ties(axis: AxisFinding) -> list[Table]:
    """Tabulate an axis's strongest ties. Only a supplementary variable has a p-value."""
    is_level, tables = axis.ties["level"].notna(), []
    for is_supplementary, own in axis.ties[~is_level].groupby("supplementary"):
        shown = own.head(LISTED_TIES).sort_values("correlation", key=np.abs, ascending=False)
        columns = {
            "Supplementary variable" if is_supplementary else "Variable": shown["variable"],
            "Strength": shown["statistic"].map({"r": "r = ", "eta2": "η = "})
            + shown["correlation"].map("{:z.2f}".format),
        }
        if is_supplementary:
            columns["p-value"] = shown["p_value"].map(_p_value)
        # To name the levels of a tie that chance could give would be to read meaning into it.
        told = shown[(shown["statistic"] == "eta2") & (shown["p_value"] <= PROBA)]["variable"]
        levels = axis.ties[is_level & axis.ties["variable"].isin(told)].groupby("variable")
        remarks = {str(name): _levels_at_the_ends(lines) for name, lines in levels}
        rows = pd.DataFrame(columns).to_numpy().tolist()
        note = _first(len(shown), len(own), "supplementary variables") if is_supplementary else ""
        tables.append(Table(list(columns), rows, note, remarks))
    return tables


def _levels_at_the_ends(lines: pd.DataFrame) -> str:
    lines = lines[lines["p_value"] <= PROBA]
    ends = {"high": lines[lines["value"] > 0], "low": lines[lines["value"] < 0]}
    return "; ".join(
        f"{end} scores: {', '.join(own['level'].head(LEVELS_AT_AN_END))}"
        for end, own in ends.items()
        if len(own)
    )


def traits(cluster: ClusterFinding) -> Table:
    """Tabulate a cluster's traits. Only a supplementary variable has a p-value."""
    rows = []
    for line in cluster.traits.to_dict("records"):
        write = figure if line["level"] is None else "{:.1f} %".format
        name = line["phrase"]
        if line["supplementary"]:
            name += f" (supplementary; p-value {_p_value(line['p_value'])})"
        rows.append(
            [name, write(line["in_group"]), write(line["overall"]), f"{line['v_test']:.1f}"]
        )
    return Table(["Trait", "In the cluster", "Overall", "v-test"], rows)


def variables(res: Result) -> Table:
    rows, groups = [], res.variables["group"].dropna().to_dict()
    for family in res.families:
        coding = family.coding
        for name in coding.names[:MOST_ROWS]:
            role = "categorical" if name in coding.levels else "numeric"
            role += "" if family is res.active else ", supplementary"
            role += f", in {groups[name]}" if name in groups else ""
            values = _values(coding, name)
            if missing := coding.missing.get(name):
                values += f"; missing in {missing} row{'s' * (missing > 1)}"
            rows.append([name, role, values])
    note = _first(len(rows), len(res.variables), "variables")
    return Table(["Variable", "Taken as", "Values"], rows, note, has_words=True)


def _values(coding: Coding, name: str) -> str:
    start = coding.starts[coding.positions([name])[0]]
    if name not in coding.levels:
        mean, deviation = coding.centre[start], coding.scale[start]
        return f"mean {figure(mean)}, standard deviation {figure(deviation)}"
    levels = coding.levels[name]
    shares = pd.Series(coding.centre[start : start + len(levels)], levels).nlargest(LISTED_LEVELS)
    more = f" and {len(levels) - len(shares)} more" if len(levels) > len(shares) else ""
    return (
        "; ".join(
            f"{level} ({100 * share:.3g}\N{NO-BREAK SPACE}%)" for level, share in shares.items()
        )
        + more
    )

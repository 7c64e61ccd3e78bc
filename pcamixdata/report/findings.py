"""The findings in plain words: which axes stand out, and what they and the clusters mean."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from pcamixdata.clustering.clusters import Clusters
from pcamixdata.core.table import MISSING_LEVEL
from pcamixdata.interpret.description import axis_ties
from pcamixdata.interpret.parallel import ParallelAnalysis
from pcamixdata.results.analysis import Result
from pcamixdata.results.notes import MOSTLY, PARTLY

Verdict: TypeAlias = Literal["stands out", "untested", "noise", "non-response", "one row"]

MOST_DESCRIBED = 20  # axes or clusters; more are not read one by one
NAMED_AT_AN_END = 6
LEAST_NAMED = 0.5  # of an axis's strongest tie; a weaker one does not say what the axis is


@dataclass(frozen=True)
class AxisFinding:
    number: int
    percent: float
    verdict: Verdict
    is_partly_nonresponse: bool
    ties: pd.DataFrame  # the lines of `axis_ties`, the strongest first

    @property
    def is_described(self) -> bool:
        return self.verdict in ("stands out", "untested")

    @property
    def ends(self) -> dict[str, list[str]]:
        """Name what lies at each end. Of an axis of non-response, that is only who is missing."""
        ties = self.ties[~self.ties["supplementary"] & (self.ties["statistic"] != "eta2")]
        if self.verdict == "non-response":
            ties = ties[ties["level"] == MISSING_LEVEL]
        elif not self.is_described:
            return {}
        ties = ties[ties["strength"] >= LEAST_NAMED * ties["strength"].max()]
        ends: dict[str, list[str]] = {"High": [], "Low": []}
        for name, level, r in ties[["variable", "level", "correlation"]].to_numpy():
            near, far = ("High", "Low") if r > 0 else ("Low", "High")
            if level is None:
                ends[near].append(f"high {name}")
                ends[far].append(f"low {name}")
            else:
                ends[near].append(level_phrase(name, level))
        for names in ends.values():
            if len(names) > NAMED_AT_AN_END:
                names[NAMED_AT_AN_END:] = [f"and {len(names) - NAMED_AT_AN_END:,} more"]
        return {end: names for end, names in ends.items() if names}


def level_phrase(variable: str, level: str) -> str:
    """With an equals sign, the level "<5" would read as "at most 5"."""
    return f"no value for {variable}" if level == MISSING_LEVEL else f"{variable}: {level.strip()}"


def listed(numbers: Iterable[int]) -> str:
    """Write "axis 2", "axes 1 and 3" or "axes 1 to 5"."""
    *others, last = numbers
    if len(others) > 1 and last - others[0] == len(others):
        return f"axes {others[0]} to {last}"
    return f"axes {', '.join(map(str, others))} and {last}" if others else f"axis {last}"


def judge_axes(
    res: Result, parallel: ParallelAnalysis | None, notes: Sequence[str]
) -> list[Verdict]:
    """Say what each kept axis is. A rotated one is what most of its variance comes from."""
    T = res.fit.T
    variances = T**2 * res.fit.principal.variances[: len(T), None]
    stands_out = np.isin(np.arange(len(T)) + 1, [] if parallel is None else parallel.axes)
    shares = variances[stands_out].sum(axis=0) / variances.sum(axis=0)
    verdicts: list[Verdict] = []
    for number, (share, nonresponse) in enumerate(zip(shares, res.nonresponse, strict=True), 1):
        if nonresponse > MOSTLY:
            verdicts.append("non-response")
        elif any(note.startswith(f"Axis {number} is mostly one row") for note in notes):
            verdicts.append("one row")
        elif parallel is None:
            verdicts.append("untested")
        else:
            verdicts.append("stands out" if share > MOSTLY else "noise")
    return verdicts


def describe_axes(res: Result, verdicts: list[Verdict]) -> list[AxisFinding]:
    numbers = range(1, min(res.ndim, MOST_DESCRIBED) + 1)
    ties, variables = axis_ties(res, numbers), res.variables
    # A variable that few rows have says little about an axis, however closely it follows it.
    present = 1 - ties["variable"].map(variables["missing_share"].to_dict())
    present = present.mask(ties["level"] == MISSING_LEVEL, 1)
    ties["strength"] = ties["correlation"].abs() * np.sqrt(present)
    # A supplementary copy of an active variable is no test of the axes either.
    is_active = ties["variable"].isin(variables.index[~variables["supplementary"]])
    ties = ties[~(ties["supplementary"] & is_active)]
    ties = ties.sort_values("strength", ascending=False, kind="stable")
    percents, nonresponse = res.explained["Proportion"], res.nonresponse
    return [
        AxisFinding(
            number,
            percents.iloc[number - 1],
            verdicts[number - 1],
            PARTLY < nonresponse.iloc[number - 1] <= MOSTLY,
            ties[ties["dim"] == number],
        )
        for number in numbers
    ]


def on_noise(res: Result, parallel: ParallelAnalysis | None, verdicts: list[Verdict]) -> list[str]:
    """Say how many axes stand out from noise. The first sentence is the answer."""
    if parallel is None:
        why = "No variable has two different answers to shuffle."
        if not res.has_rows:
            why = (
                "That test shuffles the rows, and a fit that was made in chunks or loaded from a "
                "file does not keep them. Fit the whole table, or a sample of it, to find out."
            )
        return ["It is not known how many axes stand out from noise.", why]
    found = parallel.axes
    if not found:
        return [
            "No axis stands out from noise.",
            "The variables go together no more than unrelated ones would by chance.",
        ]
    count = "One axis stands" if len(found) == 1 else f"{len(found)} axes stand"
    sentences = [f"{count} out from noise{', before rotation' * res.is_rotated}: {listed(found)}."]
    if "one row" in verdicts:
        sentences.append("A single row can sway this count, so check the one named above first.")
    if parallel.ndim > res.ndim:
        sentences.append(
            f"This analysis {'rotated' if res.is_rotated else 'kept'} only {res.ndim}. "
            "To see the others, run it again with more axes."
        )
    elif res.is_rotated and parallel.ndim < res.ndim:
        sentences.append(
            f"As {res.ndim} axes were rotated, the rotation mixed noise into them, and may have "
            "split one real axis in two."
        )
    return sentences


@dataclass(frozen=True)
class ClusterFinding:
    number: int
    size: int
    percent: float  # of the total weight
    traits: pd.DataFrame  # its lines of `Clusters.traits`, each with a `phrase`

    @property
    def phrases(self) -> list[str]:
        """What made the cluster. A level comes with its share, as it may be that of a minority."""
        lines = self.traits[~self.traits["supplementary"]]
        return [
            phrase if level is None else f"{phrase} ({share:.0f}\N{NO-BREAK SPACE}%)"
            for phrase, level, share in lines[["phrase", "level", "in_group"]].to_numpy()
        ]


def describe_clusters(clusters: Clusters) -> list[ClusterFinding]:
    traits, weights = clusters.traits, clusters.result.weight_row
    traits["phrase"] = [
        f"{'high' if v_test > 0 else 'low'} {name}" if level is None else level_phrase(name, level)
        for name, level, v_test in traits[["variable", "level", "v_test"]].to_numpy()
    ]
    labels, k = clusters.cluster - 1, len(clusters.centers)
    sizes, totals = np.bincount(labels, minlength=k), np.bincount(labels, weights, k)
    percents = 100 * totals / totals.sum()
    return [
        ClusterFinding(at + 1, int(sizes[at]), percents[at], traits[traits["group"] == at + 1])
        for at in range(min(k, MOST_DESCRIBED))
    ]


def on_clusters(clusters: Clusters, parallel: ParallelAnalysis | None) -> str:
    """Say what the clusters were made from, and what they do not prove."""
    k, ndim = clusters.centers.shape
    method = "k-means" if clusters.method == "kmeans" else "Ward's method"
    text = f"The rows were put into {k:,} cluster{'s' * (k > 1)} by {method}, on "
    text += listed(range(1, ndim + 1))
    if parallel is not None and parallel.result.fit.coding is clusters.result.fit.coding:
        real = sum(axis <= ndim for axis in parallel.axes)
        if not real:
            text += ". No such axis stands out from noise, so the clusters may be arbitrary"
        elif real < ndim:
            text += f", of which {real} stand{'s' * (real == 1)} out from noise"
    return (
        f"{text}. Any table can be cut into clusters: they sum it up, and prove no natural groups."
    )

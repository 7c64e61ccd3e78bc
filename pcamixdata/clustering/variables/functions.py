"""The functions of ClustOfVar."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from pcamixdata.clustering.variables.agreement import adjusted_rand
from pcamixdata.clustering.variables.blocks import similarities
from pcamixdata.clustering.variables.limits import check_levels, check_pairs, check_variables
from pcamixdata.clustering.variables.partition import describe
from pcamixdata.clustering.variables.relocation import LEAST_GAIN, draw_start, relocate
from pcamixdata.clustering.variables.results import Stability, VariablePartition, VariableTree
from pcamixdata.clustering.variables.tree import grow_tree, numbered_by_first
from pcamixdata.core.arrays import Integers
from pcamixdata.core.eigen import LARGE_MATRIX
from pcamixdata.core.fit import remeasure
from pcamixdata.core.sides import DenseSide, Side
from pcamixdata.core.table import WeightType
from pcamixdata.errors import ConvergenceWarning, InputError, NoRowsError, check_count, quoted, warn
from pcamixdata.methods.graph import draw_all
from pcamixdata.tables.frames import (
    TableLike,
    as_dict_if_labelled,
    as_frame,
    has_row_labels,
    match_rows,
)
from pcamixdata.tables.intake import Intake, take_in
from pcamixdata.tables.progress import with_progress

Expected = TypeVar("Expected")

VERY_WIDE = 10  # with more columns than this for each row, k-means is quicker without building C


def hclustvar(
    X_quanti: TableLike = None,
    X_quali: TableLike = None,
    *,
    weight_row: TableLike = None,
    weight_type: WeightType = "sampling",
) -> VariableTree:
    """Build a tree of variables, by joining the two clusters that lose the least homogeneity.

    A cluster's homogeneity is the first eigenvalue of its own `PCAmix`. A tree takes up to 5,000
    variables, with 10,000 numbers and levels in all, and 1,000 levels in one variable.

    Parameters
    ----------
    X_quanti, X_quali, weight_row, weight_type
        As in `PCAmix`: one mixed table or two, a prepared table, chunks or a Dask DataFrame.

    Returns
    -------
    VariableTree
        To pass to `plot`, `cutreevar` or `stability`.

    Examples
    --------
    >>> from pcamixdata import hclustvar, load_gironde
    >>> tree = hclustvar(load_gironde().housing)
    >>> [tree.labels[number - 1] for number in tree.order]
    ['primaryres', 'density', 'council', 'owners', 'houses']
    """
    intake = take_in(X_quanti, X_quali, weight_row, weight_type, arrange=check_variables)
    coding = intake.side.coding
    if len(coding.variables) < 2:
        raise InputError(f"A tree needs two variables or more; got {quoted(coding.variables)}.")
    check_levels(coding)
    check_pairs(coding, "A tree", "Use kmeansvar, which has no such limit, or drop variables.")
    side = _dense(intake.side)
    return VariableTree(grow_tree(side), side, intake.preparation, intake.table, intake.row_labels)


def cutreevar(obj: VariableTree, k: int, matsim: bool = False) -> VariablePartition:
    """Cut a tree of variables into clusters, and give each cluster a score.

    Parameters
    ----------
    obj
        A result of `hclustvar`.
    k
        The number of clusters. They are numbered in the order of their first variables.
    matsim
        Also compute `sim`, the `mixedVarSim` of each pair of variables in a cluster.

    Returns
    -------
    VariablePartition
        To pass to `summary`, `plot`, `selvar`, `predict` or `save_model`.

    Examples
    --------
    >>> from pcamixdata import cutreevar, hclustvar, load_gironde
    >>> cutreevar(hclustvar(load_gironde().housing), 2).cluster.to_dict()
    {'density': 1, 'primaryres': 2, 'owners': 1, 'houses': 1, 'council': 1}
    """
    tree = _check(obj, VariableTree, "hclustvar").tree
    k = check_count("k", k, most=tree.n_variables)
    return _partition(obj, tree.cut(k), matsim)


def kmeansvar(
    X_quanti: TableLike = None,
    X_quali: TableLike = None,
    init: int | Iterable[Any] | Mapping[Any, Any] | None = None,
    iter_max: int = 150,
    nstart: int = 10,
    matsim: bool = False,
    *,
    seed: int = 0,
    weight_row: TableLike = None,
    weight_type: WeightType = "sampling",
) -> VariablePartition:
    """Cluster variables by moving each to the score that it loads on most, until none moves.

    It takes any number of variables, with up to 1,000 levels each.

    Parameters
    ----------
    X_quanti, X_quali, weight_row, weight_type
        As in `PCAmix`: one mixed table or two, a prepared table, chunks or a Dask DataFrame.
    init
        The number of clusters, or a cluster for each variable to start from: by name, such as a
        partition's `cluster`, or in the order of the table's columns.
    iter_max
        The most rounds of moves from one start.
    nstart
        The number of random starts, if `init` is a number. The most homogeneous result is kept.
    matsim
        Also compute `sim`, the `mixedVarSim` of each pair of variables in a cluster.
    seed
        Fixes the random starts.

    Returns
    -------
    VariablePartition

    Examples
    --------
    >>> from pcamixdata import kmeansvar, load_gironde
    >>> kmeansvar(load_gironde().housing, init=2).cluster.to_dict()
    {'density': 1, 'primaryres': 2, 'owners': 1, 'houses': 1, 'council': 1}
    """
    if init is None:
        raise InputError("Give init: the number of clusters, or a cluster for each variable.")
    iter_max, nstart = check_count("iter_max", iter_max), check_count("nstart", nstart)
    random = np.random.default_rng(check_count("seed", seed, least=0))
    intake = take_in(X_quanti, X_quali, weight_row, weight_type)
    coding = intake.side.coding
    check_levels(coding)
    if coding.n_columns <= min(LARGE_MATRIX, VERY_WIDE * coding.tally.rows):
        intake = replace(intake, side=_dense(intake.side))
    side = intake.side
    if isinstance(init, Iterable) and not isinstance(init, str):
        best = relocate(side, _read_start(init, coding.names, coding.variables), iter_max)
    else:
        k = check_count("init", init, most=len(coding.variables))
        outcomes = [relocate(side, draw_start(side, k, random), iter_max) for _ in range(nstart)]
        most = max(outcome.homogeneity for outcome in outcomes)
        best = next(outcome for outcome in outcomes if outcome.homogeneity > most - LEAST_GAIN)
        best = best._replace(cluster=numbered_by_first(best.cluster))
    if not best.has_converged:
        message = f"Variables were still moving after iter_max={iter_max} rounds. Raise it."
        warn(message, ConvergenceWarning)
    return _partition(intake, best.cluster, matsim)


def stability(tree: VariableTree, B: int = 100, graph: bool = False, *, seed: int = 0) -> Stability:
    """Measure how well each cut of a tree comes back in bootstrap samples of the rows.

    Parameters
    ----------
    tree
        A result of `hclustvar` on a table in memory, with three variables or more.
    B
        The number of samples. They respect the row weights and their type.
    graph
        Draw the result.
    seed
        Fixes the samples.

    Returns
    -------
    Stability
        The adjusted Rand index between the tree and that of each sample, for each cut.

    Examples
    --------
    >>> from pcamixdata import hclustvar, load_gironde, stability
    >>> stability(hclustvar(load_gironde().housing), B=20).meanCR.round(1).to_dict()
    {'P2': 1.0, 'P3': 1.0, 'P4': 0.9}
    """
    p = _check(tree, VariableTree, "hclustvar").tree.n_variables
    B, random = check_count("B", B), np.random.default_rng(check_count("seed", seed, least=0))
    if tree.table is None:
        raise NoRowsError(
            "stability resamples the rows, and a tree made from chunks or Dask keeps none. "
            "Build the tree from a table in memory, or from a random sample of the rows."
        )
    if p < 3:
        raise InputError("stability needs three variables or more, as two have no cut to compare.")
    original, indices = tree.tree.uniting_joins(), np.empty((B, p - 2))
    for sample in with_progress(range(B), "Resampling", "samples"):
        rows = tree.table.resampled(random, tree.preparation.imputer)
        again = grow_tree(_dense(remeasure(rows)))
        indices[sample] = adjusted_rand(original, again.uniting_joins(), p)
    result = Stability(indices, tree)
    if graph:
        draw_all(result)
    return result


def selvar(part: VariablePartition, nsel: int = 1) -> dict[str, list[str]]:
    """List the variables that best stand for each cluster: those of highest squared loading.

    Parameters
    ----------
    part
        A result of `cutreevar` or `kmeansvar`.
    nsel
        How many to take from each cluster. A smaller cluster gives all that it has.

    Returns
    -------
    dict
        The names of the variables for `cluster1`, `cluster2` and so on, the best first.

    Examples
    --------
    >>> from pcamixdata import cutreevar, hclustvar, load_gironde, selvar
    >>> selvar(cutreevar(hclustvar(load_gironde().housing), 2), 2)
    {'cluster1': ['owners', 'houses'], 'cluster2': ['primaryres']}
    """
    tables = _check(part, VariablePartition, "cutreevar or kmeansvar").var
    nsel = check_count("nsel", nsel)
    return {name: table.index[:nsel].tolist() for name, table in tables.items()}


def mixedVarSim(
    X1: TableLike,
    X2: TableLike,
    *,
    weight_row: TableLike = None,
    weight_type: WeightType = "sampling",
) -> float:
    """Measure how alike two variables of any type are, from 0 to 1.

    This is r² for two numbers, η² for a number and a categorical variable, and the largest
    squared canonical correlation for two categorical ones.

    Parameters
    ----------
    X1, X2
        One column each. Two Series are matched by their row labels. Missing values are treated
        as in `PCAmix`.
    weight_row, weight_type
        A weight for each row, and what the weights are, as in `PCAmix`.

    Returns
    -------
    float

    Examples
    --------
    >>> from pcamixdata import load_gironde, mixedVarSim
    >>> housing = load_gironde().housing
    >>> round(mixedVarSim(housing["density"], housing["houses"]), 3)
    0.169
    """
    first, second = _one_column(X1, "X1"), _one_column(X2, "X2")
    if not has_row_labels(X1):
        first = match_rows(first, second.index, False, "X1")
    second = match_rows(second, first.index, has_row_labels(X2), "X2")
    pair = pd.concat([first, second], axis=1)
    if not pair.columns.is_unique:
        pair.columns = pd.Index(["X1", "X2"])
    if isinstance(weight_row, str):
        raise InputError("mixedVarSim has no table to find a column in. Pass the weights instead.")
    side = take_in(pair, None, weight_row, weight_type).side
    check_levels(side.coding)
    return float(similarities(side)[0, 1])


def _one_column(column: TableLike, argument: str) -> pd.DataFrame:
    frame = as_frame(column)
    if frame.shape[1] != 1:
        raise InputError(f"{argument} must be one variable; got {frame.shape[1]:,} columns.")
    return frame


def _check(obj: object, kind: type[Expected], maker: str) -> Expected:
    if not isinstance(obj, kind):
        raise InputError(f"Expected a result of {maker}; got {type(obj).__name__}.")
    return obj


def _dense(side: Side) -> DenseSide:
    return DenseSide(side.coding, side.dense())


def _read_start(init: Iterable[Any], columns: list[str], variables: list[str]) -> Integers:
    """Return each variable's cluster from 0, in the order of the labels that were given."""
    given = as_dict_if_labelled(init)
    if not isinstance(given, Mapping):
        if len(given := list(given)) != len(columns):
            raise InputError(
                f"init has {len(given):,} clusters for {len(columns):,} variables. Give one for "
                "each, or just the number of clusters."
            )
        given = dict(zip(columns, given, strict=True))
    by_name = {str(name): label for name, label in given.items()}
    labels = pd.Series([by_name.get(name) for name in variables], variables)
    if labels.isna().any():
        raise InputError(f"init gives no cluster for {quoted(labels.index[labels.isna()])}.")
    return pd.factorize(labels, sort=True)[0]


def _partition(source: Intake | VariableTree, cluster: Integers, matsim: bool) -> VariablePartition:
    partition, found = describe(source.side, cluster), None
    if matsim:
        for names in partition.members:
            remedy = "Ask for more clusters, or do without matsim."
            check_pairs(partition.coding.select(names), "A cluster's sim", remedy)
        found = [similarities(source.side.select(names)) for names in partition.members]
    return VariablePartition(partition, source.preparation, found, source.table, source.row_labels)

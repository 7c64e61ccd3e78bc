"""What a reader must know before interpreting clusters of variables that have missing values."""

import numpy as np

from pcamixdata.clustering.variables.blocks import first_axis
from pcamixdata.clustering.variables.partition import Partition, names_of
from pcamixdata.clustering.variables.tree import Tree
from pcamixdata.core.arrays import Floats
from pcamixdata.core.coding import Coding
from pcamixdata.core.pcamix import Axes, Spectrum
from pcamixdata.core.sides import DenseSide
from pcamixdata.errors import quoted
from pcamixdata.results.notes import nonresponse_phrases, skipped_variables

# A block that this share of rows skip has its correlations with the rest lowered by 5 %.
OFTEN_MISSING = 0.1


def partition_notes(partition: Partition) -> list[str]:
    coding, notes = partition.coding, []
    for c, names in enumerate(partition.members):
        vector = partition.vector[coding.columns(names)]
        if len(names) > 1:
            notes += _nonresponse_note(coding.select(names), vector, f"Cluster {c + 1}")
    return notes


def tree_notes(tree: Tree, side: DenseSide) -> list[str]:
    """Name the largest branches whose scores are made by non-response."""
    coding, p, notes = side.coding, tree.n_variables, []
    skipped, waiting = set(skipped_variables(coding)), [2 * p - 2]
    while waiting:
        node = waiting.pop()
        names = names_of(coding, tree.members(node))
        if skipped.isdisjoint(names):
            continue
        vector = first_axis(side.matrix, coding.columns(names)).vector
        subject = f"A branch of {len(names):,} variables"
        if note := _nonresponse_note(coding.select(names), vector, subject):
            notes += note
        else:
            waiting += [part for part in tree.joins[node - p] if part >= p]
    return notes


def weakened_ties_notes(coding: Coding) -> list[str]:
    """Warn of the effect that no score shows: missing values weaken some ties and not others."""
    least = OFTEN_MISSING * coding.tally.rows
    names = [name for name, count in coding.missing.items() if count >= least]
    if len(names) < 2:
        return []
    return [
        f"At least {100 * OFTEN_MISSING:.0f} % of the values are missing in {quoted(names, 4)}. "
        "Questions that the same rows skipped can form a cluster by non-response alone, since "
        "their ties to all other questions are weakened. Impute them, and cluster again."
    ]


def _nonresponse_note(coding: Coding, vector: Floats, subject: str) -> list[str]:
    """Return one sentence or none, given the coding and the v of a cluster."""
    # A share does not depend on the score's variance, so that is taken as 1.
    one, v = np.ones(1), vector[:, None]
    axis = Axes(coding, np.ones(len(coding.variables)), "sum", Spectrum(one, 1), one, v, v)
    return [
        f"{subject} is held together {degree} by non-response: {facts} "
        "Impute them, and cluster again."
        for _, degree, facts in nonresponse_phrases(axis)
    ]

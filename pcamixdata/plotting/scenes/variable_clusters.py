"""Clusters of variables: their tree, a partition, and the stability of each partition."""

import numpy as np
import pandas as pd

from pcamixdata.clustering.variables.results import Stability, VariablePartition, VariableTree
from pcamixdata.plotting.scenes import trees
from pcamixdata.plotting.scenes.bars import SIGNS, add_sections, counting_axis, signs_of
from pcamixdata.plotting.scenes.options import Options
from pcamixdata.plotting.scenes.palette import PALE, SLATE
from pcamixdata.plotting.scenes.scene import CHART_SIZE, Axis, Key, Lines, Points, Scene

HEIGHT = "Loss of homogeneity"
RAND = "Adjusted Rand index"
MEAN, QUARTILES = "mean", "middle half of the samples"


def dendrogram(tree: VariableTree, options: Options) -> Scene:
    # In R's `merge`, -j is variable j and +i the i-th join, both from 1.
    children = np.where(tree.merge < 0, -tree.merge, len(tree.labels) + tree.merge) - 1
    scene = trees.dendrogram(HEIGHT, children, tree.height, tree.labels)
    scene.title = "Tree of the variables"
    return scene


def aggregation_levels(tree: VariableTree, options: Options) -> Scene:
    return trees.heights_of_joins("Aggregation levels", HEIGHT, tree.height[::-1])


def partition(part: VariablePartition, options: Options) -> Scene:
    """Each variable's squared loading on the score of its cluster."""
    tables = {
        cluster: pd.DataFrame(
            {
                "length": table["squared loading"],
                "key": signs_of(table["correlation"]),
                "Correlation": table["correlation"],
            }
        )
        for cluster, table in part.var.items()
    }
    across = Axis("Squared loading", "Squared loading", (0, 1), has_grid=True)
    scene = Scene("Clusters of variables", across)
    scene.legends = options.legends(add_sections(scene, tables, SIGNS))
    return scene


def stability(stab: Stability, options: Options) -> Scene:
    counts = np.arange(2, len(stab.meanCR) + 2)
    means = np.column_stack([counts, stab.meanCR])
    lower, upper = (np.column_stack([counts, stab.matCR.quantile(share)]) for share in (0.25, 0.75))
    band = np.vstack([lower, upper[::-1], lower[:1]])
    names = pd.Index([f"{count} clusters" for count in counts])
    return Scene(
        "Stability of the partitions",
        counting_axis("Number of clusters", counts),
        Axis(RAND, RAND, has_grid=True),
        [
            Lines(paths=[band], colour=PALE, key=QUARTILES, is_filled=True, width=0.7),
            Lines(paths=[means], colour=SLATE, key=MEAN, width=1.4),
            Points(xy=means, names=names, colour=SLATE, key=MEAN),
        ],
        legends=options.legends(
            {MEAN: Key(SLATE, "o", "solid"), QUARTILES: Key(PALE, None, "solid")}
        ),
        in_view=[(2, 0), (2, 1)],
        size=CHART_SIZE,
        margin=0.04,
    )

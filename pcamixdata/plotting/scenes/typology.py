"""Clusters of rows: their map, their traits and their tree."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pcamixdata.clustering.clusters import Clusters
from pcamixdata.plotting.scenes import trees
from pcamixdata.plotting.scenes.bars import add_sections
from pcamixdata.plotting.scenes.names import name_text
from pcamixdata.plotting.scenes.options import Options
from pcamixdata.plotting.scenes.palette import BLUE, MUTED, RED, colour_for
from pcamixdata.plotting.scenes.plane import Plane
from pcamixdata.plotting.scenes.rows import MOST_NAMED, Cloud, add_new_rows
from pcamixdata.plotting.scenes.scene import Axis, Key, Lines, Scene

TOP_JOINS = 39  # so that the names of their 40 branches fit a page
GAIN, CUT = "Inertia lost by the join", "cut"
DIRECTIONS = {"higher, or more frequent": RED, "lower": BLUE}


def cluster_map(clusters: Clusters, options: Options) -> Scene:
    # With colours given, however few, no cluster is left to the grey remainder.
    colours = {} if options.col_ind is None else options.col_ind
    options = replace(options, coloring_ind=clusters.cluster.astype("category"), col_ind=colours)
    plane = Plane(clusters.result, options)
    cloud = Cloud(plane)
    cloud.add()
    cloud.add_hulls()
    if options.ind_sup is not None:
        add_new_rows(plane)
    return plane.finish("Clusters", same_scale=True)


def traits(clusters: Clusters, options: Options) -> Scene:
    """What sets each cluster apart, as bars of the v-tests of its leading traits."""
    lines = clusters.traits.set_index("trait")
    bars = pd.DataFrame(
        {
            "length": lines["v_test"],
            "key": np.where(lines["v_test"] > 0, *DIRECTIONS),
            "Mean or % in the cluster": lines["in_group"],
            "Overall": lines["overall"],
        }
    )
    tables = {
        f"Cluster {number} ({_rows(size)})": bars[(lines["group"] == number).to_numpy()]
        for number, size in clusters.cluster.value_counts().sort_index().items()
    }
    across = Axis("v-test: standard errors from the overall value", "v-test", has_grid=True)
    scene = Scene("What sets each cluster apart", across, margin=0.04, in_view=[(0, 0)])
    scene.legends = options.legends(add_sections(scene, tables, DIRECTIONS))
    return scene


def tree(clusters: Clusters, options: Options) -> Scene:
    """The top of Ward's tree, with its cut. Each lower branch is one leaf, named by its size."""
    linkage, leaves, k = clusters.linkage, clusters.leaves, len(clusters.centers)
    children = linkage[:, :2].astype(int)
    hidden = 0 if len(leaves) <= MOST_NAMED else max(len(children) - max(TOP_JOINS, k), 0)
    joins = np.arange(hidden, len(children)) + len(leaves)
    tips = np.setdiff1d(children[hidden:], joins)
    members = [trees.leaves(children, tip) for tip in tips]
    sizes = [int(leaves["size"].iloc[own].sum()) for own in members]
    firsts = leaves.iloc[[own[0] for own in members]]
    names = [
        name_text(label) if size == 1 else _rows(size)
        for label, size in zip(firsts.index, sizes, strict=True)
    ]
    renumbered = np.searchsorted(np.append(tips, joins), children[hidden:])
    scene = trees.dendrogram(
        GAIN, renumbered, linkage[hidden:, 2], names, firsts["cluster"].to_numpy()
    )
    scene.title = "Ward's tree" + (f", its top {len(joins)} joins" if hidden else "")
    heights = np.append(clusters.inert_gain, 0)
    cut = np.column_stack([np.full(2, heights[max(k - 2, 0) : k].mean()), scene.y.limits or ()])
    scene.layers.append(Lines(paths=[cut], colour=MUTED, stroke="dashed", key=CUT))
    keys = {str(at + 1): Key(colour_for(at), stroke="solid") for at in range(k)}
    scene.legends = options.legends(
        keys | {CUT: Key(MUTED, stroke="dashed")}, "cluster, before any consolidation"
    )
    return scene


def gains(clusters: Clusters, options: Options) -> Scene:
    return trees.heights_of_joins("Heights of Ward's tree", GAIN, clusters.inert_gain.to_numpy())


def _rows(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"

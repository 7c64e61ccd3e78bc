"""Trees, of rows or of variables."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats, Integers
from pcamixdata.plotting.scenes.bars import counting_axis, list_names
from pcamixdata.plotting.scenes.palette import INK, SLATE, colour_for
from pcamixdata.plotting.scenes.scene import CHART_SIZE, Axis, Bars, Lines, Points, Scene

MOST_HEIGHTS = 40  # nobody chooses more clusters than this from a plot


def dendrogram(
    quantity: str,
    children: Integers,
    heights: Floats,
    names: Sequence[str],
    clusters: Integers | None = None,
) -> Scene:
    """Draw a tree on its side, so that the names of its leaves can be read.

    `children` has the two nodes of each join. The leaves are the first nodes, from 0, and the joins
    follow. With the leaves' `clusters`, from 1, a branch within one cluster has its colour.
    """
    count = len(names)
    order = leaves(children, 2 * count - 2)
    places, levels = np.zeros(2 * count - 1), np.append(np.zeros(count), heights)
    places[order] = np.arange(count)
    owners = [0] * count if clusters is None else clusters.tolist()
    branches: dict[int, list[Floats]] = {}
    for node, pair in enumerate(children, count):
        places[node] = places[pair].mean()
        owners.append(owners[pair[0]] if owners[pair[0]] == owners[pair[1]] else 0)
        for child in pair:
            corner = np.column_stack([levels[[child, node, node]], places[[child, child, node]]])
            branches.setdefault(owners[child], []).append(corner)
    scene = Scene(x=Axis(quantity, quantity, (0, 1.04 * heights.max() or 1)))
    for cluster, paths in branches.items():
        colour, key = (colour_for(cluster - 1), str(cluster)) if cluster else (INK, None)
        scene.layers.append(Lines(paths=paths, colour=colour, key=key, width=1.1))
    nodes = pd.Index([*names, *map(_join_name, range(count - 1, 0, -1))])
    xy = np.column_stack([levels, places])
    scene.layers.append(Points(xy=xy, names=nodes, colour=INK, diameter=1))
    list_names(scene, {place: names[leaf] for place, leaf in enumerate(order)})
    return scene


def leaves(children: Integers, top: int) -> list[int]:
    """List the leaves under a node, in the order in which they are drawn."""
    found, waiting = [], [top]
    while waiting:
        if (node := waiting.pop()) <= len(children):
            found.append(node)
        else:
            waiting += children[node - len(children) - 1, ::-1].tolist()
    return found


def heights_of_joins(title: str, quantity: str, from_the_top: Floats) -> Scene:
    """Bars of what each join costs, against the number of clusters that it leaves."""
    heights = from_the_top[:MOST_HEIGHTS]
    counts = np.arange(1, len(heights) + 1)
    names = pd.Index(map(_join_name, counts.tolist()))
    bars = Bars(xy=np.column_stack([counts, heights]), names=names, colour=SLATE)
    across = counting_axis("Number of clusters after the join", counts)
    up = Axis(quantity, quantity, has_grid=True)
    return Scene(title, across, up, [bars], in_view=[(1, 0)], size=CHART_SIZE)


def _join_name(clusters_left: int) -> str:
    return f"{clusters_left + 1} clusters become {clusters_left}"

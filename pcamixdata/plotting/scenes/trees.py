"""Trees, of rows or of variables."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats, Integers
from pcamixdata.plotting.scenes.bars import counting_axis, list_names
from pcamixdata.plotting.scenes.palette import INK, SLATE
from pcamixdata.plotting.scenes.scene import CHART_SIZE, Axis, Bars, Lines, Points, Scene

MOST_HEIGHTS = 40  # nobody chooses more clusters than this from a plot


def dendrogram(
    title: str,
    quantity: str,
    children: Integers,
    heights: Floats,
    names: Sequence[str],
) -> Scene:
    """Draw a tree on its side, so that its leaves' names can be read.

    `children` has the two nodes of each join. Leaves come first, from 0, and then the joins.
    """
    count = len(names)
    order = leaves(children, 2 * count - 2)
    places, levels = np.zeros(2 * count - 1), np.append(np.zeros(count), heights)
    places[order] = np.arange(count)
    forks = []
    for node, pair in enumerate(children, count):
        places[node] = places[pair].mean()
        across = levels[[pair[0], node, node, pair[1]]]
        forks.append(np.column_stack([across, places[pair].repeat(2)]))
    scene = Scene(title, Axis(quantity, quantity, (0, 1.04 * heights.max() or 1), has_grid=True))
    nodes = [*names, *(f"{count - at} clusters become {count - at - 1}" for at in range(count - 1))]
    scene.layers = [
        Lines(paths=forks, colour=INK),
        Points(xy=np.column_stack([levels, places]), names=pd.Index(nodes), colour=INK, diameter=2),
    ]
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
    names = pd.Index([f"{count + 1} clusters become {count}" for count in counts])
    bars = Bars(xy=np.column_stack([counts, heights]), names=names, colour=SLATE)
    across = counting_axis("Number of clusters after the join", counts)
    up = Axis(quantity, quantity, has_grid=True)
    return Scene(title, across, up, [bars], in_view=[(1, 0)], size=CHART_SIZE)

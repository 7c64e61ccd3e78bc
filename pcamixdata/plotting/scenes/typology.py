"""Clusters of rows."""

from dataclasses import replace

from pcamixdata.clustering.clusters import Clusters
from pcamixdata.plotting.scenes.options import Options
from pcamixdata.plotting.scenes.plane import Plane
from pcamixdata.plotting.scenes.rows import Cloud, add_new_rows
from pcamixdata.plotting.scenes.scene import Scene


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

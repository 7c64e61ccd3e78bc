"""How sure the axes are: the scree plot with what noise would give, and bootstrap regions."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pcamixdata.errors import InputError
from pcamixdata.interpret.parallel import ParallelAnalysis, parallel_analysis
from pcamixdata.plotting.scenes import bars
from pcamixdata.plotting.scenes.options import Options
from pcamixdata.plotting.scenes.palette import RED
from pcamixdata.plotting.scenes.scene import Key, Lines, Points, Scene
from pcamixdata.results.analysis import Result

NOISE = "threshold of noise"


def scree(result: Result, options: Options) -> Scene:
    scene, keys = bars.scree(result, options)
    if options.parallel:
        keys |= _add_thresholds(scene, result, options)
    scene.legends = options.legends(keys)
    return scene


def parallel_scree(parallel: ParallelAnalysis, options: Options) -> Scene:
    return scree(parallel.result, replace(options, parallel=parallel))


def _add_thresholds(scene: Scene, result: Result, options: Options) -> dict[str, Key]:
    if result.is_rotated:
        raise InputError("Parallel analysis is of the axes before rotation. Plot res.unrotated.")
    parallel = parallel_analysis(result) if options.parallel is True else options.parallel
    if not (isinstance(parallel, ParallelAnalysis) and parallel.result.eig.equals(result.eig)):
        raise InputError("parallel must be True, or the parallel_analysis of this result.")
    thresholds = parallel.table["Threshold"].iloc[: bars.MOST_SCREE_BARS]
    xy = np.column_stack([1 + np.arange(len(thresholds)), _percent(result) * thresholds])
    xy = xy[thresholds.notna().to_numpy()]
    names = [f"Threshold of dim {axis:.0f}" for axis in xy[:, 0]]
    details = {"Eigenvalue": thresholds.dropna().to_numpy()}
    scene.layers += [
        Lines(paths=[xy], colour=RED, key=NOISE, width=1.2),
        Points(xy=xy, names=pd.Index(names), details=details, colour=RED, key=NOISE, diameter=4),
    ]
    return {NOISE: Key(RED, "o", "solid")}


def _percent(result: Result) -> float:
    """The percentage of the total inertia that a variance of 1 makes."""
    variance, proportion = result.explained.iloc[0]
    return proportion / variance

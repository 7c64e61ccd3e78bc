"""How sure the axes are: the scree plot with what noise would give, and bootstrap regions."""

from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats
from pcamixdata.errors import InputError
from pcamixdata.interpret.bootstrap import Bootstrap
from pcamixdata.interpret.parallel import ParallelAnalysis, parallel_analysis
from pcamixdata.plotting.scenes import bars
from pcamixdata.plotting.scenes.maps import VARIABLE_MAPS, add_variables
from pcamixdata.plotting.scenes.options import Options, largest
from pcamixdata.plotting.scenes.outlines import normal_ellipse
from pcamixdata.plotting.scenes.palette import INK, RED
from pcamixdata.plotting.scenes.plane import Plane
from pcamixdata.plotting.scenes.scene import Bars, Key, Lines, Points, Scene
from pcamixdata.plotting.scenes.variables import CROWD
from pcamixdata.results.analysis import Result

NOISE = "threshold of noise"
MOST_FILLED = 16  # more regions would add up to a blot
CAP = 0.15  # half the width of the ends of an interval, as a share of the step between bars


def scree(result: Result, options: Options, boot: Bootstrap | None = None) -> Scene:
    scene, keys = bars.scree(
        result, replace(options, label=False) if boot or options.parallel else options
    )
    if boot is not None:
        keys |= _add_intervals(scene, boot)
    if options.parallel:
        keys |= _add_thresholds(scene, result, options)
    scene.legends = options.legends(keys)
    return scene


def parallel_scree(parallel: ParallelAnalysis, options: Options) -> Scene:
    return scree(parallel.result, replace(options, parallel=parallel))


def bootstrap_scree(boot: Bootstrap, options: Options) -> Scene:
    return scree(boot.result, options, boot)


def regions(choice: Literal["cor", "levels", "sqload"], boot: Bootstrap, options: Options) -> Scene:
    """A map of variables, with ellipses that show how far they move from sample to sample."""
    plane = Plane(boot.result, options)
    items = add_variables(plane, choice)
    replicates = boot.replicates("quanti" if choice == "cor" else choice)
    positions = items.table["position"].to_numpy()
    rows = items.named if len(items.named) else largest(items.importance, CROWD)
    rows = rows[positions[rows] < replicates.shape[1]]  # the active items, which come first
    for row in rows:
        samples = plane.xy(replicates[:, positions[row]])
        samples = samples[~np.isnan(samples).any(axis=1)]  # a sample may lack a level
        if len(samples) >= 3:
            path = normal_ellipse(samples - samples.mean(axis=0), None, boot.level) + items.xy[row]
            region = Lines(
                paths=[_within_bounds(path, choice)],
                colour=items.colour(row),
                key=items.owners[row] or None,
                width=0.7,
                opacity=0.6 if len(rows) <= MOST_FILLED else 0.3,
                is_filled=len(rows) <= MOST_FILLED,
            )
            plane.scene.layers.insert(0, region)
    return plane.finish(f"{VARIABLE_MAPS[choice][0]}, with {100 * boot.level:g} % regions")


def _within_bounds(path: Floats, choice: str) -> Floats:
    """Correlations lie in the circle, and squared loadings between 0 and 1."""
    if choice == "cor":
        return path / np.hypot(*path.T).clip(1)[:, None]
    return path.clip(0, 1) if choice == "sqload" else path


def _add_intervals(scene: Scene, boot: Bootstrap) -> dict[str, Key]:
    name = f"{100 * boot.level:g} % interval"
    lower, upper = (
        limits["Proportion"].to_numpy()[: bars.MOST_SCREE_BARS]
        for limits in (boot.eig.lower, boot.eig.upper)
    )
    whiskers = [
        np.column_stack(
            [
                axis + 1 + CAP * np.array([-1, 1, 0, 0, -1, 1]),
                np.repeat([lower[axis], upper[axis]], 3),
            ]
        )
        for axis in np.flatnonzero(~np.isnan(lower))
    ]
    for layer in scene.layers:
        if isinstance(layer, Bars):
            axes = layer.xy[:, 0].astype(int) - 1
            layer.details |= {"Lower limit (%)": lower[axes], "Upper limit (%)": upper[axes]}
    scene.layers.append(Lines(paths=whiskers, colour=INK, key=name))
    return {name: Key(INK, stroke="solid")}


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

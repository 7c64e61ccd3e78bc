"""The heat map of `cormix` and the plot of `linfit`."""

from typing import Any

import numpy as np

from pcamixdata.plotting.scenes.names import name_text, short, short_names
from pcamixdata.plotting.scenes.options import Options, largest
from pcamixdata.plotting.scenes.palette import FAINT, GREY, INK, RED, SLATE, colour_bar, dots
from pcamixdata.plotting.scenes.scene import (
    USUAL_SIZE,
    Axis,
    Cells,
    Key,
    Label,
    Lines,
    Points,
    Scene,
)
from pcamixdata.plotting.scenes.thinning import thin
from pcamixdata.results.exploration import Correlations, Line

ROOMY_CELLS = 19  # along a side: a figure of the usual size has room for their figures
OUTLIER = 3  # residual standard errors
MOST_NAMED_OUTLIERS = 15
MOST_STEMS = 1000  # more residuals would be one blot, so only the largest are drawn


def heat_map(correlations: Correlations, options: Options) -> Scene:
    names = [name_text(name) for name in correlations.matrix.index]
    ticks, edges = dict[float, str](enumerate(names)), (-0.5, len(names) - 0.5)
    growth = float(np.clip(len(names) / ROOMY_CELLS, 1, 2))
    return Scene(
        f"Associations ({correlations.basis})",
        x=Axis(ticks=ticks, limits=edges, lists_names=True),
        y=Axis(ticks=ticks, limits=edges[::-1], lists_names=True),
        cells=Cells(correlations.matrix.to_numpy(), names, is_written=bool(options.label)),
        colour_bar=colour_bar("", np.array([-1, 1]), "RdBu_r"),
        size=(growth * USUAL_SIZE[0], growth * USUAL_SIZE[1]),
        in_view=[edges],
    )


def fitted_line(line: Line, options: Options) -> Scene:
    names, xy, residuals = line.data.index, line.data.to_numpy(float), line.residuals.to_numpy()
    across, up = (Axis(short(name), short(name)) for name in line.data.columns)
    scene = Scene(f"Least-squares line (R² = {line.r2:.3f})", across, up)
    is_outlier = np.abs(residuals) > OUTLIER * line.sigma
    named = options.to_label(names, np.abs(residuals), most=0)
    if options.labels_by_default:
        named = named[is_outlier[named]][:MOST_NAMED_OUTLIERS]
        scene.unnamed = int(is_outlier.sum()) - len(named)
    drawn = thin(scene, options, xy, np.arange(len(xy)), named)

    longest = largest(np.abs(residuals), MOST_STEMS)
    feet = np.column_stack([xy[longest, 0], xy[longest, 1] - residuals[longest]])
    stems = list(np.stack([xy[longest], feet], axis=1))
    scene.layers.append(Lines(paths=stems, colour=FAINT, width=0.7, key="residual"))
    beyond, style = f"beyond {OUTLIER} standard errors", dots(len(drawn), options.cex)
    outlying = {"colour": RED, "marker": "^", "key": beyond, "diameter": 1.4 * style["diameter"]}
    looks: list[dict[str, Any]] = [style | {"colour": SLATE}, style | outlying]
    for rows, look in zip(
        [drawn[~is_outlier[drawn]], drawn[is_outlier[drawn]]], looks, strict=True
    ):
        details = {"Residual": residuals[rows]}
        scene.layers.append(
            Points(xy=xy[rows], names=names[rows], details=details, is_cloud=True, **look)
        )
    ends = np.array([xy[:, 0].min(), xy[:, 0].max()])
    path = np.column_stack([ends, line.intercept + line.slope * ends])
    scene.layers.append(Lines(paths=[path], colour=INK, width=1.3, key="fitted line"))
    for row, text in zip(named, short_names(names[named]), strict=True):
        scene.labels.append(Label(text, xy[row], INK, beyond if is_outlier[row] else None))
    keys = {"fitted line": Key(INK, stroke="solid"), "residual": Key(GREY, stroke="solid")}
    scene.legends = options.legends(keys | ({beyond: Key(RED, "^")} if is_outlier.any() else {}))
    return scene

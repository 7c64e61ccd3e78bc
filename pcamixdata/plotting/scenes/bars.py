"""Bar charts: the scree plot, and the variables ranked by contribution or by cos2."""

from typing import Any

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats
from pcamixdata.errors import check_count
from pcamixdata.plotting.scenes.names import name_text
from pcamixdata.plotting.scenes.options import Options, largest
from pcamixdata.plotting.scenes.palette import BLUE, GREY, INK, PALE, RED, SLATE
from pcamixdata.plotting.scenes.plane import (
    CONTRIBUTION,
    COS2,
    axis_name,
    axis_title,
)
from pcamixdata.plotting.scenes.scene import USUAL_SIZE, Axis, Bars, Key, Lines, Scene
from pcamixdata.results.analysis import Result
from pcamixdata.results.notes import MOSTLY

MOST_BARS = 40  # more cannot be named
MOST_SCREE_BARS = 30
MOST_ANNOTATED_BARS = 12  # more leave no room for a figure on each
LINE_HEIGHT = 0.16  # in inches, for each name of a list
SIGNS = {"positive": RED, "negative": BLUE, "categorical": GREY}
AXES = {"axis": SLATE, "non-response": PALE}


def add_bars(
    scene: Scene, bars: pd.DataFrame, colours: dict[str, str], is_horizontal: bool = True
) -> dict[str, Key]:
    """Add named bars with a place, a length, a key and perhaps a text. The rest are details."""
    keys = {}
    for key, colour in colours.items():
        if len(own := bars[bars["key"] == key]):
            xy = own[["length", "place"] if is_horizontal else ["place", "length"]].to_numpy(float)
            details = own.columns.difference(["place", "length", "key", "text"], sort=False)
            scene.layers.append(
                Bars(
                    xy=xy,
                    names=own.index,
                    details={name: own[name].to_numpy() for name in details},
                    texts=own["text"].tolist() if "text" in own else (),
                    colour=colour,
                    key=key,
                    is_horizontal=is_horizontal,
                )
            )
            keys[key] = Key(colour, "s")
    scene.in_view.append((0, bars["place"].iloc[0]) if is_horizontal else (1, 0))
    return keys


def list_names(scene: Scene, names: dict[float, Any]) -> None:
    """Write names down the side of a plot, which grows if they are many."""
    ticks = {place: name_text(name) for place, name in names.items()}
    scene.y = Axis(ticks=ticks, limits=(max(ticks) + 0.7, min(ticks) - 0.7), lists_names=True)
    height = np.clip(1.6 + LINE_HEIGHT * (max(ticks) - min(ticks) + 1), 4, 4 * USUAL_SIZE[1])
    scene.size = (USUAL_SIZE[0], float(height))


def scree(result: Result, options: Options) -> tuple[Scene, dict[str, Key]]:
    """Bars of each axis's share of the inertia. The running total is written under them."""
    eig = result.eig.iloc[:MOST_SCREE_BARS]
    shares, places = eig["Proportion"].to_numpy(), np.arange(1, len(eig) + 1)
    bars = pd.DataFrame(
        {
            "place": places,
            "length": shares,
            "key": "axis",
            eig.columns[0]: eig.iloc[:, 0].to_numpy(),
            "Cumulative (%)": shares.cumsum(),
        },
        [axis_name(result, axis) for axis in range(len(eig))],
    )
    bars.loc[np.isin(places, 1 + np.flatnonzero(result.nonresponse > MOSTLY)), "key"] = (
        "non-response"
    )
    if options.label and len(eig) <= MOST_ANNOTATED_BARS:
        bars["text"] = [f"{share:.1f}" for share in shares]
    scene = Scene("Rotated axes" if result.is_rotated else "Scree plot", size=(USUAL_SIZE[0], 5))
    keys = add_bars(scene, bars, AXES, is_horizontal=False)
    step = 1 if len(eig) <= MOST_ANNOTATED_BARS else 5
    totals = zip(places.tolist(), shares.cumsum(), strict=True)
    ticks = {float(at): f"{at}\n{total:.0f} %" for at, total in totals if at == 1 or at % step == 0}
    scene.x = Axis("Axis, and cumulative inertia", limits=(0.4, len(eig) + 0.6), ticks=ticks)
    scene.y = Axis("Inertia (%)", "Inertia (%)", has_grid=True)
    if len(eig) < len(result.eig):
        scene.x.title += f" (the first {len(eig)} axes)"
    return scene, keys if "non-response" in keys else {}


def contributions(result: Result, options: Options) -> Scene:
    """Each variable's contribution to the first of `axes`."""
    first = np.ravel(options.axes).tolist()[0] if np.size(options.axes) else None
    axis = check_count("The axis", first, 1, result.ndim) - 1
    families = [family for family in (result.quanti, result.quali) if family is not None]
    shares = pd.concat([family.contrib_pct.iloc[:, axis] for family in families])
    kinds = np.full(len(shares), "categorical")
    if result.quanti is not None:
        correlations = result.quanti.coord.iloc[:, axis]
        kinds[: len(correlations)] = np.where(correlations < 0, "negative", "positive")
    scene, keys = _ranking(shares, kinds, SIGNS, CONTRIBUTION)
    scene.title = f"Contributions to {axis_title(result, axis)}"
    even = np.column_stack([np.full(2, 100 / len(shares)), scene.y.limits or ()])
    scene.layers.append(Lines(paths=[even], colour=INK, stroke="dashed", key="equal share"))
    scene.legends = options.legends(keys | {"equal share": Key(INK, stroke="dashed")})
    return scene


def cos2(result: Result, options: Options) -> Scene:
    """How well one axis, or the plane of two, represents each number and each level."""
    if np.size(options.axes) == 1:
        axes = [check_count("The axis", np.ravel(options.axes).tolist()[0], 1, result.ndim) - 1]
    else:
        axes = options.plane(result.ndim)
    families = [
        ("numeric", result.quanti),
        ("level", result.levels),
        ("supplementary", result.quanti_sup),
        ("supplementary", result.levels_sup),
    ]
    parts = [(kind, of.cos2.iloc[:, axes].sum(axis=1)) for kind, of in families if of is not None]
    kinds = np.concatenate([np.full(len(values), kind) for kind, values in parts])
    colours = {"numeric": RED, "level": SLATE, "supplementary": BLUE}
    scene, keys = _ranking(pd.concat([values for _, values in parts]), kinds, colours, COS2)
    scene.title = "Quality on " + " and ".join(axis_title(result, axis) for axis in axes)
    scene.legends = options.legends(keys if len(keys) > 1 else {})
    return scene


def _ranking(
    values: pd.Series, kinds: Floats, colours: dict[str, str], quantity: str
) -> tuple[Scene, dict[str, Key]]:
    order = largest(values.to_numpy(), MOST_BARS)
    columns = {
        "place": np.arange(len(order)),
        "length": values.iloc[order].to_numpy(),
        "key": kinds[order],
    }
    scene = Scene(x=Axis(quantity, quantity, has_grid=True), margin=0.04)
    keys = add_bars(scene, pd.DataFrame(columns, values.index[order]), colours)
    list_names(scene, dict(enumerate(values.index[order])))
    if len(order) < len(values):
        scene.x.title += f", largest {MOST_BARS} of {len(values):,}"
    return scene, keys

"""Bar charts: the scree plot, and variables ranked by contribution or by cos2.

A table of bars has a row for each, under its name, with a `length` and a `key` for its colour.
It may have a `text`. Its other columns are details, for pointing.
"""

from typing import Any

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Integers
from pcamixdata.errors import check_count
from pcamixdata.plotting.scenes.items import full_level_names
from pcamixdata.plotting.scenes.names import name_text
from pcamixdata.plotting.scenes.options import Options, largest
from pcamixdata.plotting.scenes.palette import BLUE, GREY, INK, PALE, RED, SLATE
from pcamixdata.plotting.scenes.plane import CONTRIBUTION, COS2, axis_name, axis_title
from pcamixdata.plotting.scenes.scene import CHART_SIZE, USUAL_SIZE, Axis, Bars, Key, Lines, Scene
from pcamixdata.results.analysis import Result
from pcamixdata.results.notes import MOSTLY

MOST_BARS = 40  # more cannot be named in a figure of a page's height
MOST_SCREE_BARS = 30
MOST_ANNOTATED_BARS = 12  # more leave no room for a figure on each
LINE_HEIGHT = 0.16  # in inches, for each name of a list
MOST_LINES = 150  # a longer list has smaller letters instead of a taller figure
SIGNS = {"positive": RED, "negative": BLUE, "categorical": GREY}
AXES = {"axis": SLATE, "non-response": PALE}


def scree(result: Result, options: Options) -> tuple[Scene, dict[str, Key]]:
    """Bars of each axis's share of the inertia. The running total is written under them."""
    eig = result.eig.iloc[:MOST_SCREE_BARS]
    shares, places = eig["Proportion"].to_numpy(), np.arange(1, len(eig) + 1)
    is_nonresponse = np.isin(places - 1, np.flatnonzero(result.nonresponse > MOSTLY))
    columns: dict[str, Any] = {
        "length": shares,
        "key": np.where(is_nonresponse, "non-response", "axis"),
        eig.columns[0]: eig.iloc[:, 0].to_numpy(),
        "Cumulative (%)": shares.cumsum(),
    }
    if options.label and len(eig) <= MOST_ANNOTATED_BARS:
        columns["text"] = [f"{share:.1f}" for share in shares]
    bars = pd.DataFrame(columns, [axis_name(result, axis) for axis in range(len(eig))])
    scene = Scene("Rotated axes" if result.is_rotated else "Scree plot", size=CHART_SIZE)
    keys = add_bars(scene, bars, places, AXES, is_horizontal=False)
    scene.x = counting_axis("Axis, and cumulative inertia", places)
    scene.x.ticks = {at: f"{at}\n{shares[: int(at)].sum():.0f} %" for at in scene.x.ticks or {}}
    scene.y = Axis("Inertia (%)", "Inertia (%)", has_grid=True)
    if len(eig) < len(result.eig):
        scene.x.title += f" (the first {len(eig)} axes)"
    return scene, keys if is_nonresponse.any() else {}


def contributions(result: Result, options: Options) -> Scene:
    """Each variable's contribution to the first of `axes`."""
    axis = _first_axis(result, options)
    families = [family for family in (result.quanti, result.quali) if family is not None]
    shares = pd.concat([family.contrib_pct.iloc[:, axis] for family in families])
    correlations = pd.Series() if result.quanti is None else result.quanti.coord.iloc[:, axis]
    scene, keys = _ranking(
        shares, signs_of(correlations.reindex(shares.index)), SIGNS, CONTRIBUTION
    )
    scene.title = f"Contributions to {axis_title(result, axis)}"
    even = np.column_stack([np.full(2, 100 / len(shares)), scene.y.limits or ()])
    scene.layers.append(Lines(paths=[even], colour=INK, stroke="dashed", key="equal share"))
    scene.legends = options.legends(keys | {"equal share": Key(INK, stroke="dashed")})
    return scene


def cos2(result: Result, options: Options) -> Scene:
    """How well one axis, or the plane of two, represents each number and each level."""
    is_one = np.size(options.axes) == 1
    axes = [_first_axis(result, options)] if is_one else options.plane(result.ndim)
    families = [result.quanti, result.quanti_sup, result.levels, result.levels_sup]
    kinds = ["numeric", "supplementary", "level", "supplementary"]
    counts = [0 if family is None else len(family.cos2) for family in families]
    values = pd.concat([own.cos2.iloc[:, axes].sum(axis=1) for own in families if own is not None])
    values.index = pd.Index(
        [*values.index[: sum(counts[:2])], *full_level_names(result.categories)]
    )
    colours = {"numeric": RED, "level": SLATE, "supplementary": BLUE}
    scene, keys = _ranking(values, np.repeat(kinds, counts), colours, COS2)
    scene.title = "Quality on " + " and ".join(axis_title(result, axis) for axis in axes)
    scene.legends = options.legends(keys if len(keys) > 1 else {})
    return scene


def signs_of(correlations: pd.Series) -> np.ndarray:
    """The keys of `SIGNS`. A categorical variable has no correlation."""
    signs = np.where(correlations < 0, "negative", "positive")
    return np.where(correlations.isna(), "categorical", signs)


def add_bars(
    scene: Scene,
    bars: pd.DataFrame,
    places: Integers,
    colours: dict[str, str],
    is_horizontal: bool = True,
) -> dict[str, Key]:
    """Add a table of bars, and return the keys of the colours that it uses."""
    keys, xy = {}, np.column_stack([places, bars["length"]])[:, :: -1 if is_horizontal else 1]
    details = bars.drop(columns=["length", "key", "text"], errors="ignore")
    for key, colour in colours.items():
        if (rows := (bars["key"] == key).to_numpy()).any():
            layer = Bars(
                xy=xy[rows],
                names=bars.index[rows],
                details={name: details[name].to_numpy(float)[rows] for name in details.columns},
                texts=bars["text"][rows].tolist() if "text" in bars else (),
                colour=colour,
                key=key,
                is_horizontal=is_horizontal,
            )
            scene.layers.append(layer)
            keys[key] = Key(colour, "s")
    scene.in_view.append((0, 0) if is_horizontal else (1, 0))
    return keys


def add_sections(
    scene: Scene, tables: dict[str, pd.DataFrame], colours: dict[str, str]
) -> dict[str, Key]:
    """Add tables of bars one under the other, each below its heading."""
    starts = np.cumsum([0, *(len(table) + 2 for table in tables.values())])[:-1]
    places = np.concatenate(
        [
            start + 1 + np.arange(len(table))
            for start, table in zip(starts, tables.values(), strict=True)
        ]
    )
    bars, headings = pd.concat(tables.values()), dict(zip(starts.tolist(), tables, strict=True))
    list_names(scene, headings | dict(zip(places.tolist(), bars.index, strict=True)))
    scene.y.headings = set(headings)
    return add_bars(scene, bars, places, colours)


def list_names(scene: Scene, names: dict[float, Any]) -> None:
    """Write names down the side of a plot, which grows if they are many."""
    ticks = {place: name_text(names[place]) for place in sorted(names)}
    scene.y = Axis(ticks=ticks, limits=(max(ticks) + 0.7, -0.7), lists_names=True)
    scene.size = (USUAL_SIZE[0], max(4, 1.6 + LINE_HEIGHT * min(max(ticks), MOST_LINES)))


def counting_axis(title: str, counts: Integers) -> Axis:
    """An axis of whole numbers, with each of them written if they are few."""
    step = 1 if len(counts) <= MOST_ANNOTATED_BARS else 5 * (len(counts) // 60 + 1)
    shown = [at for at in counts.tolist() if at % step == 0 or at == counts[0]]
    return Axis(
        title, limits=(counts[0] - 0.6, counts[-1] + 0.6), ticks={at: str(at) for at in shown}
    )


def _first_axis(result: Result, options: Options) -> int:
    first = np.ravel(options.axes).tolist()[0] if np.size(options.axes) else None
    return check_count("The axis", first, 1, result.ndim) - 1


def _ranking(
    values: pd.Series, kinds: np.ndarray, colours: dict[str, str], quantity: str
) -> tuple[Scene, dict[str, Key]]:
    order = largest(values.to_numpy(), MOST_BARS)
    bars = pd.DataFrame({"length": values.to_numpy(), "key": kinds}, values.index).iloc[order]
    scene = Scene(x=Axis(quantity, quantity, has_grid=True), margin=0.04)
    keys = add_bars(scene, bars, np.arange(len(bars)), colours)
    list_names(scene, dict(enumerate(bars.index)))
    if len(bars) < len(values):
        scene.x.title += f", largest {MOST_BARS} of {len(values):,}"
    return scene, keys

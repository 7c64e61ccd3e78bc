"""Colours, markers and the sizes of points."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import Colormap, is_color_like, to_hex, to_rgb

from pcamixdata.core.arrays import Floats
from pcamixdata.errors import InputError, quoted
from pcamixdata.plotting.scenes.scene import ColourBar, Marker
from pcamixdata.tables.columns import level_text
from pcamixdata.tables.frames import as_dict_if_labelled

# Okabe and Ito's colours for colour-blind readers, and two of Tol's. Blue is kept apart, for what
# is supplementary.
PALETTE = ["#d55e00", "#009e73", "#332288", "#cc79a7", "#e69f00", "#56b4e9", "#882255", "#222222"]
RED, GREEN = PALETTE[:2]
BLUES = ["#0072b2", "#56b4e9", "#003a5c"]
BLUE = BLUES[0]
INK = "#333333"
SLATE = "#62778a"
PALE = "#a9b7c4"
MUTED = "#707070"
GREY = "#aaaaaa"
FAINT = "#dddddd"
# What replaces those colours that would vanish, or glare, on a dark background.
ON_DARK = {
    "#332288": "#9d8df1",
    "#882255": "#f0e442",
    "#222222": "#f5f5f5",
    "#003a5c": "#c4e5fa",
    BLUE: "#3d9fe0",
    INK: "#e6e6e6",
    SLATE: "#93a8bb",
    PALE: "#5c6b79",
    MUTED: "#a5a5a5",
    GREY: "#777777",
    FAINT: "#404040",
}
MARKERS: list[Marker] = ["o", "^", "s", "v", "P", "<", ">", "p"]
SHADES = 65  # steps of a colour bar: the eye sees no bands


def colours_for(argument: str, given: Any, names: Sequence[Any], usual: list[str]) -> list[str]:
    """Return a colour for each name, from one colour, a sequence or a mapping."""
    cycled = [usual[number % len(usual)] for number in range(len(names))]
    if given is None:
        return cycled
    given = as_dict_if_labelled(given)
    if isinstance(given, Mapping):
        by_text = {level_text(name): colour for name, colour in given.items()}
        texts = [level_text(name) for name in names]
        if by_text and by_text.keys().isdisjoint(texts):
            raise InputError(f"{argument} names {quoted(given)}; choose from {quoted(names)}.")
        given = [by_text.get(text, colour) for text, colour in zip(texts, cycled, strict=True)]
    elif is_color_like(given) or not pd.api.types.is_list_like(given):
        given = [given] * len(names)
    colours = list(given)[: len(names)]
    if len(colours) < len(names) or not all(map(is_color_like, colours)):
        raise InputError(
            f"{argument} needs a matplotlib colour such as 'red', or {len(names)} of them; "
            f"got {quoted(colours)}."
        )
    return [to_hex(colour) for colour in colours]


def colour_for(number: int) -> str:
    return PALETTE[number % len(PALETTE)]


def marker_for(number: int) -> Marker:
    """Once the colours start again, each comes with another marker."""
    return MARKERS[(number + number // len(PALETTE)) % len(MARKERS)]


def colour_bar(title: str, values: Floats, colormap: Any = None) -> ColourBar:
    """Spread a matplotlib colormap over the finite values."""
    if not (colormap is None or isinstance(colormap, Colormap) or str(colormap) in colormaps):
        raise InputError(f"To shade by a number, col_ind must name a colormap; got {colormap!r}.")
    # The ends of viridis cannot be seen on black and on white.
    steps = np.linspace(0.08, 0.92, SHADES) if colormap is None else np.linspace(0, 1, SHADES)
    colours = [to_hex(shade) for shade in colormaps.get_cmap(colormap or "viridis")(steps)]
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0, 1)
    return ColourBar(title, float(low), float(high if high > low else low + 1), colours)


def dots(count: int, cex: float) -> dict[str, Any]:
    """Style some points: the more there are, the smaller and the more transparent."""
    crowding = max(count / 100, 1)
    return {
        "diameter": max(5.1 * crowding**-0.175, 1.3) * cex,
        "opacity": max(0.85 * crowding**-0.16, 0.2),
    }


def brightness(colour: Any) -> float:
    red, green, blue = to_rgb(colour)
    return 0.3 * red + 0.59 * green + 0.11 * blue


def on_background(colour: str, is_dark: bool) -> str:
    return ON_DARK.get(colour, colour) if is_dark else colour


def text_colour(colour: str, is_dark: bool) -> str:
    """Darken a colour until small text in it can be read on white, or lighten it for black."""
    colour = on_background(colour, is_dark)
    extreme = float(is_dark)
    distance = abs(brightness(colour) - extreme)
    kept = min(1, 0.38 / max(distance, 0.01))  # 0.38 gives a contrast of about 4.5 to 1
    return to_hex(tuple(extreme + kept * (np.array(to_rgb(colour)) - extreme)))

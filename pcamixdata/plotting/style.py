"""Colours, markers and sizes."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.colors import is_color_like, to_hex, to_rgb

from pcamixdata.errors import InputError, quoted

# Okabe and Ito's colours for colour-blind readers, and two of Tol's. Blue is kept apart.
PALETTE = ["#d55e00", "#009e73", "#332288", "#cc79a7", "#e69f00", "#56b4e9", "#882255", "#222222"]
BLUE = "#0072b2"
INK = "#333333"
SLATE = "#62778a"
PALE = "#a9b7c4"
LEADER = "#777777"
GREY = "#aaaaaa"
FAINT = "#dddddd"
MARKERS = "o^svP<>p"
SUPPLEMENTARY_MARKER = "D"
FONT_SIZE = 9
# Past this many points, a vector file holds them as one image.
MOST_VECTOR_POINTS = 3000


def colours_for(argument: str, given: Any, names: Sequence[Any], usual: list[str]) -> list[str]:
    """Return a colour for each name, from one colour, a sequence or a mapping."""
    cycled = [usual[number % len(usual)] for number in range(len(names))]
    if given is None:
        return cycled
    if isinstance(given, Mapping):
        given = [given.get(name, colour) for name, colour in zip(names, cycled, strict=True)]
    elif is_color_like(given) or not pd.api.types.is_list_like(given):
        given = [given] * len(names)
    colours = list(given)[: len(names)]
    if len(colours) < len(names) or not all(map(is_color_like, colours)):
        raise InputError(
            f"{argument} needs one matplotlib colour, or one for each of {quoted(names)}; "
            f"got {quoted(colours)}."
        )
    return [to_hex(colour) for colour in colours]


def marker_for(number: int) -> str:
    """Once the colours start again, each comes with another marker."""
    return MARKERS[(number + number // len(PALETTE)) % len(MARKERS)]


def text_colour(colour: str) -> str:
    """Darken a colour until small text in it can be read on white."""
    red, green, blue = to_rgb(colour)
    factor = min(1, 0.38 / max(0.3 * red + 0.59 * green + 0.11 * blue, 0.01))
    return to_hex((red * factor, green * factor, blue * factor))


def dots(count: int, cex: float) -> dict[str, Any]:
    """Style a cloud of points: the more there are, the smaller and the more transparent."""
    crowding = max(count / 100, 1)
    return {
        "s": max(26 * crowding**-0.35, 1.5) * cex**2,
        "alpha": max(0.85 * crowding**-0.16, 0.2),
        "linewidths": 0,
        "rasterized": count > MOST_VECTOR_POINTS,
    }


def short(name: object, most: int = 48) -> str:
    text = str(name)
    return text if len(text) <= most else f"{text[: most - 17]}…{text[-16:]}"

"""Colours, markers and sizes."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.colors import is_color_like, to_hex, to_rgb

from pcamixdata.errors import InputError, quoted
from pcamixdata.plotting.options import name_text
from pcamixdata.tables.columns import level_text
from pcamixdata.tables.frames import as_dict_if_labelled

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
CONTROL = re.compile(r"[\x00-\x1f]")
# Past this many variables or levels, only some are named, and only those get an arrow.
CROWD = 80
# Past this many points, a vector file holds them as one image.
MOST_VECTOR_POINTS = 3000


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
    """Write a name on one line, without its middle if it is long."""
    text = CONTROL.sub(" ", name_text(name))
    return text if len(text) <= most else f"{text[: most - 17]}…{text[-16:]}"


def short_names(names: Iterable[object], most: int = 48) -> list[str]:
    """Shorten names no further than keeps them apart."""
    whole = [short(name, sys.maxsize) for name in names]
    while len({short(name, most) for name in whole}) < len(set(whole)):
        most += 8
    return [short(name, most) for name in whole]

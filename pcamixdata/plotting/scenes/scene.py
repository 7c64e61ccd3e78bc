"""A plot as plain data. Places are in the units of its axes, and sizes in typographic points."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats, Integers

Marker: TypeAlias = Literal["o", "^", "s", "v", "P", "<", ">", "p", "D", "X", "h"]  # matplotlib's
Stroke: TypeAlias = Literal["solid", "dashed"]

FONT_SIZE = 9.0
NOTE_SIZE = 7.5
USUAL_SIZE = (7.0, 6.4)  # in inches
CHART_SIZE = (7.0, 5.0)
BAR_WIDTH = 0.72  # of the step from one bar to the next
FILL_OPACITY = 0.08  # of the inside of an outline


@dataclass(kw_only=True)
class Layer:
    """Things that are drawn alike."""

    colour: str
    key: str | None = None  # the entry of the legend that stands for them, and hides them
    opacity: float = 1.0


@dataclass(kw_only=True)
class Marks(Layer):
    """Things that pointing tells about: their name, their place and their `details`."""

    xy: Floats
    names: pd.Index | None = None
    details: dict[str, Floats] = field(default_factory=dict)


@dataclass(kw_only=True)
class Points(Marks):
    marker: Marker = "o"
    diameter: float = 5.0
    is_hollow: bool = False
    is_cloud: bool = False  # a label that finds no better place may cover these
    shades: Floats | None = None  # values on the colour bar, which then replace `colour`
    rows: Integers | None = None  # for rows of the fit, their positions in it


@dataclass(kw_only=True)
class Arrows(Marks):
    """Arrows from the origin to `scale` times `xy`."""

    scale: float = 1.0
    stroke: Stroke = "solid"

    @property
    def tips(self) -> Floats:
        return self.scale * self.xy


@dataclass(kw_only=True)
class Bars(Marks):
    """Bars from an axis to `xy`, each with a text at its end."""

    is_horizontal: bool = False
    texts: Sequence[str] = ()


@dataclass(kw_only=True)
class Lines(Layer):
    """Lines through the points of each path. Filled ones are outlines."""

    paths: Sequence[Floats]
    width: float = 1.0
    stroke: Stroke = "solid"
    is_filled: bool = False


@dataclass
class Cells:
    """A matrix of values on the colour bar, with its first row at y = 0."""

    values: Floats
    names: Sequence[str]
    is_written: bool


@dataclass
class Label:
    """A name to write beside a mark, if there is room."""

    text: str
    xy: Floats
    colour: str
    key: str | None = None
    importance: float = 0.0
    is_at_tip: bool = False  # its mark is the tip of an arrow
    is_singled_out: bool = False  # it is bold, and its mark may have a ring
    is_optional: bool = False  # the other labels do not shrink to make room for it


@dataclass
class Key:
    """How an entry of the legend looks."""

    colour: str
    marker: Marker | None = None
    stroke: Stroke | None = None
    is_hollow: bool = False
    is_supplementary: bool = False


@dataclass
class Legend:
    keys: dict[str, Key]
    title: str | None = None
    place: str | None = None  # in matplotlib's words; by default, under the plot
    font_size: float = FONT_SIZE


@dataclass
class ColourBar:
    title: str
    low: float
    high: float
    colours: list[str]  # evenly spaced from `low` to `high`
    is_shown: bool = True

    def colour_of(self, value: float) -> str:
        share = (value - self.low) / (self.high - self.low)
        return self.colours[round(share * (len(self.colours) - 1))]


@dataclass
class Axis:
    title: str = ""
    name: str = ""  # what pointing calls a coordinate on it; without a name, it is not told
    limits: tuple[float, float] | None = None
    ticks: dict[float, str] | None = None  # by default, round numbers
    lists_names: bool = False  # the ticks name things, and shrink so that all may fit
    headings: set[float] = field(default_factory=set)  # the ticks that are bold
    has_grid: bool = False

    @property
    def has_two_lines(self) -> bool:
        return any("\n" in text for text in (self.ticks or {}).values())


@dataclass
class Scene:
    title: str = ""
    x: Axis = field(default_factory=Axis)
    y: Axis = field(default_factory=Axis)
    layers: list[Layer] = field(default_factory=list)  # from the back to the front
    cells: Cells | None = None
    labels: list[Label] = field(default_factory=list)  # the most important first
    unnamed: int = 0  # marks that were too many to be given a label
    legends: list[Legend] = field(default_factory=list)
    colour_bar: ColourBar | None = None
    remarks: list[str] = field(default_factory=list)
    font_size: float = FONT_SIZE
    size: tuple[float, float] = USUAL_SIZE
    margin: float = 0.08  # round what is drawn, as a share of its extent
    in_view: list[tuple[float, float]] = field(default_factory=list)  # even if nothing is there
    has_origin: bool = False  # lines cross at (0, 0)
    has_same_scale: bool = False

    @property
    def rows(self) -> Integers | None:
        """The positions of the fit's rows that are drawn, or None if this plot is not of rows."""
        points = [layer for layer in self.layers if isinstance(layer, Points)]
        parts = [layer.rows for layer in points if layer.rows is not None]
        return np.unique(np.concatenate(parts)) if parts else None

    def note(self, wanted: int, placed: int) -> str:
        """Say what the plot leaves out, once a renderer knows how many of the labels fit."""
        total = wanted + self.unnamed
        of_all = "" if self.remarks else f" of {total:,}"
        left_out = [f"{total - placed:,}{of_all} unnamed"] if placed < total else []
        return "; ".join([*self.remarks, *left_out])

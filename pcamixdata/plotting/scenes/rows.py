"""The cloud of rows, with its names, rings, spokes and outlines."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats, Integers
from pcamixdata.methods.prediction import predict
from pcamixdata.plotting.scenes import outlines
from pcamixdata.plotting.scenes.colouring import Class, Colouring, colour_rows, row_qualities
from pcamixdata.plotting.scenes.items import group_keys
from pcamixdata.plotting.scenes.names import find, name_text, short_names
from pcamixdata.plotting.scenes.options import NAMED_IN_A_CROWD, largest
from pcamixdata.plotting.scenes.palette import BLUE, INK, PALE, SLATE, dots
from pcamixdata.plotting.scenes.plane import Plane
from pcamixdata.plotting.scenes.scene import Key, Label, Lines, Points
from pcamixdata.plotting.scenes.thinning import thin

MOST_NAMED = 60  # up to here every row is named, and no label may cover a point
MOST_SINGLED_OUT = 160  # no more labels fit in a plot
NAMED_IN_PASSING = 12  # where rows are not the main subject
ROWS_IN_A_TURN = 3000
MOST_TURNS = 8
MOST_MIXED = 20  # more classes than this hide each other little, and turns would be slow
NEW_ROWS = "new rows"
# Labels are placed in this order: rows that were asked for, variables (from 0 to 1), other rows.
ASKED_FOR, IN_PASSING = 10, -1


class Cloud:
    """Adds the rows of a fit to a plane. In the background, they leave room for variables."""

    def __init__(self, plane: Plane, is_background: bool = False, colours_taken: int = 0) -> None:
        self.plane, self.scene, self.options = plane, plane.scene, plane.options
        self.is_background = is_background
        result = plane.result
        self.index, self.xy = result.scores.index, plane.xy(result.scores)
        self.weights = np.broadcast_to(
            1.0 if result.weight_row is None else result.weight_row, len(self.xy)
        )
        partial = self.options.partial
        self.has_all_spokes = (
            isinstance(partial, str) and partial == "all" and partial not in self.index
        )
        if partial is not None:
            colours_taken = len(plane.grouped.listvar_group)
        self.colouring = colouring = colour_rows(plane, colours_taken)
        if not (is_background or colours_taken or self.options.ind_sup is not None):
            plane.legend_title = colouring.title if colouring.shades is None else None
        elif colouring.title:  # among other entries, a level says which variable it is of
            self.colouring = _with_full_names(colouring)

    def add(self) -> None:
        options, qualities = self.options, row_qualities(self.plane)
        shown = np.flatnonzero(np.broadcast_to(self.plane.passes(qualities), len(self.index)))
        ringed = find("highlight", options.highlight, self.index)
        spoked = find("partial", None if self.has_all_spokes else options.partial, self.index)
        singled_out = np.union1d(ringed, spoked)
        named = self._add_labels(shown, singled_out)
        kept = np.union1d(named, singled_out)
        drawn = thin(self.scene, options, self.xy, shown, kept, self.colouring.codes)
        self._add_points(drawn, named, qualities)
        if options.ellipses:
            self._add_ellipses()
        if self.has_all_spokes or len(spoked):
            self._add_spokes(drawn if self.has_all_spokes else spoked)
        self._add_at(ringed, diameter=10.5 * options.cex, is_hollow=True)

    def add_hulls(self) -> None:
        for members, rows in self._by_class(np.arange(len(self.index))):
            self._add_outline(outlines.hull(self.xy[rows]), members, depth=0)

    def _by_class(self, rows: Integers) -> list[tuple[Class, Integers]]:
        codes = self.colouring.codes[rows]
        counts = np.bincount(codes, minlength=len(self.colouring.classes))
        parts = np.split(rows[np.argsort(codes, kind="stable")], counts.cumsum()[:-1])
        return [pair for pair in zip(self.colouring.classes, parts, strict=True) if len(pair[1])]

    def _add_points(self, drawn: Integers, named: Integers, qualities: dict[str, Floats]) -> None:
        colouring, classes = self.colouring, self._by_class(drawn)
        style = dots(len(drawn), self.options.cex)
        style["opacity"] *= 0.75 if self.is_background else 1
        if colouring.shades is not None:
            title = colouring.title or ""
            self.plane.add_colour_bar(title, colouring.shades[drawn], self.options.col_ind)
            qualities = qualities | {title or "Value": colouring.shades}
        for members, _ in classes:
            if members.name is not None:
                self.plane.add_key(members.name, Key(members.colour, members.marker))
        # Large classes go first, and a dense cloud is laid in turns, so that none hides the others.
        classes.sort(key=lambda pair: (not pair[0].is_remainder, -len(pair[1])))
        turns = (
            min(len(drawn) // ROWS_IN_A_TURN + 1, MOST_TURNS)
            if 1 < len(classes) <= MOST_MIXED
            else 1
        )
        style["is_cloud"] = len(drawn) > MOST_NAMED or not len(named)
        # Named rows stand out from a cloud, so that it is plain which point a label is for.
        named = named if len(drawn) > MOST_NAMED else named[:0]
        classes = [(members, rows[~np.isin(rows, named)]) for members, rows in classes]
        for turn in range(turns):
            for members, rows in classes:
                self._add_class(members, rows[turn::turns], qualities, style)
        for members, rows in self._by_class(named):
            self._add_class(members, rows, qualities, {"diameter": max(style["diameter"], 4)})

    def _add_class(
        self, members: Class, rows: Integers, details: dict[str, Floats], style: dict[str, Any]
    ) -> None:
        is_pale = self.is_background and members.colour == SLATE and style.get("is_cloud")
        shades = None if members.is_remainder else self.colouring.shades
        points = Points(
            xy=self.xy[rows],
            names=self.index[rows],
            rows=rows,
            details={name: values[rows] for name, values in details.items()},
            shades=None if shades is None else shades[rows],
            colour=PALE if is_pale else members.colour,
            marker=members.marker,
            key=members.name,
            **style,
        )
        self.scene.layers.append(points)

    def _add_at(self, rows: Integers, **style: Any) -> None:
        if len(rows):
            self.scene.layers.append(Points(xy=self.xy[rows], colour=INK, **style))

    def _add_labels(self, shown: Integers, singled_out: Integers) -> Integers:
        """Name the rows that were singled out, and those that contribute most. Return them all."""
        chosen = self._rows_to_name(shown, is_aside=self.is_background or len(singled_out) > 0)
        is_optional = self.options.labels_by_default and len(chosen) < len(shown)
        self.scene.unnamed += len(singled_out[MOST_SINGLED_OUT:])
        singled_out = singled_out[:MOST_SINGLED_OUT]
        named = np.concatenate([singled_out, chosen[~np.isin(chosen, singled_out)]])
        for at, (row, text) in enumerate(zip(named, short_names(self.index[named]), strict=True)):
            key = self.colouring.classes[self.colouring.codes[row]].name
            if at < len(singled_out):
                label = Label(text, self.xy[row], INK, key, ASKED_FOR, is_singled_out=True)
            else:
                importance = IN_PASSING if self.options.labels_by_default else ASKED_FOR
                colour = SLATE if self.is_background else INK
                label = Label(text, self.xy[row], colour, key, importance, is_optional=is_optional)
            self.scene.labels.append(label)
        return named

    def _rows_to_name(self, shown: Integers, is_aside: bool) -> Integers:
        options = self.options
        inertia = (np.einsum("ij,ij->i", self.xy, self.xy) * self.weights)[shown]
        names = self.index if len(shown) == len(self.index) else self.index[shown]
        chosen = shown[options.to_label(names, inertia, MOST_NAMED)]
        if not options.labels_by_default:
            return chosen
        are_numbers = all(name_text(name).isdigit() for name in self.index[chosen])
        has_chosen_spokes = options.partial is not None and not self.has_all_spokes
        if has_chosen_spokes or (self.is_background and are_numbers):
            return chosen[:0]
        if (is_aside or options.ind_sup is not None) and len(chosen) < len(shown):
            chosen = chosen[:NAMED_IN_PASSING]
        if not self.is_background:
            self.scene.unnamed += len(shown) - len(chosen)
        return chosen

    def _add_outline(self, path: Floats, members: Class, depth: int) -> None:
        outline = Lines(paths=[path], colour=members.colour, key=members.name, is_filled=True)
        self.scene.layers.insert(depth, outline)

    def _add_ellipses(self) -> None:
        """Outline each class, or the confidence region of its mean. The limits do not apply."""
        wanted, every = self.options.ellipses, np.arange(len(self.index))
        classes = [
            pair for pair in self._by_class(every) if pair[0].name and not pair[0].is_remainder
        ]
        for members, rows in classes or [(Class(None, SLATE), every)]:
            xy, weights = self.xy[rows], self.weights[rows]
            if np.count_nonzero(weights) < 3:
                continue
            if not isinstance(wanted, str):
                coverage = outlines.USUAL_COVERAGE if wanted == 1 else wanted
                path = outlines.normal_ellipse(xy, weights, coverage)
            elif (n := self._sample_size(weights)) >= 3:
                path = outlines.confidence_ellipse(xy, weights, n)
                self._add_mean(np.average(xy, 0, weights), members)
            else:
                continue
            self._add_outline(path, members, len(self.scene.layers))

    def _sample_size(self, weights: Floats) -> float:
        are_counts = self.plane.result.weight_type == "counts"
        return weights.sum() if are_counts else weights.sum() ** 2 / (weights @ weights)

    def _add_mean(self, mean: Floats, members: Class) -> None:
        names = pd.Index([f"mean of {members.name or 'all rows'}"])
        self.scene.layers.append(
            Points(
                xy=mean[None],
                names=names,
                colour=members.colour,
                key=members.name,
                marker="X",
                diameter=9,
            )
        )

    def _add_spokes(self, rows: Integers) -> None:
        """Tie each row to the places where each group alone would put it."""
        keys, style = group_keys(self.plane), dots(len(rows), self.options.cex)
        for group, scores in self.plane.grouped.partial_scores(rows).items():
            ends, colour, marker = self.plane.xy(scores), keys[group].colour, keys[group].marker
            spokes = list(np.stack([self.xy[rows], ends], axis=1))
            look: dict[str, Any] = {
                "colour": colour,
                "key": group,
                "is_cloud": len(rows) > MOST_NAMED,
            }
            self.scene.layers += [
                Lines(paths=spokes, colour=colour, key=group, opacity=style["opacity"]),
                Points(xy=ends, names=self.index[rows], marker=marker or "o", **look, **style),
            ]
            self.plane.add_key(group, Key(colour, marker, "solid"))
        self._add_at(rows, is_cloud=len(rows) > MOST_NAMED, **style)


def add_new_rows(plane: Plane) -> None:
    """Add the rows of `ind_sup`, which took no part in the fit."""
    options, scene = plane.options, plane.scene
    scores = predict(plane.result, options.ind_sup)
    xy, count = plane.xy(scores), len(scores)
    named = np.empty(0, int)
    if options.labels_by_default:
        named = largest((xy**2).sum(axis=1), count if count <= MOST_NAMED else NAMED_IN_A_CROWD)
        scene.unnamed += count - len(named)
    rows = thin(scene, options, xy, np.arange(count), named)
    look: dict[str, Any] = {"colour": BLUE, "marker": "D", "is_cloud": count > MOST_NAMED}
    style = look | dots(len(rows), 1.3 * options.cex)
    scene.layers.append(Points(xy=xy[rows], names=scores.index[rows], key=NEW_ROWS, **style))
    plane.add_key(NEW_ROWS, Key(BLUE, "D", is_supplementary=True))
    for row, text in zip(named, short_names(scores.index[named]), strict=True):
        scene.labels.append(Label(text, xy[row], BLUE, NEW_ROWS, ASKED_FOR))


def _with_full_names(colouring: Colouring) -> Colouring:
    classes = [
        replace(members, name=members.name and f"{colouring.title}={members.name}")
        for members in colouring.classes
    ]
    return replace(colouring, classes=classes)

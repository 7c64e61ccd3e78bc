"""Finding room for labels beside their marks. Lengths are in typographic points.

Each label has a ring of candidate boxes round its mark, and each box a cost. Labels take their
cheapest free box in order of importance. One that finds none may push others to other boxes, but
never out of the plot: if they cannot all settle, it is the newcomer that stays unnamed.

A box is (left, bottom, right, top).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pcamixdata.core.arrays import Floats
from pcamixdata.plotting.scenes.scene import Arrows, Label, Lines, Points, Scene

# From a mark to its label. Beyond 30 points, a reader takes a label for a place of its own.
GAPS = np.array([3.6, 7, 11, 16, 22, 28])
SHORT_REACH = 16  # for an arrow's label, lest it seem the next arrow's, and for optional ones
RING_RADIUS = 6.5
MARK_RADIUS = 2.2
LEADER_FROM = 5  # a label that is further away is tied to its mark by a line
CLEARANCE = np.array([-1.2, -0.2, 1.2, 0.2])  # words side by side need a space between them
SMALLEST_FONT = 5.5
FULL_WIDTH = 310  # half of a page's width is narrow; a plot that stands alone is not

# Costs, as the distance that a label would rather move.
NEARER_OTHER_MARK = 9
CROSSED_LEADER = 14
AGAINST_ARROW = 7
COVERED_LINE, COVERED_POINT = 0.5, 3  # for each square of a grid that holds one
MOST_COVERING = 12  # in a dense cloud, a label stays by its mark all the same
CELL = 2  # the side of those squares

# Pushes for one label, and for a whole plot. More than this names hardly any more marks.
MOST_PUSHES = 60
MOST_PUSHES_IN_ALL = 400
MOST_OBSTACLES = 5000  # a sample of this many points shows where a cloud is


@dataclass(frozen=True)
class Room:
    """The plot's area, and what is in it already."""

    area: Floats
    reserved: Floats  # boxes that no label may touch
    marks: Floats  # points that no label may cover
    cloud: Floats  # points that labels had better avoid
    lines: Floats  # points along lines, likewise

    @classmethod
    def of(
        cls, scene: Scene, to_points: Callable[[Floats], Floats], area: Floats, reserved: Floats
    ) -> "Room":
        marks, cloud, lines = (list[Floats]([np.empty((0, 2))]) for _ in range(3))
        for layer in scene.layers:
            if isinstance(layer, Points):
                sample = layer.xy[:: len(layer.xy) // MOST_OBSTACLES + 1]
                (cloud if layer.is_cloud else marks).append(sample)
            elif isinstance(layer, Arrows):
                marks.append(layer.tips)
                lines.append(_along(0 * layer.tips, layer.tips))
            elif isinstance(layer, Lines) and not layer.is_filled:
                lines += [_along(path[:-1], path[1:]) for path in layer.paths[:100]]
        places = (to_points(np.vstack(part)) for part in (marks, cloud, lines))
        return cls(area, reserved, *places)

    def holds(self, xy: Floats) -> np.ndarray:
        return np.asarray(((xy >= self.area[:2]) & (xy <= self.area[2:])).all(axis=-1))

    def covering_costs(self, boxes: Floats) -> Floats:
        """Add up what lies under each box, from a table of cumulative sums."""
        shape = ((self.area[2:] - self.area[:2]) // CELL).astype(int) + 2
        grid = np.zeros(shape)
        for points, cost in [(self.lines, COVERED_LINE), (self.cloud, COVERED_POINT)]:
            across, up = ((points[self.holds(points)] - self.area[:2]) // CELL).astype(int).T
            grid[across + 1, up + 1] = cost
        sums = grid.cumsum(axis=0).cumsum(axis=1)
        cells = np.rint((boxes - np.tile(self.area[:2], 2)) / CELL).astype(int)
        left, bottom, right, top = np.moveaxis(cells.clip(0, np.tile(shape - 1, 2)), -1, 0)
        return sums[right, top] - sums[left, top] - sums[right, bottom] + sums[left, bottom]


def narrowness(width: float) -> float:
    """The factor by which labels and points are smaller in a narrow plot."""
    return float(np.clip(width / FULL_WIDTH, 0.8, 1))


def font_sizes(scene: Scene, room: Room) -> list[float]:
    """The sizes to try, in turn: smaller names are better than missing ones."""
    first = scene.font_size * narrowness(room.area[2] - room.area[0])
    return [first, *(size for size in (first - 0.8, first - 1.7) if size >= SMALLEST_FONT - 0.01)]


def place(
    labels: Sequence[Label], anchors: Floats, sizes: Floats, room: Room, directions: int = 24
) -> Floats:
    """Return each label's box, or NaN. They come most important first, with widths and heights."""
    if not len(labels):
        return np.empty((0, 4))
    boxes, costs = _candidates(labels, anchors, sizes, room, directions)
    board = _Board(boxes, costs, anchors)
    for at, label in enumerate(labels):
        board.add(at, may_push=not label.is_optional)
    # Those that were pushed may now come closer.
    for at in np.flatnonzero(board.chosen >= 0).tolist():
        board.add(at, may_push=False)
    placed = boxes[np.arange(len(labels)), board.chosen]
    return np.where(board.chosen[:, None] >= 0, placed, np.nan)


def is_complete(labels: Sequence[Label], boxes: Floats) -> bool:
    return all(
        label.is_optional for label, box in zip(labels, boxes, strict=True) if box[0] != box[0]
    )


def nearest_points(boxes: Floats, points: Floats) -> Floats:
    return np.minimum(np.maximum(points, boxes[..., :2]), boxes[..., 2:])


def _candidates(
    labels: Sequence[Label], anchors: Floats, sizes: Floats, room: Room, directions: int
) -> tuple[Floats, Floats]:
    """Return the boxes (labels by candidates by 4) and their costs, infinite where forbidden."""
    angles = np.tile(np.arange(directions) * 2 * np.pi / directions, len(GAPS))
    headings = np.column_stack([np.cos(angles), np.sin(angles)])
    least = np.array([RING_RADIUS * label.is_singled_out for label in labels])
    gaps = np.maximum(GAPS.repeat(directions), least[:, None])
    halves = sizes[:, None] / 2
    on_square = headings / np.abs(headings).max(axis=1, keepdims=True)
    centres = anchors[:, None] + gaps[..., None] * headings + halves * on_square
    boxes = np.concatenate([centres - halves, centres + halves], axis=-1)

    costs = gaps + room.covering_costs(boxes).clip(max=MOST_COVERING)
    costs -= 0.3 * headings.sum(axis=1)  # all else being equal, above and to the right
    allowed = room.holds(boxes[..., :2]) & room.holds(boxes[..., 2:])
    allowed &= ~_overlap(boxes + CLEARANCE, room.reserved).any(axis=-1)
    for at, label in enumerate(labels):
        if label.is_at_tip:
            costs[at] += AGAINST_ARROW * (1 - np.cos(angles - np.arctan2(*label.xy[::-1])))
        if label.is_at_tip or label.is_optional:
            allowed[at] &= gaps[at] <= SHORT_REACH
        offsets = np.abs(room.marks - anchors[at])
        is_near = (offsets < sizes[at] + GAPS[-1] + LEADER_FROM).all(axis=1) & offsets.any(axis=1)
        if is_near.any():
            (x, y), (left, bottom, right, top) = room.marks[is_near].T[..., None], boxes[at].T
            across, up = np.clip(x, left, right) - x, np.clip(y, bottom, top) - y
            nearest = np.sqrt((across**2 + up**2).min(axis=0))
            allowed[at] &= nearest > MARK_RADIUS
            costs[at] += NEARER_OTHER_MARK * (nearest < LEADER_FROM)
    return boxes, np.where(allowed, costs, np.inf)


class _Board:
    """Which candidate each label has taken: -1 for none."""

    def __init__(self, boxes: Floats, costs: Floats, anchors: Floats) -> None:
        self.boxes, self.costs = boxes + CLEARANCE, costs
        ends = nearest_points(boxes, anchors[:, None])
        starts = np.broadcast_to(anchors[:, None], ends.shape)
        self.leaders = np.concatenate([np.minimum(starts, ends), np.maximum(starts, ends)], axis=-1)
        reach = np.hstack([self.boxes[..., :2].min(axis=1), self.boxes[..., 2:].max(axis=1)])
        self.are_neighbours = _overlap(reach, reach) & ~np.eye(len(boxes), dtype=bool)
        self.chosen = np.full(len(boxes), -1)
        self.pushes_left = MOST_PUSHES_IN_ALL

    def add(self, newcomer: int, may_push: bool) -> None:
        """Give a label its best box. Those that it pushes out then look for theirs, and so on."""
        if np.isinf(self.costs[newcomer]).all():
            return
        before, waiting = self.chosen.copy(), [newcomer]
        # Pushing a label costs more than any box, and more each time, so that no two take turns.
        resistance = np.full(len(self.chosen), 1000.0)
        for _ in range(1 + may_push * min(MOST_PUSHES, self.pushes_left)):
            label = waiting.pop(0)
            others = np.flatnonzero(self.are_neighbours[label] & (self.chosen >= 0))
            boxes, leaders = (of[others, self.chosen[others]] for of in (self.boxes, self.leaders))
            covered = _overlap(self.boxes[label], boxes)
            crossed = _overlap(self.leaders[label], boxes) | _overlap(self.boxes[label], leaders)
            costs = self.costs[label] + covered @ resistance[others]
            best = (costs + CROSSED_LEADER * crossed.sum(axis=1)).argmin()
            pushed = others[covered[best]]
            self.chosen[label], self.chosen[pushed] = best, -1
            resistance[label] += 1000
            waiting += pushed.tolist()
            if not waiting:
                return
            self.pushes_left = max(self.pushes_left - may_push, 0)
        self.chosen = before


def _overlap(boxes: Floats, others: Floats) -> np.ndarray:
    """Say for each box and each of the others whether they overlap."""
    # The many boxes go along numpy's inner loop, and the few others along its outer one.
    left, bottom, right, top = others.T.reshape(4, len(others), *[1] * (boxes.ndim - 1))
    own = boxes.T.copy()
    overlaps = (own[0] < right) & (own[1] < top) & (own[2] > left) & (own[3] > bottom)
    return overlaps.T


def _along(starts: Floats, ends: Floats) -> Floats:
    """Spread points along segments, closely enough to mark every square that a long one crosses."""
    return np.linspace(starts, ends, max(2, 100 // max(len(starts) // 20, 1))).reshape(-1, 2)

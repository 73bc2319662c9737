"""How far apart two instances are. Numbers are scaled by their range; a missing one is far away."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.data.dataset import Dataset
from engine.filters.ranges import positions
from engine.kernel import inlined, kernel
from engine.schemes.base import Scheme, option


class Space(NamedTuple):
    """The attributes that count, with their ranges so far."""

    columns: Ints
    nominal: Bools
    low: Floats
    high: Floats
    normalised: bool
    squared: bool


@dataclass(frozen=True, kw_only=True)
class Distance(Scheme):
    squared: ClassVar[bool]
    """Whether differences are squared before they are added up."""

    raw: bool = option("-D", False, "Don't scale numeric attributes by their ranges.")
    columns: str = option("-R", "first-last", "The attributes that count.")
    invert: bool = option("-V", False, "Count the other attributes instead.")

    def space(self, data: Dataset) -> Space:
        chosen = sorted(positions(self.columns, len(data.attributes), self.invert))
        columns = np.array([column for column in chosen if column != data.class_index], np.int64)
        low, high = np.full(len(columns), np.inf), np.full(len(columns), -np.inf)
        space = Space(columns, data.label_counts[columns] > 0, low, high, not self.raw, self.squared)
        _find_ranges(data.values, space)
        return space


@dataclass(frozen=True, kw_only=True)
class EuclideanDistance(Distance):
    """The straight-line distance."""

    weka_name = "weka.core.EuclideanDistance"
    squared = True


@dataclass(frozen=True, kw_only=True)
class ManhattanDistance(Distance):
    """The sum of the differences in each attribute."""

    weka_name = "weka.core.ManhattanDistance"
    squared = False


@kernel
def _find_ranges(values: Floats, space: Space) -> None:
    columns, _, low, high, _, _ = space
    for row in range(len(values)):
        for axis in range(len(columns)):
            value = values[row, columns[axis]]
            low[axis] = value if value < low[axis] else low[axis]
            high[axis] = value if value > high[axis] else high[axis]


@inlined
def scale(value: float, low: float, high: float, wanted: bool) -> float:
    if not wanted or np.isnan(value):
        return value
    return (value - low) / (high - low) if high > low else 0.0


@inlined
def add_axis(
    totals: Floats, count: int, points: Floats, start: int, value: float, space: Space, axis: int
) -> None:
    """Add to `totals` one attribute's part of the distances from `value` to `count` scaled `points`.

    Going along the points, not the attributes, uses vector instructions and keeps each sum's order.
    """
    low, high = (0.0, 1.0) if space.normalised else (space.low[axis], space.high[axis])
    squared, first = space.squared, np.uint64(start)
    if space.nominal[axis]:
        for place in range(count):
            totals[place] += points[first + np.uint64(place)] != value
    elif np.isnan(value):
        for place in range(count):
            point = points[first + np.uint64(place)]
            gap = high - low if np.isnan(point) else max(high - point, point - low)
            totals[place] += gap * gap if squared else gap
    else:
        farthest = max(high - value, value - low)
        for place in range(count):
            point = points[first + np.uint64(place)]
            gap = farthest if np.isnan(point) else point - value
            totals[place] += gap * gap if squared else abs(gap)

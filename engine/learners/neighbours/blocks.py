"""Training rows in compact blocks, the leaves of a k-d tree, so that a search can pass over most of them."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.kernel import kernel, lean
from engine.learners.neighbours.distance import Space, scale
from engine.sorting import PENDING, quicksort

BLOCK = 64
SAMPLE = 32
"""About how many rows are looked at to choose the attribute that splits them."""


class Blocks(NamedTuple):
    rows: Ints
    points: Floats
    """Scaled values by block, axis and place, flattened. The last block is padded."""
    lowest: Floats
    """Each block's bounding box, by axis and block."""
    highest: Floats


def arrange(values: Floats, space: Space) -> Blocks:
    count, axes = -(-len(values) // BLOCK), len(space.columns)
    rows = np.arange(len(values))
    if axes:
        _split(values, space, rows, np.empty(PENDING, np.int64))
    blocks = Blocks(rows, np.zeros(count * axes * BLOCK), np.empty((axes, count)), np.empty((axes, count)))
    fill(blocks, values, space, 0, axes)
    return blocks


@lean
def fill(blocks: Blocks, values: Floats, space: Space, first_axis: int, end_axis: int) -> None:
    """Scale these axes by their present ranges."""
    rows, points, lowest, highest = blocks
    for block in range(lowest.shape[1]):
        for axis in range(first_axis, end_axis):
            column, low, high = space.columns[axis], space.low[axis], space.high[axis]
            wanted = space.normalised and not space.nominal[axis]
            least, most = np.inf, -np.inf
            for place in range(min(BLOCK, len(rows) - block * BLOCK)):
                point = scale(values[rows[block * BLOCK + place], column], low, high, wanted)
                points[(block * len(lowest) + axis) * BLOCK + place] = point
                least = point if point < least else least
                most = point if point > most else most
            lowest[axis, block], highest[axis, block] = (least, most) if least <= most else (-np.inf, np.inf)


@kernel
def _split(values: Floats, space: Space, rows: Ints, pending: Ints) -> None:
    """Halve `rows` again and again, each part along the attribute in which it varies most."""
    keys = np.empty(len(rows))
    size = BLOCK
    while size < len(rows):
        size *= 2
    while size > BLOCK:
        for start in range(0, len(rows) - size // 2, size):
            part = rows[start : start + size]
            column = _widest(values, space, part)
            for place in range(len(part)):
                value = values[part[place], column]
                keys[place] = np.inf if np.isnan(value) else value
            quicksort(keys, part, len(part), pending)
        size //= 2


@kernel
def _widest(values: Floats, space: Space, rows: Ints) -> int:
    best, widest = space.columns[0], 0.0
    stride = max(len(rows) // SAMPLE, 1)
    for axis, column in enumerate(space.columns):
        spread = 0.0
        for place in range(0, len(rows) // 2, stride):
            gap = abs(values[rows[place], column] - values[rows[len(rows) - 1 - place], column])
            if gap > 0:
                spread += 1.0 if space.nominal[axis] else gap
        if space.normalised and not space.nominal[axis]:
            spread /= space.high[axis] - space.low[axis]
        if spread > widest:
            best, widest = column, spread
    return int(best)

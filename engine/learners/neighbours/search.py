"""The k nearest training rows, and any that tie with the last: exactly those that a full scan finds."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.kernel import fused, inlined, lean
from engine.learners.neighbours.blocks import BLOCK, Blocks, fill
from engine.learners.neighbours.distance import Distance, Space, add_axis, scale
from engine.learners.neighbours.ties import scan_order
from engine.schemes.base import Scheme, option


@dataclass(frozen=True, kw_only=True)
class NeighbourSearch(Scheme):
    distance: Distance = option("-A", "weka.core.EuclideanDistance", "How distance is measured.")


@dataclass(frozen=True, kw_only=True)
class LinearNNSearch(NeighbourSearch):
    """Finds the nearest of all the training instances."""

    weka_name = "weka.core.neighboursearch.LinearNNSearch"


class Found(NamedTuple):
    """The neighbours, nearest first, and room to work in."""

    rows: Ints
    distances: Floats
    """Before any square root."""
    query: Floats
    bounds: Floats
    totals: Floats
    by_row: Floats


def room(blocks: Blocks) -> Found:
    size, (axes, count) = len(blocks.rows), blocks.lowest.shape
    return Found(np.empty(size, np.int64), *map(np.empty, (size, axes, count, BLOCK, size)))


@lean
def aim(instance: Floats, training: Floats, space: Space, blocks: Blocks, query: Floats) -> None:
    """Scale `instance` into `query`. As in Weka, a value out of range widens the range from then on."""
    for axis in range(len(query)):
        value = instance[space.columns[axis]]
        wanted = space.normalised and not space.nominal[axis]
        if value < space.low[axis] or value > space.high[axis]:
            space.low[axis], space.high[axis] = min(value, space.low[axis]), max(value, space.high[axis])
            if wanted:
                fill(blocks, training, space, axis, axis + 1)
        query[axis] = scale(value, space.low[axis], space.high[axis], wanted)


@lean
def find_nearest(space: Space, blocks: Blocks, k: int, left_out: int, found: Found) -> int:
    """Fill `found` with the neighbours of its query, and return how many there are."""
    rows, distances, query, bounds, totals, _ = found
    order = blocks.rows
    closest = _bound_blocks(space, blocks, query, bounds)
    count, reach = 0, np.inf
    for turn in range(len(bounds)):
        # The most promising block goes first, so that `reach` soon rules out the others.
        block = closest + turn if closest + turn < len(bounds) else len(bounds) - 1 - turn
        if bounds[block] > reach:
            continue
        _measure(space, blocks.points, block, query, totals)
        for place in range(min(BLOCK, len(order) - block * BLOCK)):
            if totals[place] <= reach and order[block * BLOCK + place] != left_out:
                count = _insert(rows, distances, count, order[block * BLOCK + place], totals[place])
                if count >= k:
                    count, reach = with_ties(distances, count, k), distances[k - 1]
    return count


@lean
def order_ties(space: Space, blocks: Blocks, k: int, left_out: int, found: Found) -> None:
    """Put the neighbours that were found in Weka's order. This takes a full scan."""
    for block in range(len(found.bounds)):
        _measure(space, blocks.points, block, found.query, found.totals)
        for place in range(min(BLOCK, len(blocks.rows) - block * BLOCK)):
            found.by_row[blocks.rows[block * BLOCK + place]] = found.totals[place]
    scan_order(found.by_row, k, left_out, found.rows)


@fused
def _measure(space: Space, points: Floats, block: int, query: Floats, totals: Floats) -> None:
    for place in range(BLOCK):
        totals[place] = 0.0
    for axis in range(len(query)):
        add_axis(totals, len(totals), points, (block * len(query) + axis) * BLOCK, query[axis], space, axis)


@inlined
def with_ties(distances: Floats, count: int, k: int) -> int:
    """How many of the first `count` are no further than the k-th."""
    while count > k and distances[count - 1] > distances[k - 1]:
        count -= 1
    return count


@inlined
def _insert(rows: Ints, distances: Floats, count: int, row: int, distance: float) -> int:
    place = count
    while place > 0 and distances[place - 1] > distance:
        rows[place], distances[place] = rows[place - 1], distances[place - 1]
        place -= 1
    rows[place], distances[place] = row, distance
    return count + 1


@lean
def _bound_blocks(space: Space, blocks: Blocks, query: Floats, bounds: Floats) -> int:
    """The distance to each block's box, and the nearest block.

    The sums run in the order of the true distances, so rounding can't lift a bound above one.
    """
    lowest, highest, squared = blocks.lowest, blocks.highest, space.squared
    bounds.fill(0.0)
    for axis in range(len(query)):
        value, nominal = query[axis], space.nominal[axis]
        if np.isnan(value):
            continue
        for block in range(len(bounds)):
            gap = max(lowest[axis, block] - value, value - highest[axis, block], 0.0)
            gap = min(gap, 1.0) if nominal else gap
            bounds[block] += gap * gap if squared else gap
    closest, least = 0, np.inf
    for block in range(len(bounds)):
        if bounds[block] < least:
            closest, least = block, bounds[block]
    return closest

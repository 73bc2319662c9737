"""Deal a node's rows out to its children. A row with a missing value goes to each child, in part."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.kernel import fused, kernel
from engine.learners.trees.flat import MISSING
from engine.learners.trees.rows import Rows


@kernel
def lay_out(base: int, sizes: Ints, missing: int, shares: Floats, starts: Ints, stops: Ints) -> int:
    """Stack the children's spans from `base` with the first on top, and return the top.

    There is a share for each branch, and a branch whose share is 0 gets none of the missing rows.
    """
    for branch in range(len(shares) - 1, -1, -1):
        starts[branch] = base
        base += sizes[branch] + (missing if shares[branch] > 0 else 0)
        stops[branch] = base
    return base


@kernel
def partition(rows: Rows, start: int, stop: int, shares: Floats, starts: Ints, cursors: Ints) -> None:
    """Write the children of an opened and routed span at `starts`, which may overlap it.

    `cursors` is working space, and ends up holding the children's stops.
    """
    count = stop - start
    for each in range(len(rows.lists)):
        for at in range(np.uint64(count)):
            rows.spare[at] = rows.lists[each, np.uint64(start) + at]
        for branch in range(len(shares)):
            cursors[branch] = starts[branch]
        if len(shares) == 2:
            _deal_in_two(rows, each, count, shares, cursors)
        else:
            _deal(rows, each, count, shares, cursors)
    for branch in range(len(shares)):
        for at in range(np.uint64(starts[branch]), np.uint64(cursors[branch])):
            row = rows.lists[0, at]
            rows.weights[at] = rows.weight_of[row] * (
                shares[branch] if rows.branch_of[row] == MISSING else 1.0
            )


@fused
def _deal(rows: Rows, each: int, count: int, shares: Floats, cursors: Ints) -> None:
    for at in range(np.uint64(count)):
        row = rows.spare[at]
        taken = rows.branch_of[row]
        if taken != MISSING:
            rows.lists[each, np.uint64(cursors[np.uint32(taken)])] = row
            cursors[np.uint32(taken)] += 1
            continue
        for branch in range(len(shares)):
            if shares[branch] > 0:
                rows.lists[each, cursors[branch]] = row
                cursors[branch] += 1


@fused
def _deal_in_two(rows: Rows, each: int, count: int, shares: Floats, cursors: Ints) -> None:
    """The usual case, with both cursors in registers and no jump that depends on the side."""
    left, right = cursors[0], cursors[1]
    for at in range(np.uint64(count)):
        row = rows.spare[at]
        taken = rows.branch_of[row]
        if taken != MISSING:
            rows.lists[each, np.uint64(left + (right - left) * taken)] = row
            left += 1 - taken
            right += taken
            continue
        if shares[0] > 0:
            rows.lists[each, left] = row
            left += 1
        if shares[1] > 0:
            rows.lists[each, right] = row
            right += 1
    cursors[0], cursors[1] = left, right

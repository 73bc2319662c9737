"""Sort each attribute of a dataset once, and let every part of that dataset borrow the result."""

import numpy as np

from engine.arrays import Ints
from engine.kernel import inner, kernel
from engine.ranking import RowLists as RowLists

NO_ROW = 2**32 - 1

Borrowed = tuple[RowLists, Ints]
"""A whole dataset's orders, and the rows of it that make up a part."""


@kernel
def sort_by_rank(ranks: Ints, order: RowLists) -> None:
    """A counting sort, which keeps equal values in training order."""
    highest = 0
    for row in range(len(ranks)):
        highest = max(highest, ranks[row])
    place = np.zeros(highest + 1, np.uint32)
    for row in range(len(ranks)):
        place[np.uint64(ranks[row])] += 1
    before = 0
    for rank in range(highest + 1):
        before, place[rank] = before + place[rank], before
    for row in range(len(ranks)):
        cell = np.uint64(ranks[row])
        order[place[cell]] = row
        place[cell] += 1


@inner
def borrow_orders(borrowed: Borrowed, lists: RowLists) -> None:
    """Write a part's own orders at the start of `lists`, which needs one cell to spare in each row."""
    orders, rows = borrowed
    if len(orders) == 0:
        return
    # Each row of the whole heads a chain of its copies in the part.
    first, following = np.empty(orders.shape[1], np.uint32), np.empty(len(rows), np.uint32)
    for source in range(len(first)):
        first[source] = NO_ROW
    repeats = False
    for row in range(len(rows) - 1, -1, -1):
        following[row], first[rows[row]] = first[rows[row]], row
        repeats |= following[row] != NO_ROW
    for each in range(len(orders)):
        done = np.uint64(0)
        for at in range(np.uint64(len(first))):
            lists[each, done] = copy = first[orders[each, at]]
            done += np.uint64(copy != NO_ROW)
            while repeats and copy != NO_ROW and following[copy] != NO_ROW:
                lists[each, done] = copy = following[copy]
                done += np.uint64(1)

"""The best threshold of a numeric attribute. Gains here are in nats, summed over the node's weight."""

import math

import numpy as np

from engine.arrays import Floats
from engine.kernel import fused
from engine.learners.c45.work import IN_NODE, KNOWN, LEFT, RIGHT, Settings, Work
from engine.learners.trees.entropy import LN2, near_x_log_x, near_x_log_x_of_each
from engine.learners.trees.flat import TOLERANCE
from engine.learners.trees.rows import RowLists, Rows, known_stop

VALUE_GAP = 1e-5
"""No threshold falls between values closer than this."""
SMALLEST = 5e-324
LARGEST_DEMAND = 25.0
"""Each side must hold a tenth of an average class, but is never asked for more than this."""
# The four weights at each place in a span: of the row's own kind on each side, then of all kinds.
MOVED, STAYING, ON_LEFT, ON_RIGHT = range(4)


@fused
def best_threshold(
    rows: Rows,
    work: Work,
    settings: Settings,
    attribute: int,
    start: int,
    stop: int,
    kinds: int,
    total: float,
    units: bool,
) -> tuple[float, float, float]:
    """The gain, the split's own information, and the threshold. The gain is -1 if nothing is gained."""
    order, column = rows.lists[rows.list_of[attribute]], rows.columns[attribute]
    known_end, known = known_stop(rows, attribute, start, stop), total
    for kind in range(kinds):
        work.by_kind[KNOWN, kind] = work.by_kind[IN_NODE, kind]
        work.by_kind[LEFT, kind] = 0.0
    for at in range(known_end, stop):
        work.by_kind[KNOWN, work.kind_of[order[at]]] -= rows.weight_of[order[at]]
        known -= rows.weight_of[order[at]]
    least = 0.1 * known / len(work.kind_of_class)
    least = settings.least if least < settings.least + TOLERANCE else min(least, LARGEST_DEMAND)
    if (
        known_end - start < max(2 * least - TOLERANCE, 2)
        or column[order[start]] == column[order[known_end - 1]]
    ):
        return -1.0, 0.0, 0.0

    order, step = order[start:known_end], TOLERANCE * LN2 * total
    if units:
        top, choices = _scan_units(work, order, column, kinds, least - TOLERANCE)
    else:
        top, choices = _scan_weights(rows, work, order, column, kinds, known, least - TOLERANCE)
    charge = work.logs[choices] / max(choices, 1) if settings.charges_thresholds else 0.0
    if top - charge <= step:
        return -1.0, 0.0, 0.0
    cut = _best_cut(work.gains, top, step)
    gain, left = work.gains[cut] - charge, cut + 1.0 if units else work.masses[4 * cut + ON_LEFT]
    if gain < step:
        return -1.0, 0.0, 0.0
    below, above = column[order[cut]], column[order[cut + 1]]
    middle = (below + above) / 2
    parts = near_x_log_x(left) + near_x_log_x(known - left) + near_x_log_x(total - known)
    return gain, near_x_log_x(total) - parts, middle if middle < above else below


@fused
def _best_cut(gains: Floats, top: float, step: float) -> int:
    """From the left, a cut replaces the best so far only if it gains `step` more. `top` is the most."""
    peak = 0
    while gains[peak] < top - step:
        peak += 1
    if gains[peak] == top:
        return peak
    best, cut, at = 0.0, 0, 0
    while top > best + step:
        if gains[at] > best + step:
            best, cut = gains[at], at
        at += 1
    return cut


@fused
def _scan_units(work: Work, order: RowLists, column: Floats, kinds: int, least: float) -> tuple[float, int]:
    """Move rows of weight 1 leftwards one by one, keeping the gain up to date from the table of logarithms.

    Fills in `work.gains`, with 0 where no cut is allowed. Returns the highest, and the number of cuts.
    """
    logs, lefts, rights = work.logs, work.whole_by_kind[LEFT], work.whole_by_kind[RIGHT]
    for kind in range(kinds):
        lefts[kind], rights[kind] = 0, work.by_kind[KNOWN, kind]
    one, count, fewest = np.uint64(1), np.uint64(len(order)), np.uint64(max(math.ceil(least), 1))
    purity, value, top, choices = logs[count], column[order[0]], 0.0, 0
    for at in range(count - fewest):
        kind, left = work.kind_of[order[at]], at + one
        before, rest = lefts[kind], rights[kind]
        lefts[kind], rights[kind] = before + one, rest - one
        purity += (logs[before + one] - logs[before]) + (logs[rest - one] - logs[rest])
        last, value = value, column[order[left]]
        is_cut = (last + VALUE_GAP < value) & (left >= fewest)
        work.gains[at] = gain = (purity - (logs[left] + logs[count - left])) * is_cut
        top, choices = gain if gain > top else top, choices + is_cut
    return top, choices


@fused
def _scan_weights(
    rows: Rows, work: Work, order: RowLists, column: Floats, kinds: int, known: float, least: float
) -> tuple[float, int]:
    """As `_scan_units`, for any weights. All the logarithms are taken at once, so as to be vectorised."""
    lefts, knowns, masses, terms = work.by_kind[LEFT], work.by_kind[KNOWN], work.masses, work.terms
    count, left = len(order) - 1, 0.0
    for at in range(count):
        kind, weight = work.kind_of[order[at]], rows.weight_of[order[at]]
        left, moved = left + weight, lefts[kind] + weight
        lefts[kind] = moved
        masses[4 * at + MOVED], masses[4 * at + STAYING] = moved, knowns[kind] - moved
        masses[4 * at + ON_LEFT], masses[4 * at + ON_RIGHT] = left, known - left
    masses[4 * count] = known
    for each in range(kinds):
        masses[4 * count + 1 + each] = knowns[each]
    for cell in range(4 * count + 1 + kinds):
        terms[cell] = masses[cell]
    near_x_log_x_of_each(terms, 4 * count + 1 + kinds)

    purity, of_kind = terms[4 * count], terms[4 * count + 1 :]
    value, top, choices = column[order[0]], 0.0, 0
    for at in range(count):
        kind, term = work.kind_of[order[at]], terms[4 * at + MOVED] + terms[4 * at + STAYING]
        purity += term - of_kind[kind]
        of_kind[kind] = term
        last, value = value, column[order[at + 1]]
        is_cut = (
            (last + VALUE_GAP < value)
            & (masses[4 * at + ON_LEFT] > least)
            & (masses[4 * at + ON_RIGHT] > least)
        )
        work.gains[at] = gain = (purity - (terms[4 * at + ON_LEFT] + terms[4 * at + ON_RIGHT])) * is_cut
        top, choices = gain if gain > top else top, choices + is_cut
    return top, choices


@fused
def observed_threshold(rows: Rows, attribute: int, threshold: float, tolerant: bool) -> float:
    """The largest training value that doesn't exceed `threshold`. The root's span must still be intact."""
    order, column = rows.lists[rows.list_of[attribute]], rows.columns[attribute]
    count = _count_below(order, column, threshold, TOLERANCE if tolerant else SMALLEST)
    largest = column[order[count - 1]]
    smaller = _count_below(order, column, largest, 0.0)
    if not tolerant or smaller == 0 or largest - column[order[smaller - 1]] > TOLERANCE:
        row = 0
        while largest == 0 and column[row] != 0:  # The first zero stands, since -0 prints with its sign.
            row += 1
        return float(column[row] if largest == 0 else largest)
    # Among values that count as equal, the first in training order stands.
    largest = -math.inf
    for value in column:
        if value - largest > TOLERANCE and value - threshold < TOLERANCE:
            largest = value
    return float(largest)


@fused
def _count_below(order: RowLists, column: Floats, limit: float, slack: float) -> int:
    low, high = 0, len(column)
    while low < high:
        middle = (low + high) // 2
        if column[order[middle]] - limit < slack:
            low = middle + 1
        else:
            high = middle
    return low

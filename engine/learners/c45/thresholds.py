"""The best threshold of a numeric attribute. Gains here are in nats, summed over the node's weight."""

import math

import numpy as np

from engine.arrays import Floats
from engine.kernel import fused
from engine.learners.c45.work import IN_NODE, KNOWN, LEFT, Settings, Work
from engine.learners.trees.entropy import LN2, near_x_log_x
from engine.learners.trees.flat import TOLERANCE
from engine.learners.trees.rows import RowLists, Rows, known_stop

VALUE_GAP = 1e-5
"""No threshold falls between values closer than this."""
SMALLEST = 5e-324
LARGEST_DEMAND = 25.0
"""Each side must hold a tenth of an average class, but is never asked for more than this."""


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
    whole: bool,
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

    step = TOLERANCE * LN2 * total
    if whole:
        found = _scan_whole(rows, work, attribute, start, known_end, kinds, known, least - TOLERANCE, step)
    else:
        found = _scan_fractions(
            rows, work, attribute, start, known_end, kinds, known, least - TOLERANCE, step
        )
    gain, cut, left, choices = found
    if settings.charges_thresholds and gain > 0:
        gain -= math.log(choices)
    if gain < step:
        return -1.0, 0.0, 0.0
    below, above = column[order[cut]], column[order[cut + 1]]
    middle = (below + above) / 2
    parts = near_x_log_x(left) + near_x_log_x(known - left) + near_x_log_x(total - known)
    return gain, near_x_log_x(total) - parts, middle if middle < above else below


@fused
def _scan_whole(
    rows: Rows,
    work: Work,
    attribute: int,
    start: int,
    stop: int,
    kinds: int,
    known: float,
    least: float,
    step: float,
) -> tuple[float, int, float, int]:
    """Move the rows leftwards one by one, keeping the gain up to date from the table of logarithms.

    A cut replaces the best so far only if it gains `step` more. Returns the best gain, the last place
    and the weight on its left, and the number of cuts that there were to choose from.
    """
    order, column, logs = rows.lists[rows.list_of[attribute]], rows.columns[attribute], work.logs
    lefts, knowns = work.whole_by_kind[LEFT], work.whole_by_kind[KNOWN]
    for kind in range(kinds):
        lefts[kind], knowns[kind] = 0, work.by_kind[KNOWN, kind]
    everything, fewest = np.uint64(known), np.uint64(math.ceil(least))
    purity, left = logs[everything], np.uint64(0)
    best, best_cut, best_left, choices = 0.0, start, left, 0
    for at in range(np.uint64(start), np.uint64(stop - 1)):
        row = order[at]
        kind, weight = work.kind_of[row], work.whole_weight_of[row]
        before = lefts[kind]
        rest = knowns[kind] - before
        lefts[kind] = before + weight
        purity += (logs[before + weight] - logs[before]) + (logs[rest - weight] - logs[rest])
        left += weight
        if left < fewest or everything - left < fewest:
            continue
        is_cut = column[row] + VALUE_GAP < column[order[at + np.uint64(1)]]
        choices += is_cut
        gain = purity - (logs[left] + logs[everything - left])
        if gain * is_cut > best + step:
            best, best_cut, best_left = gain, int(np.int64(at)), left
    return best, best_cut, float(best_left), choices


@fused
def _scan_fractions(
    rows: Rows,
    work: Work,
    attribute: int,
    start: int,
    stop: int,
    kinds: int,
    known: float,
    least: float,
    step: float,
) -> tuple[float, int, float, int]:
    """As `_scan_whole`, for any weights. It is in three loops so that the logarithms can be vectorised."""
    order, column = rows.lists[rows.list_of[attribute], start:stop], rows.columns[attribute]
    lefts, knowns, count = work.by_kind[LEFT], work.by_kind[KNOWN], np.uint64(stop - start - 1)
    moved, staying, sides, mixing = work.terms[0], work.terms[1], work.terms[2], work.terms[3]
    left = 0.0
    for at in range(count):
        kind, weight = work.kind_of[order[at]], rows.weight_of[order[at]]
        left += weight
        lefts[kind] += weight
        moved[at], staying[at], sides[at] = lefts[kind], knowns[kind] - lefts[kind], left
    for at in range(count):
        moved[at] = near_x_log_x(moved[at]) + near_x_log_x(staying[at])
    for at in range(count):
        mixing[at] = near_x_log_x(sides[at]) + near_x_log_x(known - sides[at])

    terms, purity = lefts, near_x_log_x(known)
    for each in range(kinds):
        terms[each] = near_x_log_x(knowns[each])
    best, best_cut, choices = 0.0, 0, 0
    for at in range(count):
        kind = work.kind_of[order[at]]
        purity += moved[at] - terms[kind]
        terms[kind] = moved[at]
        if sides[at] <= least or known - sides[at] <= least:
            continue
        is_cut = column[order[at]] + VALUE_GAP < column[order[at + np.uint64(1)]]
        choices += is_cut
        if (purity - mixing[at]) * is_cut > best + step:
            best, best_cut = purity - mixing[at], int(np.int64(at))
    return best, start + best_cut, sides[best_cut], choices


@fused
def observed_threshold(rows: Rows, attribute: int, threshold: float, tolerant: bool) -> float:
    """The largest training value that doesn't exceed `threshold`. The root's span must still be intact."""
    order, column = rows.lists[rows.list_of[attribute]], rows.columns[attribute]
    count = _count_below(order, column, threshold, TOLERANCE if tolerant else SMALLEST)
    largest = column[order[count - 1]]
    smaller = _count_below(order, column, largest, 0.0)
    if not tolerant or smaller == 0 or largest - column[order[smaller - 1]] > TOLERANCE:
        return float(column[order[smaller]])  # The first of its equals, since -0 prints with its sign.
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

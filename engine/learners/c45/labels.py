"""Splits on a nominal attribute. Gains here are in nats, summed over the node's weight."""

import numpy as np

from engine.kernel import inlined, lean
from engine.learners.c45.work import IN_NODE, KNOWN, Settings, Work
from engine.learners.trees.entropy import LN2, x_log_x
from engine.learners.trees.flat import TOLERANCE
from engine.learners.trees.rows import Rows


@inlined
def gain_ratio(gain: float, information: float) -> float:
    return gain / information if information >= TOLERANCE * LN2 else 0.0


@lean
def best_label_split(
    rows: Rows,
    work: Work,
    settings: Settings,
    attribute: int,
    start: int,
    stop: int,
    kinds: int,
    total: float,
) -> tuple[float, float, float]:
    """The gain, the split's own information and, if binary, its label. The gain is -1 if no split will do."""
    labels, column, bags = work.label_counts[attribute], rows.columns[attribute], work.bags
    for cell in range((labels + 1) * kinds):
        bags[cell] = 0.0
    for at in range(np.uint64(start), np.uint64(stop)):
        row = rows.lists[0, at]
        label = column[row] if column[row] < labels else labels  # The last bag takes the missing values.
        bags[np.uint64(int(label) * kinds + work.kind_of[row])] += rows.weights[at]

    known, large = 0.0, 0
    for label in range(labels):
        weight = 0.0
        for kind in range(kinds):
            weight += bags[label * kinds + kind]
        work.branch_weights[label] = weight
        known += weight
        large += weight > settings.least - TOLERANCE
    if large < (1 if settings.binary else 2):
        return -1.0, 0.0, 0.0

    unsplit = x_log_x(work.logs, known)
    for kind in range(kinds):
        work.by_kind[KNOWN, kind] = work.by_kind[IN_NODE, kind] - bags[labels * kinds + kind]
        unsplit -= x_log_x(work.logs, work.by_kind[KNOWN, kind])
    information = x_log_x(work.logs, total) - x_log_x(work.logs, total - known)
    if settings.binary:
        return _one_against_rest(work, settings, labels, kinds, known, unsplit, information)
    gain = unsplit
    for label in range(labels):
        if work.branch_weights[label] > 0:
            size = x_log_x(work.logs, work.branch_weights[label])
            information -= size
            gain -= size
            for kind in range(kinds):
                gain += x_log_x(work.logs, bags[label * kinds + kind])
    return _beyond_rounding(gain), information, 0.0


@inlined
def _one_against_rest(
    work: Work, settings: Settings, labels: int, kinds: int, known: float, unsplit: float, information: float
) -> tuple[float, float, float]:
    best, best_ratio = (-1.0, 0.0, 0.0), 0.0
    for label in range(labels):
        weight = work.branch_weights[label]
        if min(weight, known - weight) <= settings.least - TOLERANCE:
            continue
        sizes = x_log_x(work.logs, weight) + x_log_x(work.logs, known - weight)
        gain = unsplit - sizes
        for kind in range(kinds):
            inside = work.bags[label * kinds + kind]
            gain += x_log_x(work.logs, inside) + x_log_x(work.logs, work.by_kind[KNOWN, kind] - inside)
        gain = _beyond_rounding(gain)
        ratio = gain_ratio(gain, information - sizes)
        if ratio - best_ratio > TOLERANCE:
            best, best_ratio = (gain, information - sizes, float(label)), ratio
        elif best[0] < 0:
            best = (0.0, 0.0, 0.0)
    return best


@inlined
def _beyond_rounding(gain: float) -> float:
    return gain if gain >= TOLERANCE * LN2 else 0.0

"""Splits on a nominal attribute. Gains here are in nats, summed over the node's weight.

Each label of each nominal attribute has a bag, and so do its missing values, after its last label.
"""

import numpy as np

from engine.kernel import fused
from engine.learners.c45.work import IN_NODE, Settings, Work
from engine.learners.trees.entropy import LN2, near_x_log_x
from engine.learners.trees.flat import TOLERANCE
from engine.learners.trees.rows import Rows

SIZE, PURITY, SIZE_TERM = range(3)


@fused
def gain_ratio(gain: float, information: float) -> float:
    return gain / information if information >= TOLERANCE * LN2 else 0.0


@fused
def fill_bags(rows: Rows, work: Work, start: int, stop: int, kinds: int) -> None:
    """Weigh each kind in every bag, and find each bag's size and its sum of x·ln x over the kinds."""
    count = np.uint64(work.bags.shape[1])
    for kind in range(kinds):
        of_kind = work.bags[kind]
        for bag in range(count):
            of_kind[bag] = 0.0
    for at in range(np.uint64(start), np.uint64(stop)):
        row, weight = rows.lists[0, at], rows.weights[at]
        of_kind, bags = work.bags[work.kind_of[row]], work.bags_of[row]
        for place in range(np.uint64(len(bags))):
            of_kind[bags[place]] += weight
    sizes, purities, size_terms = work.by_bag[SIZE], work.by_bag[PURITY], work.by_bag[SIZE_TERM]
    for bag in range(count):
        sizes[bag] = purities[bag] = 0.0
    for kind in range(kinds):
        of_kind = work.bags[kind]
        for bag in range(count):
            sizes[bag] += of_kind[bag]
            purities[bag] += near_x_log_x(of_kind[bag])
    for bag in range(count):
        size_terms[bag] = near_x_log_x(sizes[bag])


@fused
def node_entropy(work: Work, kinds: int, total: float) -> float:
    entropy = near_x_log_x(total)
    for kind in range(kinds):
        entropy -= near_x_log_x(work.by_kind[IN_NODE, kind])
    return entropy


@fused
def best_label_split(
    work: Work, settings: Settings, first: int, absent: int, kinds: int, total: float, entropy: float
) -> tuple[float, float, float]:
    """The gain, the split's own information and, if binary, its label. The gain is -1 if no split will do.

    The attribute's bags run from `first` to `absent`, which holds the missing values.
    """
    large, purity, size_terms = 0, 0.0, 0.0
    for bag in range(np.uint64(first), np.uint64(absent)):
        large += work.by_bag[SIZE, bag] > settings.least - TOLERANCE
        purity += work.by_bag[PURITY, bag]
        size_terms += work.by_bag[SIZE_TERM, bag]
    if large < (1 if settings.binary else 2):
        return -1.0, 0.0, 0.0
    known = total - work.by_bag[SIZE, absent]
    if known < total:
        entropy = near_x_log_x(known)
        for kind in range(kinds):
            entropy -= near_x_log_x(work.by_kind[IN_NODE, kind] - work.bags[kind, absent])
    information = near_x_log_x(total) - work.by_bag[SIZE_TERM, absent]
    if settings.binary:
        return _one_against_rest(work, settings, first, absent, kinds, known, entropy, information)
    return _beyond_rounding(entropy + purity - size_terms), information - size_terms, 0.0


@fused
def _one_against_rest(
    work: Work,
    settings: Settings,
    first: int,
    absent: int,
    kinds: int,
    known: float,
    entropy: float,
    information: float,
) -> tuple[float, float, float]:
    best, best_ratio = (-1.0, 0.0, 0.0), 0.0
    for bag in range(first, absent):
        size = work.by_bag[SIZE, bag]
        if min(size, known - size) <= settings.least - TOLERANCE:
            continue
        size_terms = work.by_bag[SIZE_TERM, bag] + near_x_log_x(known - size)
        gain = entropy + work.by_bag[PURITY, bag] - size_terms
        for kind in range(kinds):
            gain += near_x_log_x(work.by_kind[IN_NODE, kind] - work.bags[kind, absent] - work.bags[kind, bag])
        gain = _beyond_rounding(gain)
        ratio = gain_ratio(gain, information - size_terms)
        if ratio - best_ratio > TOLERANCE:
            best, best_ratio = (gain, information - size_terms, float(bag - first)), ratio
        elif best[0] < 0:
            best = (0.0, 0.0, 0.0)
    return best


@fused
def _beyond_rounding(gain: float) -> float:
    return gain if gain >= TOLERANCE * LN2 else 0.0

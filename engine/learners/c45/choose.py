"""Choose a node's test: the highest gain ratio among the attributes whose gain is at least average."""

import numpy as np

from engine.kernel import fused
from engine.learners.c45.labels import best_label_split, fill_bags, gain_ratio, node_entropy
from engine.learners.c45.tally import misclassified
from engine.learners.c45.thresholds import best_threshold, observed_threshold
from engine.learners.c45.work import GAIN, IN_NODE, PIVOT, RATIO, Settings, Work
from engine.learners.trees.entropy import LN2
from engine.learners.trees.flat import EACH_LABEL, NEARLY_AT_MOST, ONE_LABEL, TOLERANCE, Tree, branch_out
from engine.learners.trees.rows import Rows

MANY_LABELS = 0.3
"""An attribute with this many labels per training row is like an identifier, and its gain is suspect."""
NEARLY_AVERAGE = 1e-3


@fused
def may_split(tree: Tree, node: int, settings: Settings) -> bool:
    return bool(tree.total[node] >= 2 * settings.least - TOLERANCE and misclassified(tree, node) >= TOLERANCE)


@fused
def choose_test(
    rows: Rows, work: Work, settings: Settings, start: int, stop: int, tree: Tree, node: int
) -> bool:
    """Give a tallied leaf its best test and its children, if it has a test worth making."""
    total = tree.total[node]
    if not may_split(tree, node, settings):
        return False
    kinds, units = _open(rows, work, start, stop, tree, node)
    # The labels go first, since thresholds use the same working space.
    if len(work.purities):
        fill_bags(rows, work, start, stop, kinds)
        entropy, bag = node_entropy(work, kinds, total), 0
        for attribute in range(len(work.label_counts)):
            if work.label_counts[attribute] and attribute != settings.class_column:
                absent = bag + work.label_counts[attribute]
                _offer(
                    work,
                    attribute,
                    total,
                    best_label_split(work, settings, bag, absent, kinds, total, entropy),
                )
                bag = absent + 1
    for attribute in range(len(work.label_counts)):
        if rows.list_of[attribute]:
            split = best_threshold(rows, work, settings, attribute, start, stop, kinds, total, units)
            _offer(work, attribute, total, split)
    work.offers[settings.class_column, GAIN] = -1.0

    best = _best_offer(work, settings)
    if best < 0:
        return False
    test, pivot, branches = ONE_LABEL, work.offers[best, PIVOT], 2
    if rows.list_of[best]:
        test = settings.threshold_test
        if settings.observed_thresholds:
            pivot = observed_threshold(rows, best, pivot, test == NEARLY_AT_MOST)
    elif not settings.binary:
        test, branches = EACH_LABEL, work.label_counts[best]
    branch_out(tree, node, best, test, pivot, branches)
    return True


@fused
def _offer(work: Work, attribute: int, total: float, split: tuple[float, float, float]) -> None:
    gain, information, pivot = split
    work.offers[attribute, GAIN] = gain / (LN2 * total)
    work.offers[attribute, RATIO] = gain_ratio(gain, information)
    work.offers[attribute, PIVOT] = pivot


@fused
def _open(rows: Rows, work: Work, start: int, stop: int, tree: Tree, node: int) -> tuple[int, bool]:
    """Note each row's weight and kind. Returns the number of kinds, and whether every weight is 1."""
    kinds = 0
    for label in range(tree.counts.shape[1]):
        work.kind_of_class[label] = 0
        if tree.counts[node, label] > 0:
            work.kind_of_class[label] = kinds
            work.by_kind[IN_NODE, kinds] = tree.counts[node, label]
            kinds += 1
    units = True
    for at in range(np.uint64(start), np.uint64(stop)):
        row, weight = rows.lists[0, at], rows.weights[at]
        rows.weight_of[row] = weight
        work.kind_of[row] = work.kind_of_class[work.class_of[row]]
        units &= weight == 1
    return kinds, units


@fused
def _best_offer(work: Work, settings: Settings) -> int:
    many = MANY_LABELS * len(work.class_of) - TOLERANCE
    all_many = True
    for attribute in range(len(work.label_counts)):
        if attribute != settings.class_column and work.label_counts[attribute] < max(many, 1):
            all_many = False
    gains, counted = 0.0, 0
    for attribute in range(len(work.label_counts)):
        if work.offers[attribute, GAIN] >= 0 and (all_many or work.label_counts[attribute] < many):
            gains += work.offers[attribute, GAIN]
            counted += 1
    if counted == 0:
        return -1
    best, best_ratio, enough = -1, 0.0, max(gains / counted - NEARLY_AVERAGE, 0.0)
    for attribute in range(len(work.label_counts)):
        if work.offers[attribute, GAIN] >= enough and work.offers[attribute, RATIO] - best_ratio > TOLERANCE:
            best, best_ratio = attribute, work.offers[attribute, RATIO]
    return best

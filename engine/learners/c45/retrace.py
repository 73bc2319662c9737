"""Weigh a finished tree again, to the last bit as Weka does.

Fractional weights add up differently in different orders. Tolerances keep that from changing a tree,
but it does decide ties between predictions. Weka's order at a node is the one left by sorting on
every numeric attribute in turn, at that node and all above it, so this is the slow part of a run.
"""

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.kernel import fused, kernel
from engine.learners.c45.tally import child_shares, known_share, tally_known, tally_leaf, tally_missing
from engine.learners.c45.work import Work
from engine.learners.trees.flat import EACH_LABEL, MISSING, ONE_LABEL, Tree
from engine.learners.trees.partition import lay_out, partition
from engine.learners.trees.rows import Rows, has_missing, open_node, rows_with_room, unsorted
from engine.sorting import LAST, PENDING, quicksort


@fused
def has_fractions(rows: Rows, class_column: int) -> bool:
    """Whether any node can get a weight that isn't whole. Ask before any node is opened."""
    fractions = 0
    for weight in rows.weight_of:
        fractions += weight != np.floor(weight)
    return fractions > 0 or has_missing(rows, class_column)


@kernel
def retrace(
    rows: Rows, work: Work, tree: Tree, root: int, start: int, stop: int, raised: Bools, shown: Floats
) -> None:
    """Also leaves the root's span in Weka's order, and puts the counts that each leaf prints in `shown`.

    Those are its parent's reckoning of it: the weight of each class, then the total.
    """
    rows, kept = unsorted(rows), stop
    keys, order, pending = (
        np.empty(stop - start),
        np.empty(stop - start, np.int64),
        np.empty(PENDING, np.int64),
    )
    waiting = [(root, start, stop, True)]
    while waiting:
        node, start, stop, sorts = waiting.pop()
        if tree.first_child[node] == 0:
            tally_leaf(rows, work, start, stop, tree, node)
            continue
        # A pruned node keeps the counts of the split that it had.
        pruned, as_grown, missing = tree.branches[node] == 0, sorts and not raised[node], 0
        tree.branches[node] = work.label_counts[tree.attribute[node]] if tree.test[node] == EACH_LABEL else 2
        open_node(rows, start, stop)
        last = len(rows.list_of) - 1
        for attribute in range(last + 1):
            if sorts and rows.list_of[attribute]:
                _sort(rows, attribute, start, stop, keys, order, pending)
            if attribute == (tree.attribute[node] if as_grown else last):
                missing = tally_known(rows, work, start, stop, tree, node)
                _show_known(rows, work, start, stop, tree, node, as_grown, shown)
        _show_missing(rows, work, start, stop, tree, node, shown)
        tally_missing(rows, work, start, stop, tree, node)
        if pruned:
            tree.branches[node] = 0
            continue
        top = lay_out(
            max(start, kept), work.sizes, missing, child_shares(tree, node), work.starts, work.stops
        )
        if top > len(rows.weights):
            rows = rows_with_room(rows, top)
        partition(rows, start, stop, child_shares(tree, node), work.starts, work.stops)
        for branch in range(tree.branches[node] - 1, -1, -1):
            shown[tree.first_child[node] + branch, -1] = work.branch_weights[branch]
            waiting.append(
                (tree.first_child[node] + branch, work.starts[branch], work.stops[branch], as_grown)
            )


@fused
def _sort(
    rows: Rows, attribute: int, start: int, stop: int, keys: Floats, order: Ints, pending: Ints
) -> None:
    for place in range(stop - start):
        order[place] = rows.lists[0, start + place]
        value = rows.columns[attribute, order[place]]
        keys[place] = LAST if np.isnan(value) else value
    quicksort(keys, order, stop - start, pending)
    for place in range(stop - start):
        rows.lists[0, start + place], rows.weights[start + place] = order[place], rows.weight_of[order[place]]


@fused
def _show_known(
    rows: Rows, work: Work, start: int, stop: int, tree: Tree, node: int, as_grown: bool, shown: Floats
) -> None:
    first, weights = tree.first_child[node], work.branch_weights
    for at in range(start, stop):
        row = rows.lists[0, at]
        if rows.branch_of[row] != MISSING:
            shown[first + rows.branch_of[row], work.class_of[row]] += rows.weights[at]
    # While a tree grows, "the rest" is found by subtraction, and a threshold's two sides are added last.
    if as_grown and tree.test[node] == ONE_LABEL:
        weights[1] = tree.total[node] - weights[0]
        for label in range(tree.counts.shape[1]):
            shown[first + 1, label] = tree.counts[node, label] - shown[first, label]
    elif as_grown and tree.test[node] != EACH_LABEL:
        tree.total[node] = weights[0] + weights[1]


@fused
def _show_missing(
    rows: Rows, work: Work, start: int, stop: int, tree: Tree, node: int, shown: Floats
) -> None:
    for at in range(start, stop):
        row = rows.lists[0, at]
        if rows.branch_of[row] == MISSING:
            for branch in range(tree.branches[node]):
                part = known_share(work, tree, node, branch) * rows.weights[at]
                shown[tree.first_child[node] + branch, work.class_of[row]] += part

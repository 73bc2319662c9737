"""Grow a whole tree, depth first."""

import numpy as np

from engine.kernel import kernel
from engine.learners.c45.choose import choose_test, may_split
from engine.learners.c45.tally import child_shares, misclassified, tally_fork, tally_leaf
from engine.learners.c45.work import Settings, Work
from engine.learners.trees.flat import Tree, new_tree, tree_with_room
from engine.learners.trees.partition import partition
from engine.learners.trees.rows import Rows, rows_with_room

NO_BETTER = 1e-3


@kernel
def grow(rows: Rows, work: Work, settings: Settings, start: int, stop: int) -> Tree:
    """The root's span is left as it was."""
    kept, widest = stop, len(work.sizes)
    tree = new_tree(64 + widest, len(work.kind_of_class))
    tally_leaf(rows, work, start, stop, tree, 0)
    waiting = [(0, start, stop)]
    while waiting:
        node, start, stop = waiting.pop()
        if tree.used[0] + widest > len(tree.branches):
            tree = tree_with_room(tree, widest)
        if not choose_test(rows, work, settings, start, stop, tree, node):
            continue
        top = tally_fork(rows, work, start, stop, tree, node, max(start, kept))
        if top > len(rows.weights):
            rows = rows_with_room(rows, top)
        partition(rows, start, stop, child_shares(tree, node), work.starts, work.stops)
        for branch in range(tree.branches[node] - 1, -1, -1):
            child, start, stop = tree.first_child[node] + branch, work.starts[branch], work.stops[branch]
            tally_leaf(rows, work, start, stop, tree, child)
            if may_split(tree, child, settings):
                waiting.append((child, start, stop))
    return tree


@kernel
def collapse(tree: Tree) -> None:
    """Make a leaf of each subtree that fits the training data no better than a leaf would."""
    errors = np.zeros(tree.used[0])
    for node in range(tree.used[0] - 1, -1, -1):  # Children come after their parents.
        as_leaf = misclassified(tree, node)
        if tree.branches[node] == 0:
            errors[node] = as_leaf
        for branch in range(tree.branches[node]):
            errors[node] += errors[tree.first_child[node] + branch]
        if errors[node] >= as_leaf - NO_BETTER:
            tree.branches[node] = 0

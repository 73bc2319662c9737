"""Send rows down a tree. Where a value is missing, every branch answers in proportion to its share."""

import numpy as np

from engine.arrays import Floats
from engine.kernel import inlined, kernel
from engine.learners.trees.flat import MISSING, Tree, branch_taken


@kernel
def predict_rows(tree: Tree, answers: Floats, values: Floats, weigh_leaves: bool) -> Floats:
    """Blend `answers`, which has a row for each node, for each row of `values`.

    A blend is summed fork by fork. Shares are multiplied together on the way down if `weigh_leaves`,
    and applied one at a time on the way up if not. The two differ in the last bit, which can break a tie.
    """
    width = answers.shape[1]
    result = np.zeros((len(values), width))
    # A level for each fork that is waiting for its branches; level 0 collects the result.
    levels = tree.used[0] + 1
    next_child, last_child = np.empty(levels, np.int64), np.empty(levels, np.int64)
    reach, sums = np.empty(levels), np.empty((levels, width))
    for row in range(len(values)):
        level, next_child[0], last_child[0], reach[0] = 0, 0, 0, 1.0
        for column in range(width):
            sums[0, column] = 0.0
        while level > 0 or next_child[0] == 0:
            child = next_child[level]
            if child > last_child[level]:
                level -= 1
                scale = 1.0 if weigh_leaves or level == 0 else tree.share[next_child[level] - 1]
                for column in range(width):
                    sums[level, column] += scale * sums[level + 1, column]
                continue
            next_child[level] += 1
            weight = tree.share[child] * reach[level] if level > 0 else 1.0
            node = descend(tree, child, values, row)
            if tree.branches[node] == 0:
                for column in range(width):
                    sums[level, column] += weight * answers[node, column]
                continue
            level += 1
            next_child[level] = tree.first_child[node]
            last_child[level] = tree.first_child[node] + tree.branches[node] - 1
            reach[level] = weight if weigh_leaves else 1.0
            for column in range(width):
                sums[level, column] = 0.0
        for column in range(width):
            result[row, column] = sums[0, column]
    return result


@inlined
def descend(tree: Tree, node: int, values: Floats, row: int) -> int:
    """Follow a row from `node` to a leaf, or to the first test whose value it lacks."""
    while tree.branches[node] > 0:
        branch = branch_taken(tree.test[node], tree.pivot[node], values[row, tree.attribute[node]])
        if branch == MISSING:
            break
        node = tree.first_child[node] + branch
    return node

"""Reduced-error pruning (Quinlan, 1987): drop any subtree that does no better than a leaf on fresh data."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.kernel import kernel
from engine.learners.forests.tallies import WEIGHT, Target, add, likeliest
from engine.learners.trees.flat import MISSING, Tree, branch_taken


@kernel
def hold_out(
    tree: Tree, guesses: Floats, target: Target, values: Floats, rows: Ints, weight_of: Floats
) -> tuple[Floats, Floats]:
    """For each node, the tally of the rows that reach it and its guess's error on them."""
    size = len(guesses)
    tallies, errors = np.zeros((size, target.width)), np.zeros(size)
    stack, reaching = np.zeros(size, np.int64), np.empty(size)
    for place in range(len(rows)):
        row, height = rows[place], 1
        stack[0], reaching[0] = 0, weight_of[row]
        while height:
            height -= 1
            node = stack[height]
            weight, miss = reaching[node], guesses[node] - target.values[row]
            add(target, tallies[node], row, weight)
            errors[node] += miss * miss * weight if target.numeric else (miss != 0) * weight
            if tree.branches[node] == 0:
                continue
            first = tree.first_child[node]
            taken = branch_taken(tree.test[node], tree.pivot[node], values[row, tree.attribute[node]])
            if taken != MISSING:
                stack[height], reaching[first + taken] = first + taken, weight
                height += 1
                continue
            for child in range(first, first + tree.branches[node]):
                stack[height], reaching[child] = child, tree.share[child] * weight
                height += tree.share[child] > 0
    return tallies, errors


@kernel
def prune(tree: Tree, errors: Floats) -> None:
    least = errors.copy()
    # Children are numbered after their parents, so this works from the leaves up.
    for node in range(len(errors) - 1, -1, -1):
        below = 0.0
        for child in range(tree.first_child[node], tree.first_child[node] + tree.branches[node]):
            below += least[child]
        if tree.branches[node] and below < errors[node]:
            least[node] = below
        else:
            tree.branches[node] = 0


@kernel
def held_figures(numeric: bool, tallies: Floats, errors: Floats, answers: Floats) -> Floats:
    """Each node's weight of pruning data, and the mean squared error or the weight that it gets wrong."""
    figures = np.zeros((len(tallies), 2))
    for node in range(len(tallies)):
        if numeric:
            weight = tallies[node, WEIGHT]
            figures[node, 0], figures[node, 1] = weight, errors[node] / weight if weight > 0 else 0.0
            continue
        for label in range(tallies.shape[1]):
            figures[node, 0] += tallies[node, label]
        figures[node, 1] = figures[node, 0] - tallies[node, likeliest(answers[node], 0.0)]
    return figures

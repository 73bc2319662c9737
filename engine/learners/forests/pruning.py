"""Reduced-error pruning (Quinlan, 1987): drop any subtree that does no better than a leaf on fresh data."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.kernel import fused, kernel
from engine.learners.forests.model import fill_answers
from engine.learners.forests.tallies import SUM, WEIGHT, Target, add, likeliest
from engine.learners.trees.flat import MISSING, Tree, branch_taken


class Held(NamedTuple):
    """For each node, its guess, the tally of the pruning rows that reach it, and its error on them."""

    guesses: Floats
    tallies: Floats
    errors: Floats
    stack: Ints
    reaching: Floats


@kernel
def prune(
    tree: Tree, answers: Floats, target: Target, values: Floats, rows: Ints, weight_of: Floats, initial: float
) -> Floats:
    """Prune with `rows`, which `answers` then learn from too. Returns each node's `_figures`."""
    size = len(answers)
    held = Held(
        np.empty(size),
        np.zeros((size, target.width)),
        np.zeros(size),
        np.empty(size, np.int64),
        np.empty(size),
    )
    for node in range(size):
        held.guesses[node] = answers[node, 0] if target.numeric else likeliest(answers[node], 0.0)
    _hold_out(tree, held, target, values, rows, weight_of)
    _cut_back(tree, held.errors, np.empty(size))
    both, figures = np.empty((size, target.width)), np.zeros((size, 2))
    for node in range(size):
        for cell in range(target.width):
            both[node, cell] = held.tallies[node, cell] + tree.counts[node, cell]
        if target.numeric:
            both[node, SUM] = held.guesses[node] * tree.total[node] + held.tallies[node, SUM]
    fill_answers(tree, target.numeric, both, initial, answers)
    _figures(target.numeric, held, answers, figures)
    return figures


@fused
def _hold_out(tree: Tree, held: Held, target: Target, values: Floats, rows: Ints, weight_of: Floats) -> None:
    guesses, tallies, errors, stack, reaching = held
    for row in rows:
        node, weight, height = np.uint64(0), weight_of[row], 0
        while True:
            miss = guesses[node] - target.values[row]
            add(target, tallies[node], row, weight)
            errors[node] += miss * miss * weight if target.numeric else (miss != 0) * weight
            if tree.branches[node]:
                first = tree.first_child[node]
                taken = branch_taken(tree.test[node], tree.pivot[node], values[row, tree.attribute[node]])
                if taken != MISSING:
                    node = np.uint64(first + taken)
                    continue
                for child in range(first, first + tree.branches[node]):
                    stack[height], reaching[child] = child, tree.share[child] * weight
                    height += tree.share[child] > 0
            if height == 0:
                break
            height -= 1
            node, weight = np.uint64(stack[height]), reaching[stack[height]]


@fused
def _cut_back(tree: Tree, errors: Floats, least: Floats) -> None:
    # Children are numbered after their parents, so this works from the leaves up.
    for node in range(len(errors) - 1, -1, -1):
        below = 0.0
        for child in range(tree.first_child[node], tree.first_child[node] + tree.branches[node]):
            below += least[child]
        if tree.branches[node] and below < errors[node]:
            least[node] = below
        else:
            least[node], tree.branches[node] = errors[node], 0


@fused
def _figures(numeric: bool, held: Held, answers: Floats, figures: Floats) -> None:
    """Each node's weight of pruning data, and the mean squared error or the weight that it gets wrong."""
    tallies = held.tallies
    for node in range(len(tallies)):
        if numeric:
            weight = tallies[node, WEIGHT]
            figures[node, 0], figures[node, 1] = weight, held.errors[node] / weight if weight > 0 else 0.0
            continue
        for label in range(tallies.shape[1]):
            figures[node, 0] += tallies[node, label]
        figures[node, 1] = figures[node, 0] - tallies[node, likeliest(answers[node], 0.0)]

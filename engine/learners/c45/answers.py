"""What each node of a finished tree predicts."""

import numpy as np

from engine.arrays import Bools, Floats
from engine.kernel import kernel
from engine.learners.trees.flat import TOLERANCE, Tree
from engine.learners.trees.predict import descend, predict_rows

ROUNDING = 1e-11


@kernel
def node_answers(tree: Tree, laplace: bool) -> Floats:
    """Each node's class probabilities. A leaf that no row reached is given its parent's counts."""
    used, classes = tree.used[0], tree.counts.shape[1]
    answers, extra = np.zeros((used, classes)), 1.0 if laplace else 0.0
    parents = np.zeros(used, np.int64)  # One more than the parent's number, or 0 if pruning cut the node off.
    parents[0] = 1
    for node in range(used):  # Children come after their parents.
        if parents[node] == 0:
            continue
        source = node if tree.total[node] >= TOLERANCE else parents[node] - 1
        total = tree.total[source] + extra * classes
        for label in range(classes):
            tree.counts[node, label] = tree.counts[source, label]
            answers[node, label] = (tree.counts[node, label] + extra) / total if total > 0 else 0.0
        for branch in range(tree.branches[node]):
            parents[tree.first_child[node] + branch] = node + 1
    return answers


def sources_of(tree: Tree, answers: Floats, values: Floats) -> Floats:
    """For each row a number shared only by rows that reach the same leaves, or 0 at a pure leaf."""
    marks = 0.5 + 0.4 * np.sin(np.arange(len(answers)))
    sources = predict_rows(tree, marks.reshape(-1, 1), values, True, False)[:, 0]
    sources[_at_pure_leaves(tree, answers, values)] = 0
    return sources


@kernel
def _at_pure_leaves(tree: Tree, answers: Floats, values: Floats) -> Bools:
    pure = np.empty(len(values), np.bool_)
    for row in range(len(values)):
        node, possible = descend(tree, 0, values, row), 0
        for answer in answers[node]:
            possible += answer > 0
        pure[row] = possible == 1 and tree.branches[node] == 0
    return pure


@kernel
def hangs_on_rounding(tree: Tree, values: Floats, probabilities: Floats) -> bool:
    """Whether any row's likeliest classes tie, or its certainty is a sum over branches that may miss 1."""
    for row in range(len(values)):
        first, second = 0.0, 0.0
        for probability in probabilities[row]:
            first, second = max(first, probability), max(second, min(first, probability))
        if first - second < ROUNDING or first > 1 - ROUNDING:
            node = descend(tree, 0, values, row)
            if tree.branches[node] or (first - second < ROUNDING and _has_fraction(tree.counts[node])):
                return True
    return False


@kernel
def _has_fraction(counts: Floats) -> bool:
    fractions = 0
    for count in counts:
        fractions += count != np.floor(count)
    return fractions > 0

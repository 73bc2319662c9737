"""Weigh the classes at a node. Sums run in Weka's order, since their last bit can decide a tie."""

import numpy as np

from engine.arrays import Floats
from engine.kernel import fused, inlined, lean
from engine.learners.c45.work import Work
from engine.learners.trees.flat import MISSING, TOLERANCE, Tree
from engine.learners.trees.partition import lay_out
from engine.learners.trees.rows import Rows, route


@lean
def majority(counts: Floats, node: int) -> int:
    best, most = 0, 0.0
    for label in range(counts.shape[1]):
        if counts[node, label] - most > TOLERANCE:
            best, most = label, counts[node, label]
    return best


@fused
def misclassified(tree: Tree, node: int) -> float:
    return float(tree.total[node] - tree.counts[node, majority(tree.counts, node)])


@fused
def tally_leaf(rows: Rows, work: Work, start: int, stop: int, tree: Tree, node: int) -> None:
    counts, total = tree.counts[node], 0.0
    for label in range(len(counts)):
        counts[label] = 0.0
    for at in range(np.uint64(start), np.uint64(stop)):
        counts[work.class_of[rows.lists[0, at]]] += rows.weights[at]
        total += rows.weights[at]
    tree.total[node] = total


@lean
def tally_fork(rows: Rows, work: Work, start: int, stop: int, tree: Tree, node: int, base: int) -> int:
    """Route and weigh a node's rows, and set its children's shares.

    Their spans are laid out from `base`, ready for `partition`. Returns the top of those spans.
    """
    missing = tally_known(rows, work, start, stop, tree, node)
    tally_missing(rows, work, start, stop if missing else start, tree, node)
    return lay_out(base, work.sizes, missing, child_shares(tree, node), work.starts, work.stops)


@lean
def tally_known(rows: Rows, work: Work, start: int, stop: int, tree: Tree, node: int) -> int:
    """Route a node's rows, weigh those whose value is known, and return how many others there are."""
    counts, weights, total = tree.counts[node], work.branch_weights, 0.0
    missing = route(rows, start, stop, tree, node, work.sizes)
    for label in range(len(counts)):
        counts[label] = 0.0
    for branch in range(tree.branches[node]):
        weights[branch] = 0.0
    for at in range(np.uint64(start), np.uint64(stop)):
        row, weight = rows.lists[0, at], rows.weights[at]
        rows.weight_of[row] = weight
        if rows.branch_of[row] != MISSING:
            weights[np.uint32(rows.branch_of[row])] += weight
            counts[work.class_of[row]] += weight
            total += weight
    tree.total[node] = total
    return missing


@lean
def tally_missing(rows: Rows, work: Work, start: int, stop: int, tree: Tree, node: int) -> None:
    """Spread the other rows over the branches as the known ones are spread, and set the shares."""
    shares, weights, total = child_shares(tree, node), work.branch_weights, tree.total[node]
    for branch in range(len(shares)):
        shares[branch] = known_share(work, tree, node, branch)
    for at in range(np.uint64(start), np.uint64(stop)):
        row, weight = rows.lists[0, at], rows.weights[at]
        if rows.branch_of[row] == MISSING:
            tree.counts[node, work.class_of[row]] += weight
            total += weight
            for branch in range(len(shares)):
                weights[branch] += shares[branch] * weight
    tree.total[node] = total
    for branch in range(len(shares)):
        shares[branch] = weights[branch] / total if weights[branch] > TOLERANCE * total else 0.0


@fused
def known_share(work: Work, tree: Tree, node: int, branch: int) -> float:
    known = tree.total[node]
    return float(work.branch_weights[branch] / known if known >= TOLERANCE else 1 / tree.branches[node])


@inlined
def child_shares(tree: Tree, node: int) -> Floats:
    return tree.share[tree.first_child[node] : tree.first_child[node] + tree.branches[node]]

"""Error-based pruning, from the leaves up: a subtree may become a leaf, or give way to its largest branch."""

import math

import numpy as np

from engine.arrays import Bools
from engine.kernel import fused, inlined, inner
from engine.learners.c45.errors import LENIENCE, expected_errors
from engine.learners.c45.raising import change_with_siblings, errors_with, push
from engine.learners.c45.tally import child_shares, tally_fork, tally_leaf
from engine.learners.c45.work import Settings, Work
from engine.learners.trees.flat import TOLERANCE, Tree
from engine.learners.trees.partition import deal_rows, lay_out
from engine.learners.trees.rows import Rows, rows_with_room, unsorted

# What is next to be done at a node. After a subtree is raised, its nodes have new rows to recount.
VISIT, RECOUNT, DECIDE = range(3)


@inner
def prune(
    rows: Rows,
    work: Work,
    settings: Settings,
    tree: Tree,
    start: int,
    stop: int,
    complete: bool,
    raises: bool,
) -> Bools:
    """Returns which nodes gave way to their largest branch. If `complete`, no value is missing."""
    rows, used, kept = unsorted(rows), tree.used[0], stop
    # With whole rows of weight 1, each node's rows still lie where growing left them.
    in_place = complete and _are_units(rows, start, stop)
    trial, errors, raised = _with_blank_tallies(tree), np.zeros(used), np.zeros(used, np.bool_)
    spans, waiting, trying = (
        np.empty((used, 2), np.int64),
        np.empty((used, 3), np.int64),
        np.empty((used, 3), np.int64),
    )
    spans[0, 0], spans[0, 1] = start, stop
    # Spans are kept until their parent is decided, so each entry also says where free space begins.
    depth = push(waiting, 0, VISIT, 0, 2 * stop - start if in_place else stop)
    while depth:
        depth -= 1
        task, node, free = waiting[depth, 0], waiting[depth, 1], waiting[depth, 2]
        start, stop = spans[node, 0], spans[node, 1]
        if task == RECOUNT and tree.branches[node] == 0:
            tally_leaf(rows, work, start, stop, tree, node)
            tree.first_child[node] = 0  # Its counts no longer come from a split that it once had.
        as_leaf = expected_errors(tree, node, settings) if task == DECIDE or tree.branches[node] == 0 else 0.0
        if tree.branches[node] == 0:
            errors[node] = as_leaf
        elif task != DECIDE:
            depth = push(waiting, depth, DECIDE, node, free)
            if task == VISIT and in_place:
                _find_children(work, tree, node, max(start, kept))
            else:
                free = tally_fork(rows, work, start, stop, tree, node, free)
                if free > len(rows.weights):
                    rows = rows_with_room(rows, free)
                deal_rows(rows, start, stop, child_shares(tree, node), work.starts, work.stops)
            for branch in range(tree.branches[node]):
                child = tree.first_child[node] + branch
                spans[child, 0], spans[child, 1] = work.starts[branch], work.stops[branch]
                depth = push(waiting, depth, task, child, free)
        else:
            as_is, as_raised, largest = 0.0, math.inf, _largest_child(tree, node)
            for branch in range(tree.branches[node]):
                as_is += errors[tree.first_child[node] + branch]
            if raises and tree.branches[largest] and complete:
                as_raised = errors[largest] + change_with_siblings(
                    rows, work, settings, tree, trial, node, largest, spans
                )
            elif raises and tree.branches[largest]:
                push(trying, 0, largest, start, stop)
                as_raised, rows = errors_with(rows, work, settings, trial, trying, free, as_is + LENIENCE)
            errors[node] = as_is
            if as_leaf < min(as_is, as_raised) + LENIENCE:
                tree.branches[node], errors[node] = 0, as_leaf
            elif as_raised < as_is + LENIENCE:
                _take_test(tree, node, largest)
                raised[node] = True
                depth = push(waiting, depth, RECOUNT, node, free)
    return raised


@fused
def _are_units(rows: Rows, start: int, stop: int) -> bool:
    others = 0
    for at in range(np.uint64(start), np.uint64(stop)):
        others += rows.weights[at] != 1
    return others == 0


@fused
def _find_children(work: Work, tree: Tree, node: int, base: int) -> None:
    for branch in range(tree.branches[node]):
        work.sizes[branch] = tree.total[tree.first_child[node] + branch]
    lay_out(base, work.sizes, 0, child_shares(tree, node), work.starts, work.stops)


@inlined
def _with_blank_tallies(tree: Tree) -> Tree:
    """A tree that shares the tests of `tree`, for trying other rows on them."""
    used, classes = tree.used[0], tree.counts.shape[1]
    share, total, counts = np.empty(used), np.zeros(used), np.empty((used, classes))
    return Tree(
        tree.used,
        tree.branches,
        tree.first_child,
        tree.attribute,
        tree.test,
        tree.pivot,
        share,
        total,
        counts,
    )


@fused
def _largest_child(tree: Tree, node: int) -> int:
    """The last of those that tie."""
    largest = tree.first_child[node]
    for child in range(largest, largest + tree.branches[node]):
        if tree.total[child] > tree.total[largest] - TOLERANCE:
            largest = child
    return int(largest)


@fused
def _take_test(tree: Tree, node: int, child: int) -> None:
    tree.branches[node], tree.first_child[node] = tree.branches[child], tree.first_child[child]
    tree.attribute[node], tree.test[node] = tree.attribute[child], tree.test[child]
    tree.pivot[node] = tree.pivot[child]

"""Error-based pruning, from the leaves up: a subtree may become a leaf, or give way to its largest branch."""

import math

import numpy as np

from engine.arrays import Bools
from engine.kernel import fused, inlined, kernel
from engine.learners.c45.errors import LENIENCE, expected_errors
from engine.learners.c45.tally import child_shares, tally_fork, tally_leaf
from engine.learners.c45.work import Settings, Work
from engine.learners.trees.flat import TOLERANCE, Tree, branch_taken
from engine.learners.trees.partition import partition
from engine.learners.trees.rows import Rows, has_missing, rows_with_room, unsorted

# What is next to be done at a node. After a subtree is raised, its nodes have new rows to recount.
VISIT, RECOUNT, DECIDE = range(3)


@kernel
def prune(
    rows: Rows, work: Work, settings: Settings, tree: Tree, start: int, stop: int, raises: bool, raised: Bools
) -> None:
    """Marks in `raised` each node that gave way to its largest branch."""
    rows, complete = unsorted(rows), not has_missing(rows, settings.class_column)
    trial, errors = _with_blank_tallies(tree), np.zeros(tree.used[0])
    # A node's span is kept until it is decided, so each entry also says where free space begins.
    waiting = [(VISIT, 0, start, stop, stop)]
    while waiting:
        task, node, start, stop, free = waiting.pop()
        if task == RECOUNT and tree.branches[node] == 0:
            tally_leaf(rows, work, start, stop, tree, node)
            tree.first_child[node] = 0  # Its counts no longer come from a split that it once had.
        if tree.branches[node] == 0:
            errors[node] = expected_errors(tree, node, settings)
        elif task != DECIDE:
            waiting.append((DECIDE, node, start, stop, free))
            top = tally_fork(rows, work, start, stop, tree, node, free)
            if top > len(rows.weights):
                rows = rows_with_room(rows, top)
            partition(rows, start, stop, child_shares(tree, node), work.starts, work.stops)
            for branch in range(tree.branches[node] - 1, -1, -1):
                child, begin, end = tree.first_child[node] + branch, work.starts[branch], work.stops[branch]
                if task == VISIT and tree.branches[child] == 0:
                    errors[child] = expected_errors(tree, child, settings)
                else:
                    waiting.append((task, child, begin, end, end))
        else:
            as_leaf, as_is, as_raised = expected_errors(tree, node, settings), 0.0, math.inf
            for branch in range(tree.branches[node]):
                as_is += errors[tree.first_child[node] + branch]
            largest = _largest_child(tree, node)
            if raises and tree.branches[largest] and complete:
                change = _change_with_siblings(rows, work, settings, tree, trial, node, largest, start, stop)
                as_raised = errors[largest] + change
            elif raises and tree.branches[largest]:
                as_raised, rows = _errors_with(rows, work, settings, trial, largest, start, stop, free)
            errors[node] = as_is
            if as_leaf < min(as_is, as_raised) + LENIENCE:
                tree.branches[node], errors[node] = 0, as_leaf
            elif as_raised < as_is + LENIENCE:
                _take_test(tree, node, largest)
                raised[node] = True
                waiting.append((RECOUNT, node, start, stop, free))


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


@fused
def _change_with_siblings(
    rows: Rows,
    work: Work,
    settings: Settings,
    tree: Tree,
    trial: Tree,
    node: int,
    child: int,
    start: int,
    stop: int,
) -> float:
    """How many more errors are expected of a child's subtree once it gets its siblings' rows.

    With no values missing its own rows stay where they are, so only the leaves that gain rows change.
    """
    touched, count = rows.spare, 0
    for at in range(start, stop):
        row = rows.lists[0, at]
        if _next_node(rows, tree, node, row) == child:
            continue
        leaf = child
        while tree.branches[leaf]:
            leaf = _next_node(rows, tree, leaf, row)
        if trial.total[leaf] == 0 and rows.weights[at] > 0:
            touched[count], count, trial.total[leaf] = leaf, count + 1, tree.total[leaf]
            for label in range(tree.counts.shape[1]):
                trial.counts[leaf, label] = tree.counts[leaf, label]
        trial.total[leaf] += rows.weights[at]
        trial.counts[leaf, work.class_of[row]] += rows.weights[at]
    change = 0.0
    for place in range(count):
        leaf = int(np.int64(touched[place]))
        change += expected_errors(trial, leaf, settings) - expected_errors(tree, leaf, settings)
        trial.total[leaf] = 0.0
    return change


@fused
def _next_node(rows: Rows, tree: Tree, node: int, row: int) -> int:
    value = rows.columns[tree.attribute[node], row]
    return int(tree.first_child[node] + branch_taken(tree.test[node], tree.pivot[node], value))


@kernel
def _errors_with(
    rows: Rows, work: Work, settings: Settings, trial: Tree, root: int, start: int, stop: int, free: int
) -> tuple[float, Rows]:
    """The errors expected of the subtree at `root` if it had the rows `start:stop`."""
    errors = 0.0
    waiting = [(root, start, stop)]
    while waiting:
        node, start, stop = waiting.pop()
        if trial.branches[node] == 0:
            tally_leaf(rows, work, start, stop, trial, node)
            errors += expected_errors(trial, node, settings)
            continue
        top = tally_fork(rows, work, start, stop, trial, node, max(start, free))
        if top > len(rows.weights):
            rows = rows_with_room(rows, top)
        partition(rows, start, stop, child_shares(trial, node), work.starts, work.stops)
        for branch in range(trial.branches[node] - 1, -1, -1):
            waiting.append((trial.first_child[node] + branch, work.starts[branch], work.stops[branch]))
    return errors, rows

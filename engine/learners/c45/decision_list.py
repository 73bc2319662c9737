"""Separate and conquer: read a rule off each partial tree, and set aside the rows that it covers.

All the partial trees share one `Tree`. A rule is a path of nodes from a root to a leaf, and a list is
its rules' paths end to end.
"""

import numpy as np

from engine.arrays import Floats, Ints
from engine.kernel import fused, inner, kernel
from engine.learners.c45.partial import grow_partial
from engine.learners.c45.retrace import has_fractions, retrace
from engine.learners.c45.work import Settings, Table, Work, keep_first_branch, prepare
from engine.learners.trees.flat import MISSING, TOLERANCE, Tree, branch_taken, new_tree
from engine.learners.trees.rows import Rows, has_missing


@kernel
def learn_list(table: Table, settings: Settings) -> tuple[Tree, Ints, Floats]:
    """The tree, the paths and, if they were retraced, the counts to print."""
    rows, work, start, stop = prepare(table, settings.class_column)
    count, classes = len(work.class_of), len(work.kind_of_class)
    retraces = has_fractions(rows) or has_missing(rows, settings.class_column)
    tree, paths, shown = new_tree(64, classes), [0][:0], np.zeros((0, classes + 1))
    # The whole training set stays at the bottom of the lists, for placing thresholds.
    root = 0
    while True:
        tree, rows = grow_partial(rows, work, settings, tree, root, start, stop)
        path = _widest_path(tree, root, settings.least)
        for node in path:
            paths.append(node)
        if retraces:
            if len(shown) < tree.used[0]:
                shown = _lengthened(shown, len(tree.branches))
            _keep_only(tree, path)
            retrace(rows, work, tree, root, start, stop, np.zeros(tree.used[0], np.bool_), shown)
        if len(path) == 1:
            return tree, np.array(paths), shown
        start, stop = count, _set_aside(rows, work, start, stop, tree, path)
        root = tree.used[0]
        tree.used[0] += 1


@inner
def _lengthened(table: Floats, length: int) -> Floats:
    longer = np.zeros((length, table.shape[1]))
    for row in range(len(table)):
        for column in range(table.shape[1]):
            longer[row, column] = table[row, column]
    return longer


@fused
def _keep_only(tree: Tree, path: Ints) -> None:
    """Make plain leaves of the branches off a path, so that no time goes on retracing them."""
    for step in range(len(path) - 1):
        for child in range(
            tree.first_child[path[step]], tree.first_child[path[step]] + tree.branches[path[step]]
        ):
            if child != path[step + 1]:
                tree.branches[child] = tree.first_child[child] = 0


@inner
def _widest_path(tree: Tree, root: int, least: float) -> Ints:
    """The path to the explored leaf that covers most."""
    size = tree.used[0] - root
    widths, towards = np.zeros(size), np.zeros(size, np.int64)
    for node in range(root + size - 1, root - 1, -1):  # Children come after their parents.
        if tree.branches[node] == 0:
            widths[node - root] = tree.total[node]
        for child in range(tree.first_child[node], tree.first_child[node] + tree.branches[node]):
            if (
                tree.total[child] > least - TOLERANCE
                and widths[child - root] > widths[node - root] + TOLERANCE
            ):
                widths[node - root], towards[node - root] = widths[child - root], child
    path, length = np.full(size, root), 1
    while towards[path[length - 1] - root]:
        path[length] = towards[path[length - 1] - root]
        length += 1
    return path[:length]


@fused
def _set_aside(rows: Rows, work: Work, start: int, stop: int, tree: Tree, path: Ints) -> int:
    """Put what a rule leaves of each row just above the training set, and return where that stops."""
    kept = 0
    for at in range(start, stop):
        row = rows.lists[0, at]
        covered, _ = _coverage(tree, path, rows.columns[:, row])
        rows.weight_of[row] = rows.weights[at] * (1 - covered)
        rows.branch_of[row] = 1 - covered <= TOLERANCE
        kept += 1 - rows.branch_of[row]
    return keep_first_branch(rows, work, start, stop, kept)


@fused
def _coverage(tree: Tree, path: Ints, values: Floats) -> tuple[float, float]:
    """How much of a row a rule covers, multiplied up from the leaf and down from the root, as Weka does."""
    upwards, downwards = 1.0, 1.0
    for step in range(len(path) - 1):
        node, child = path[step], path[step + 1]
        branch = branch_taken(tree.test[node], tree.pivot[node], values[tree.attribute[node]])
        if branch == MISSING:
            downwards *= tree.share[child]
        elif tree.first_child[node] + branch != child:
            return 0.0, 0.0
    for step in range(len(path) - 1, 0, -1):
        if np.isnan(values[tree.attribute[path[step - 1]]]):
            upwards *= tree.share[path[step]]
    return upwards, downwards


@kernel
def apply_list(tree: Tree, paths: Ints, stops: Ints, values: Floats) -> Floats:
    """Each rule answers for as much of a row as it covers, and passes the rest on."""
    result = np.zeros((len(values), tree.counts.shape[1]))
    for row in range(len(values)):
        rest, start = 1.0, 0
        for stop in stops:
            covered, reach = _coverage(tree, paths[start:stop], values[row])
            leaf, start = paths[stop - 1], stop
            if covered > TOLERANCE and tree.total[leaf] >= TOLERANCE:
                for label in range(result.shape[1]):
                    result[row, label] += rest * (reach * (tree.counts[leaf, label] / tree.total[leaf]))
                rest *= 1 - covered
                if rest <= TOLERANCE:
                    break
    return result

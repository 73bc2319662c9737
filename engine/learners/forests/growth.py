"""Grow a tree from the top, depth first. Each node's `counts` is its tally.

For a numeric class, the squares in it are replaced by the scatter of the node's own rows.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.kernel import fused, inlined
from engine.learners.forests.choice import NO_SPLIT, Node, Rules, Search, choose_split
from engine.learners.forests.splits import Split, countable
from engine.learners.forests.tallies import (
    SQUARES,
    Target,
    add_all,
    clear,
    copy_present,
    narrowed,
    scatter,
    total_of,
)
from engine.learners.trees.flat import BELOW, EACH_LABEL, TOLERANCE, Tree, branch_out
from engine.learners.trees.partition import lay_out, partition
from engine.learners.trees.rows import RowLists, Rows, open_node, route, unsorted


class Waiting(NamedTuple):
    """By node, its span, depth and whether it is countable; the nodes to visit; a size for each branch."""

    starts: Ints
    stops: Ints
    depths: Ints
    counted: Ints
    stack: Ints
    sizes: Ints


# Pasted in: each function that merely calls this one would have all of it optimised again, for seconds.
@inlined
def grow(
    search: Search, rules: Rules, rows: Rows, count: int, tree: Tree, waiting: Waiting, state: Ints
) -> bool:
    """Grow `tree` afresh from the first `count` rows. False if the tree or the rows ran out of room."""
    target = search.target
    waiting.starts[0], waiting.stops[0], waiting.depths[0], waiting.stack[0] = 0, count, 0, 0
    open_node(rows, waiting.starts[0], count)
    clear(tree.counts[:1])
    add_all(target, tree.counts[0], rows.lists[0, :count], rows.weight_of)
    tree.used[0], tree.branches[0], tree.total[0] = 1, 0, total_of(target, tree.counts[0])
    least_variance = (
        rules.least_variance * (scatter(tree.counts[0]) / tree.total[0]) if target.numeric else 0.0
    )
    height, waiting.counted[0] = 1, False
    while height:
        height -= 1
        node = waiting.stack[height]
        start, stop, total = waiting.starts[node], waiting.stops[node], tree.total[node]
        if start == stop or (not target.numeric and _is_pure(tree.counts[node], total)):
            continue
        span = rows.lists[0, start:stop]
        # Below a countable node, no row's weight changes.
        if not waiting.counted[node]:
            open_node(rows, start, stop)
            waiting.counted[node] = countable(target, search.complete, span, rows.weight_of)
        if target.numeric:
            tree.counts[node, SQUARES] = _scatter_of(target, search.trial.moving, span, rows.weight_of)
            if tree.counts[node, SQUARES] / total < least_variance:
                continue
        if total < 2 * rules.least_weight or waiting.depths[node] == rules.deepest:
            continue
        local = narrowed(target, tree.counts[node], search.present)
        opened = Node(start, stop, tree.counts[node], waiting.counted[node] != 0)
        attribute, threshold = choose_split(search, rules, local, rows, opened, state)
        if attribute == NO_SPLIT:
            continue
        labels = search.label_counts[attribute]
        branches = labels or 2
        if _heavy_branches(local, search.best.tallies[:branches], rules.least_branch) < 2:
            continue
        if tree.used[0] + branches > len(tree.branches):
            return False
        branch_out(tree, node, attribute, EACH_LABEL if labels else BELOW, threshold, branches)
        _fill_children(search.best, local, tree, node, waiting)
        if opened.counted and not labels:
            _cut_in_two(rows.columns[attribute], span, tree, node, waiting)
        elif not _deal_out(rows, tree, node, waiting, opened.counted):
            return False
        for branch in range(branches - 1, -1, -1):
            waiting.stack[height] = tree.first_child[node] + branch
            height += 1
    return True


@fused
def _fill_children(split: Split, target: Target, tree: Tree, node: int, waiting: Waiting) -> None:
    first, count = tree.first_child[node], tree.branches[node]
    clear(tree.counts[first : first + count])
    copy_present(target, split.tallies[:count], tree.counts[first:])
    for branch in range(count):
        child = first + branch
        tree.total[child], tree.share[child] = total_of(target, split.tallies[branch]), split.shares[branch]
        tree.branches[child] = 0
        waiting.depths[child], waiting.counted[child] = waiting.depths[node] + 1, waiting.counted[node]


@fused
def _deal_out(rows: Rows, tree: Tree, node: int, waiting: Waiting, counted: bool) -> bool:
    first, last = tree.first_child[node], tree.first_child[node] + tree.branches[node]
    start, stop = waiting.starts[node], waiting.stops[node]
    shares, starts, stops = tree.share[first:last], waiting.starts[first:last], waiting.stops[first:last]
    missing = route(rows, start, stop, tree, node, waiting.sizes)
    if lay_out(start, waiting.sizes, missing, shares, starts, stops) > len(rows.weights):
        return False
    # Countable rows need no sorted lists.
    partition(unsorted(rows) if counted else rows, start, stop, shares, starts, stops)
    return True


@fused
def _cut_in_two(column: Floats, span: RowLists, tree: Tree, node: int, waiting: Waiting) -> None:
    """As `_deal_out`, for rows whose order doesn't matter."""
    threshold, first, above = tree.pivot[node], tree.first_child[node], np.uint64(0)
    for place in range(len(span)):
        row = span[place]
        span[place] = span[above]
        span[above] = row
        above += np.uint64(column[row] >= threshold)
    middle = waiting.starts[node] + np.int64(above)
    waiting.starts[first + 1], waiting.stops[first + 1] = waiting.starts[node], middle
    waiting.starts[first], waiting.stops[first] = middle, waiting.stops[node]


@fused
def _is_pure(tally: Floats, total: float) -> bool:
    heaviest = 0.0
    for label in range(len(tally)):
        heaviest = max(heaviest, tally[label])
    return total - heaviest < TOLERANCE


@fused
def _scatter_of(target: Target, spare: Floats, span: RowLists, weight_of: Floats) -> float:
    clear(spare)
    add_all(target, spare[0], span, weight_of)
    return scatter(spare[0])


@fused
def _heavy_branches(target: Target, tallies: Floats, least: float) -> int:
    heavy = 0
    for branch in range(len(tallies)):
        heavy += total_of(target, tallies[branch]) >= least
    return heavy

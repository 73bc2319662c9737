"""Grow a tree from the top, depth first. Each node's `counts` is its tally.

For a numeric class, the squares in it are replaced by the scatter of the node's own rows.
"""

from typing import NamedTuple

from engine.arrays import Floats, Ints
from engine.kernel import inlined, lean
from engine.learners.forests.choice import NO_SPLIT, Rules, Search, choose_split
from engine.learners.forests.tallies import SQUARES, Target, add_all, clear, scatter, total_of
from engine.learners.trees.flat import BELOW, EACH_LABEL, TOLERANCE, Tree, branch_out
from engine.learners.trees.partition import lay_out, partition
from engine.learners.trees.rows import RowLists, Rows, open_node, route


class Waiting(NamedTuple):
    """By node, its span of rows and its depth; the stack of nodes to visit; and a cell for each branch."""

    starts: Ints
    stops: Ints
    depths: Ints
    stack: Ints
    sizes: Ints


@lean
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
    height = 1
    while height:
        height -= 1
        node = waiting.stack[height]
        start, stop, total = waiting.starts[node], waiting.stops[node], tree.total[node]
        if start == stop or (not target.numeric and _is_pure(tree.counts[node], total)):
            continue
        open_node(rows, start, stop)
        if target.numeric:
            spread = _scatter_of(target, search.trial.moving, rows.lists[0, start:stop], rows.weight_of)
            tree.counts[node, SQUARES] = spread
            if spread / total < least_variance:
                continue
        if total < 2 * rules.least_weight or waiting.depths[node] == rules.deepest:
            continue
        attribute, threshold = choose_split(search, rules, rows, start, stop, tree.counts[node], state)
        if attribute == NO_SPLIT:
            continue
        labels = search.label_counts[attribute]
        branches = labels or 2
        if _heavy_branches(target, search.best.tallies[:branches], rules.least_branch) < 2:
            continue
        if tree.used[0] + branches > len(tree.branches):
            return False
        branch_out(tree, node, attribute, EACH_LABEL if labels else BELOW, threshold, branches)
        if not _fill_children(search, rows, tree, node, waiting):
            return False
        for branch in range(branches - 1, -1, -1):
            waiting.stack[height] = tree.first_child[node] + branch
            height += 1
    return True


@inlined
def _fill_children(search: Search, rows: Rows, tree: Tree, node: int, waiting: Waiting) -> bool:
    first, last = tree.first_child[node], tree.first_child[node] + tree.branches[node]
    for child in range(first, last):
        tally = search.best.tallies[child - first]
        for cell in range(len(tally)):
            tree.counts[child, cell] = tally[cell]
        tree.total[child], tree.share[child] = (
            total_of(search.target, tally),
            search.best.shares[child - first],
        )
        tree.branches[child], waiting.depths[child] = 0, waiting.depths[node] + 1
    start, stop = waiting.starts[node], waiting.stops[node]
    shares, starts, stops = tree.share[first:last], waiting.starts[first:last], waiting.stops[first:last]
    missing = route(rows, start, stop, tree, node, waiting.sizes)
    if lay_out(start, waiting.sizes, missing, shares, starts, stops) > len(rows.weights):
        return False
    partition(rows, start, stop, shares, starts, stops)
    return True


@lean
def _is_pure(tally: Floats, total: float) -> bool:
    heaviest = 0.0
    for label in range(len(tally)):
        heaviest = max(heaviest, tally[label])
    return total - heaviest < TOLERANCE


@lean
def _scatter_of(target: Target, spare: Floats, span: RowLists, weight_of: Floats) -> float:
    clear(spare)
    add_all(target, spare[0], span, weight_of)
    return scatter(spare[0])


@lean
def _heavy_branches(target: Target, tallies: Floats, least: float) -> int:
    heavy = 0
    for branch in range(len(tallies)):
        heavy += total_of(target, tallies[branch]) >= least
    return heavy

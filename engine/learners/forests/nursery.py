"""Grows any number of trees from rows of one dataset, which is prepared only once."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.kernel import kernel
from engine.learners.forests.choice import Rules, Search, Sorter
from engine.learners.forests.counting import counter_for, place_rows
from engine.learners.forests.growth import Waiting, grow
from engine.learners.forests.splits import countable, split_for
from engine.learners.forests.tallies import predictors, target_of
from engine.learners.trees.flat import Tree, copy_node, new_tree
from engine.learners.trees.rows import Rows
from engine.lines import Line
from engine.sorting import PENDING, sorted_rows


class Nursery:
    def __init__(self, data: Dataset, line: Line, rules: Rules) -> None:
        self.data, self.line, self._rules = data, line, rules
        self._predictors = predictors(data)
        self._numeric = self._predictors[data.label_counts[self._predictors] == 0]
        self._columns = np.ascontiguousarray(data.values.T)
        self.target = target = target_of(data)
        complete = ~np.isnan(self._columns[self._predictors]).any(axis=0)
        placed = self._numeric[:0] if target.numeric else self._numeric
        ranks = data.ranks if len(placed) else np.empty((0, 0), np.int64)
        branches = int(data.label_counts[self._predictors].max(initial=2))
        self._search = Search(
            target,
            data.label_counts,
            complete,
            place_rows(ranks, self._columns, target.classes, placed),
            self._predictors.copy(),
            split_for(branches, target.width),
            split_for(branches, target.width),
            counter_for(len(data), target.width),
            Sorter(np.empty(len(data)), np.empty(len(data), np.int64), np.empty(PENDING, np.int64)),
        )
        self._weight_of = np.empty(len(data))
        # Two-way splits of whole rows make under two nodes a row. Others can make any number.
        self._make_room(len(data) * (2 if complete.all() and branches == 2 else 6) + branches, lists=1)

    def grow(self, rows: Ints, weights: Floats, state: Ints) -> Tree:
        """A tree from these rows, in this order. Copies of a row must have equal weights."""
        lists = [rows]
        if not self._rules.tries and not self._countable(rows, weights):
            # Every attribute is tried at every node, so each is sorted now and kept in order.
            lists += [rows[sorted_rows(self._columns[attribute, rows])] for attribute in self._numeric]
        if len(lists) != len(self._rows.lists) or len(rows) > len(self._rows.weights):
            self._make_room(max(len(rows), len(self._rows.weights)), len(lists))
        while True:
            self._rows.lists[:, : len(rows)] = lists
            self._rows.weights[: len(rows)] = weights
            self._search.candidates[:] = self._predictors
            if grow(
                self._search, self._rules, self._rows, len(rows), self._tree, self._waiting, state.copy()
            ):
                return _trimmed(self._tree)
            self._make_room(4 * len(self._rows.weights), len(lists))

    def _countable(self, rows: Ints, weights: Floats) -> bool:
        self._weight_of[rows] = weights
        return countable(self.target, self._search.complete, rows.astype(np.uint32), self._weight_of)

    def _make_room(self, room: int, lists: int) -> None:
        list_of = np.zeros(len(self._columns), np.int64)
        list_of[self._numeric[: lists - 1]] = np.arange(1, lists)
        self._rows = Rows(
            lists=np.empty((lists, room), np.uint32),
            weights=np.empty(room),
            list_of=list_of,
            columns=self._columns,
            weight_of=self._weight_of,
            branch_of=np.empty(len(self._weight_of), np.int32),
            spare=np.empty(room, np.uint32),
        )
        self._tree = new_tree(room, self.target.width)
        self._waiting = Waiting(*np.empty((5, room), np.int64))
        sorter = Sorter(np.empty(room), np.empty(room, np.int64), self._search.sorter.pending)
        self._search = self._search._replace(sorter=sorter)


@kernel
def _trimmed(tree: Tree) -> Tree:
    exact = new_tree(tree.used[0], tree.counts.shape[1])
    exact.used[0] = tree.used[0]
    for node in range(tree.used[0]):
        copy_node(tree, node, exact, node)
    return exact

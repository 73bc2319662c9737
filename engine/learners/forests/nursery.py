"""Grows any number of trees from rows of one dataset, which is prepared only once."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.kernel import kernel
from engine.learners.forests.choice import Rules, Search, sort_span, sorter_for
from engine.learners.forests.counting import counter_for, place_rows
from engine.learners.forests.growth import Waiting, grow
from engine.learners.forests.model import node_answers
from engine.learners.forests.splits import countable, split_for
from engine.learners.forests.tallies import predictors, target_of
from engine.learners.trees.flat import Tree, copy_node, new_tree
from engine.learners.trees.rows import Rows
from engine.lines import Line


class Ground(NamedTuple):
    search: Search
    rules: Rules
    predictors: Ints
    rows: Rows
    tree: Tree
    waiting: Waiting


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
        search = Search(
            target,
            data.label_counts,
            complete,
            place_rows(ranks, self._columns, target.classes, placed),
            self._predictors.copy(),
            split_for(branches, target.width),
            split_for(branches, target.width),
            counter_for(len(data), target.width),
            sorter_for(len(data)),
            target.present.copy(),
        )
        # Two-way splits of whole rows make under two nodes a row. Others can make any number.
        room = len(data) * (2 if complete.all() and branches == 2 else 3) + branches
        self._ground = self._with_room(search, room)

    def grow(self, rows: Ints, weights: Floats, state: Ints) -> tuple[Tree, Floats]:
        """A tree from these rows in this order, and what each of its nodes predicts.

        There are no more rows than the dataset has, and copies of a row have equal weights.
        """
        while True:
            tree, answers = _plant(self._ground, rows, weights, state)
            if len(answers):
                return tree, answers
            self._ground = self._with_room(self._ground.search, 4 * len(self._ground.rows.weights))

    def _with_room(self, search: Search, room: int) -> Ground:
        # A tree that tries every attribute at every node sorts each one once, and keeps it in order.
        presorted = self._numeric[:0] if self._rules.tries else self._numeric
        list_of = np.zeros(len(self._columns), np.int64)
        list_of[presorted] = np.arange(1, len(presorted) + 1)
        rows = Rows(
            lists=np.empty((len(presorted) + 1, room), np.uint32),
            weights=np.empty(room),
            list_of=list_of,
            columns=self._columns,
            weight_of=np.empty(len(self.data)),
            branch_of=np.empty(len(self.data), np.int32),
            spare=np.empty(len(self.data) + 1, np.uint32),
        )
        waiting = Waiting(*np.empty((len(Waiting._fields), room), np.int64))
        return Ground(search, self._rules, self._predictors, rows, new_tree(room, self.target.width), waiting)


@kernel
def _plant(ground: Ground, sample: Ints, weights: Floats, state: Ints) -> tuple[Tree, Floats]:
    """No answers come back if there was too little room."""
    search, rows, count = ground.search, ground.rows, len(sample)
    for place in range(count):
        rows.lists[0, place] = sample[place]
        rows.weights[place] = rows.weight_of[sample[place]] = weights[place]
    for place in range(len(ground.predictors)):
        search.candidates[place] = ground.predictors[place]
    if len(rows.lists) > 1 and not countable(
        search.target, search.complete, rows.lists[0, :count], rows.weight_of
    ):
        for attribute in ground.predictors:
            if rows.list_of[attribute]:
                span = rows.lists[rows.list_of[attribute], :count]
                for place in range(count):
                    span[place] = sample[place]
                sort_span(search.sorter, rows.columns[attribute], span)
    if not grow(search, ground.rules, rows, count, ground.tree, ground.waiting, state.copy()):
        return ground.tree, np.empty((0, 0))
    tree = new_tree(ground.tree.used[0], search.target.width)
    tree.used[0] = ground.tree.used[0]
    for node in range(tree.used[0]):
        copy_node(ground.tree, node, tree, node)
    return tree, node_answers(tree, search.target.numeric, tree.counts, 0.0)

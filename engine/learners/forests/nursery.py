"""Grows any number of trees from rows of one dataset, which is prepared only once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.kernel import fused, lean
from engine.learners.forests.choice import Rules, Search, sort_span, sorter_for
from engine.learners.forests.counting import counter_for, place_rows
from engine.learners.forests.grove import Grove, bare_grove, tree_at
from engine.learners.forests.growth import Waiting, grow
from engine.learners.forests.model import fill_answers
from engine.learners.forests.splits import countable, split_for
from engine.learners.forests.sweep import sweep_room
from engine.learners.forests.tallies import predictors, target_of
from engine.learners.forests.training import Sample
from engine.learners.trees.rows import Rows
from engine.lines import Line


class Ground(NamedTuple):
    search: Search
    rules: Rules
    predictors: Ints
    rows: Rows
    waiting: Waiting


class Nursery:
    def __init__(self, data: Dataset, line: Line, rules: Rules) -> None:
        self.data, self.line, self._rules = data, line, rules
        self._predictors = predictors(data)
        self._numeric = self._predictors[data.label_counts[self._predictors] == 0]
        self._columns = np.ascontiguousarray(data.values.T)
        self.target = target = target_of(data)
        complete = np.asarray(~np.isnan(self._columns[self._predictors]).any(axis=0))
        placed = self._numeric[:0] if target.numeric else self._numeric
        ranks = data.ranks if len(placed) else np.empty((0, 0), np.int64)
        branches = int(data.label_counts[self._predictors].max(initial=2))
        search = Search(
            target,
            data.label_counts,
            complete,
            place_rows(ranks, self._columns, target.classes, placed),
            self._predictors.copy(),
            split_for(branches, target.width, sweep_room(len(data), target.width)),
            split_for(branches, target.width, np.empty(0)),
            counter_for(len(data), target.width),
            sorter_for(len(data)),
            target.present.copy(),
        )
        # Two-way splits of whole rows make under two nodes a row. Others can make any number.
        room = len(data) * (2 if complete.all() and branches == 2 else 3) + branches
        self._ground = self._with_room(search, room)

    def grow(self, samples: Sequence[Sample], states: Sequence[Ints], initial: float = 0.0) -> Grove:
        """A tree from each sample's rows, in their order. Its answers add `initial` to each class's count.

        A sample has no more rows than the dataset, and copies of a row have equal weights.
        """
        rows = np.concatenate([sample.rows for sample in samples])
        weights = np.concatenate([sample.weights for sample in samples])
        counts = np.array([len(sample.rows) for sample in samples])
        while True:
            room = len(self._ground.rows.weights)
            grove = bare_grove(len(samples), room * len(samples), self.target.width, self.data.class_count)
            if _plant_all(self._ground, rows, weights, counts, np.array(states), initial, grove):
                return grove.trimmed()
            self._ground = self._with_room(self._ground.search, 4 * room)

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
        return Ground(search, self._rules, self._predictors, rows, waiting)


@lean
def _plant_all(
    ground: Ground, rows: Ints, weights: Floats, counts: Ints, states: Ints, initial: float, grove: Grove
) -> bool:
    """False if there was too little room."""
    start = root = 0
    for index, count in enumerate(counts):
        _sow(ground, rows[start : start + count], weights[start : start + count])
        # Growing sets the tree's true size.
        grove.roots[index], grove.sizes[index] = root, len(ground.rows.weights)
        tree, answers = tree_at(grove, index)
        if not grow(ground.search, ground.rules, ground.rows, count, tree, ground.waiting, states[index]):
            return False
        fill_answers(tree, ground.search.target.numeric, tree.counts[: tree.used[0]], initial, answers)
        start, root = start + count, root + tree.used[0]
    return True


@fused
def _sow(ground: Ground, sample: Ints, weights: Floats) -> None:
    """Make `sample` the root's rows."""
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

"""Choose a node's split, from all the attributes or from a few drawn at random (Breiman, 2001)."""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.kernel import fused, inlined, lean
from engine.learners.forests.counting import Counter, Places
from engine.learners.forests.splits import Split, judge_counted, judge_labels, judge_sorted
from engine.learners.forests.tallies import Counts, Target, class_entropy, copy_present, total_of
from engine.learners.trees.entropy import LN2
from engine.learners.trees.flat import TOLERANCE
from engine.learners.trees.rows import RowLists, Rows
from engine.random import next_int
from engine.sorting import LAST, PENDING, quicksort

NO_SPLIT = -1


class Rules(NamedTuple):
    tries: int
    """How many attributes to draw at a node. With 0, all are tried in order."""
    random_ties: bool
    """Whether the first attribute drawn wins a tie, and not the first in the dataset."""
    recounts: bool
    """Whether a nominal attribute's rows are all shared out from its first missing value on, so that some
    count twice. Weka's RandomTree does this when the class is numeric."""
    least_weight: float
    """A node needs twice this to be split."""
    least_branch: float
    """A split needs two branches of this weight."""
    least_variance: float
    """The part of the root's variance that a node needs to be split."""
    deepest: int
    """The greatest depth, or -1."""


class Sorter(NamedTuple):
    keys: Floats
    rows: Ints
    room: Ints


def sorter_for(count: int) -> Sorter:
    return Sorter(np.empty(count), np.empty(count, np.int64), np.empty(PENDING, np.int64))


class Search(NamedTuple):
    """What is known about the data, and the space in which its splits are judged."""

    target: Target
    label_counts: Ints
    complete: Bools
    """Whether each instance has all its values."""
    places: Places
    candidates: Ints
    """The attributes that may be tested. Drawing shuffles them, and the next node starts from that order."""
    trial: Split
    best: Split
    counter: Counter
    sorter: Sorter
    present: Counts


class Node(NamedTuple):
    start: int
    stop: int
    tally: Floats
    counted: bool
    """Whether its rows are `countable`."""


@inlined
def choose_split(
    search: Search, rules: Rules, target: Target, rows: Rows, node: Node, state: Ints
) -> tuple[int, float]:
    """The attribute and threshold for an opened node. `search.best` gets its tallies and shares."""
    trial, weight_of = search.trial, rows.weight_of
    total, prior = total_of(target, node.tally), 0.0
    if node.counted:
        total, prior = _start_counting(search.counter, target, node.tally, trial.moving)
    most, chosen, chosen_threshold = -math.inf, NO_SPLIT, math.nan
    for tried in range(len(search.candidates)):
        if rules.tries and tried >= rules.tries and most > TOLERANCE:
            break
        attribute = _draw(search.candidates, tried, state) if rules.tries else search.candidates[tried]
        labels, column = search.label_counts[attribute], rows.columns[attribute]
        span = rows.lists[0 if node.counted else rows.list_of[attribute], node.start : node.stop]
        if labels:
            gain = judge_labels(target, trial, column, labels, span, weight_of, rules.recounts)
            threshold = math.nan
        elif node.counted:
            gain, threshold = judge_counted(
                target, trial, search.counter, search.places, attribute, span, weight_of, total, prior, most
            )
        else:
            if rows.list_of[attribute] == 0:
                sort_span(search.sorter, column, span)
            gain, threshold = judge_sorted(target, trial, column, span, weight_of, most * total * LN2)
        if gain > most or (gain == most and attribute < chosen and not rules.random_ties):
            most, chosen, chosen_threshold = gain, attribute, threshold
            copy_present(target, trial.tallies[: labels or 2], search.best.tallies)
            for branch in range(labels or 2):
                search.best.shares[branch] = trial.shares[branch]
    return chosen if most > TOLERANCE else NO_SPLIT, chosen_threshold


@fused
def _start_counting(counter: Counter, target: Target, tally: Floats, spare: Floats) -> tuple[float, float]:
    """A countable node's weight and entropy."""
    for label in target.present:
        # Fractions that went down other branches may have left a rounding error in the tally.
        counter.totals[label] = tally[label] + 0.5
        spare[0, label] = counter.totals[label]
    return total_of(target, spare[0]), class_entropy(target, spare[:1])


@fused
def _draw(candidates: Ints, drawn: int, state: Ints) -> int:
    last = len(candidates) - drawn - 1
    pick = next_int(state, last + 1)
    candidates[pick], candidates[last] = candidates[last], candidates[pick]
    return int(candidates[last])


@lean
def sort_span(sorter: Sorter, column: Floats, span: RowLists) -> None:
    """Sort in place, so that the order of equal values depends on every earlier sort, as in Weka."""
    for place in range(len(span)):
        value = column[span[place]]
        sorter.keys[place], sorter.rows[place] = LAST if np.isnan(value) else value, span[place]
    quicksort(sorter.keys, sorter.rows, len(span), sorter.room)
    for place in range(len(span)):
        span[place] = sorter.rows[place]

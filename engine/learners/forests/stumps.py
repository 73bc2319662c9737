"""The search for a stump.

Weka sorts the rows by each numeric attribute in turn, and the order that this leaves equal values in decides
how fractions add up. That chain of sorts is slow, so a first search borrows the whole dataset's orders. It
says whether rounding could matter, and which attributes a second search, with the chain, would need to try.
"""

import math

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.kernel import fused, inner, kernel
from engine.learners.forests.stump_tests import (
    FAILS,
    LACKS,
    PASSES,
    ROUNDING,
    best_label,
    best_threshold,
    pool_labels,
    tally_known,
)
from engine.learners.forests.table import Table, most_branches, weights_by_row
from engine.learners.forests.tallies import (
    SQUARES,
    SUM,
    WEIGHT,
    Target,
    add_all,
    copy,
    likeliest,
    tally_labels,
    total_of,
    with_classes,
)
from engine.learners.trees.orders import new_sorter, sort_span
from engine.learners.trees.rows import RowLists, known_rows
from engine.learners.trees.runs import new_runs

# Where rounding may have made a stump differ from Weka's. Its choice includes each branch's likeliest class.
NOWHERE, IN_LAST_BITS, IN_CHOICE = range(3)


@kernel
def best_stump(
    table: Table, sample: Ints, weights: Floats, candidates: Ints, orders: RowLists, chained: bool
) -> tuple[int, float, Floats, Ints, int]:
    """The attribute, its label or threshold, the answers, the attributes that came near it, and the doubt."""
    width, rows, weight_of = (
        table.target.width,
        sample.astype(np.uint32),
        weights_by_row(table, sample, weights),
    )
    drawn, merged, whole = _merged(table, rows, weights)
    target = with_classes(table.target, table.target.present, whole)
    best, trial, moving, everything = (
        np.zeros((3, width)),
        np.zeros((3, width)),
        np.zeros((3, width)),
        np.zeros((3, width)),
    )
    known, by_label = np.empty((1, width)), np.empty((most_branches(table) + 1, width))
    runs, borrowed, lefts = (
        new_runs(len(rows), width),
        np.empty(len(rows) + 1, np.uint32),
        np.empty(len(candidates)),
    )
    add_all(target, everything[FAILS], rows, weight_of)
    least, chosen, chosen_pivot, close, sorts = math.inf, -1, 0.0, True, False
    for place, attribute in enumerate(candidates):
        column, labels, turn = (
            table.columns[attribute],
            table.label_counts[attribute],
            _turn(table, attribute, chained),
        )
        before, sorts = orders[turn] if chained else rows, sorts or not labels
        if labels:
            tally_labels(target, table.codes[attribute], before, weight_of, by_label[: labels + 1])
            pool_labels(by_label[: labels + 1], moving)
            copy(moving[FAILS:LACKS], known)
            left, pivot, near = best_label(target, by_label[:labels], known[0], moving, trial)
        else:
            order = orders[turn + 1] if chained else borrowed[: _borrow(orders[turn], drawn, borrowed)]
            if chained or math.isnan(column[order[-1]]):
                tally_known(target, column, before, weight_of, moving)
            else:
                copy(everything, moving)
            copy(moving[FAILS:LACKS], known)
            order, weighed = order[: known_rows(column, order)], weight_of if chained else merged
            left, pivot, near = best_threshold(target, column, order, weighed, moving, trial, runs, least)
        lefts[place] = left
        if left < least or chosen < 0:
            least, chosen, chosen_pivot, close = left, attribute, pivot, near
            copy(trial, best)
            if not _any_missing(column, rows):
                copy(known, best[LACKS:])
    rivals = _rivals(
        candidates, lefts, least + ROUNDING * (everything[FAILS, SQUARES] if target.numeric else 1.0)
    )
    doubt = NOWHERE
    if sorts and not whole:
        doubt = (
            IN_CHOICE
            if target.numeric or close or len(rivals) > 1 or _undecided(target, best)
            else IN_LAST_BITS
        )
    return chosen, chosen_pivot, _answers(target, best, everything[FAILS], least < math.inf), rivals, doubt


@kernel
def extend_chain(columns: Floats, attributes: Ints, chain: RowLists) -> None:
    """Each order after the first becomes the one before it, sorted by the next of `attributes`."""
    sorter = new_sorter(chain.shape[1])
    for turn, attribute in enumerate(attributes):
        for place in range(chain.shape[1]):
            chain[turn + 1, place] = chain[turn, place]
        sort_span(sorter, columns[attribute], chain[turn + 1])


@kernel
def stump_answers(values: Floats, column: int, nominal: bool, pivot: float, answers: Floats) -> Floats:
    result = np.empty((len(values), answers.shape[1]))
    for row in range(len(values)):
        value = values[row, column]
        branch = LACKS if math.isnan(value) else int(value != pivot if nominal else value > pivot)
        for cell in range(answers.shape[1]):
            result[row, cell] = answers[np.uint64(branch), cell]
    return result


@inner
def _merged(table: Table, rows: RowLists, weights: Floats) -> tuple[Bools, Floats, bool]:
    """Whether each of the table's rows is among these, its weight with its copies', and if all are whole."""
    drawn, merged = np.zeros(len(table.complete), np.bool_), np.zeros(len(table.complete))
    total, whole = 0.0, not table.target.numeric
    for place in range(len(rows)):
        drawn[rows[place]] = True
        merged[rows[place]] += weights[place]
        total, whole = total + weights[place], whole & (weights[place] == np.floor(weights[place]))
    return drawn, merged, whole and total < len(table.target.whole_logs)


@fused
def _turn(table: Table, attribute: int, chained: bool) -> int:
    """How many numeric attributes come before this one. A chain doesn't sort by the class."""
    turn = 0
    for other in range(attribute):
        turn += table.label_counts[other] == 0
    return turn - (chained and table.target.numeric and table.class_column < attribute)


@fused
def _borrow(order: RowLists, drawn: Bools, into: RowLists) -> int:
    count = np.uint64(0)
    for place in range(len(order)):
        into[count] = row = order[place]
        count += np.uint64(drawn[row])
    return int(np.int64(count))


@fused
def _any_missing(column: Floats, rows: RowLists) -> bool:
    missing = False
    for place in range(len(rows)):
        missing |= math.isnan(column[rows[place]])
    return missing


@inner
def _rivals(candidates: Ints, lefts: Floats, most: float) -> Ints:
    rivals, count = np.empty(len(candidates), np.int64), 0
    for place in range(len(candidates)):
        rivals[count] = candidates[place]
        count += not lefts[place] > most
    return rivals[:count]


@fused
def _undecided(target: Target, tallies: Floats) -> bool:
    """Whether any branch's likeliest class leads by no more than rounding might account for."""
    lead, contenders = ROUNDING * (total_of(target, tallies[PASSES]) + total_of(target, tallies[FAILS])), 0
    for tally in tallies:
        most = tally[likeliest(tally, 0.0)]
        for weight in tally:
            contenders += weight >= most - lead
    return contenders > len(tallies)


@inner
def _answers(target: Target, tallies: Floats, everything: Floats, found: bool) -> Floats:
    """An empty branch has the mean of all the rows, or the probabilities of those that lack the value."""
    answers = np.zeros((len(tallies), 1 if target.numeric else target.width))
    for branch in range(len(tallies)):
        if not target.numeric:
            tally = tallies[branch if total_of(target, tallies[branch]) else LACKS]
            for label in range(target.width if total_of(target, tally) else 0):
                answers[branch, label] = tally[label] / total_of(target, tally)
        elif found:  # If no attribute offers a test, Weka predicts 0 and not the mean.
            tally = tallies[branch] if tallies[branch, WEIGHT] > 0 else everything
            answers[branch, 0] = tally[SUM] / tally[WEIGHT]
    return answers

"""The best cut of a numeric attribute when weights are whole, values known and the class nominal.

Sums are then exact in any order. So rows can be ordered without comparing them, by marking their
places in the whole dataset's order in a bit set, and every cut can be scored from a table as it goes by.
Only the cuts that score best are measured in the way that decides ties.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.kernel import inlined, kernel, lean
from engine.learners.forests.sweep import between
from engine.learners.forests.tallies import Target, class_entropy, copy, impurity
from engine.learners.trees.entropy import LN2
from engine.learners.trees.rows import RowLists, sort_by_rank

Counts = NDArray[np.uint32]
"""Unsigned, since numba checks every signed index for being negative."""

MARGIN = 1e-8
"""Far more than a running score's rounding error, in bits of gain."""
DE_BRUIJN = 0x03F79D71B4CB0A89
BIT_OF_SLICE = np.argsort([(DE_BRUIJN << bit) % 2**64 >> 58 for bit in range(64)]).astype(np.uint8)


class Places(NamedTuple):
    """For each attribute, where each row stands in its order, and the value and class at each place."""

    of_row: Counts
    values: Floats
    classes: Counts


class Counter(NamedTuple):
    """Working space. `marks` and `carried` are all zero between uses."""

    marks: NDArray[np.uint64]
    marked_words: Counts
    carried: Counts
    places: Counts
    weights: Counts
    scores: Floats
    left: Counts
    totals: Counts


def counter_for(rows: int, classes: int) -> Counter:
    words = rows // 64 + 1
    return Counter(
        np.zeros(words, np.uint64),
        np.zeros(words + 1, np.uint32),
        *(np.zeros(rows, np.uint32) for _ in range(3)),
        np.zeros(rows),
        *(np.zeros(classes, np.uint32) for _ in range(2)),
    )


@kernel
def place_rows(ranks: Ints, columns: Floats, classes: Ints, attributes: Ints) -> Places:
    """Only `attributes` are filled in."""
    shape = columns.shape
    places = Places(np.empty(shape, np.uint32), np.empty(shape), np.empty(shape, np.uint32))
    order = np.empty(len(classes), np.uint32)
    for attribute in attributes:
        sort_by_rank(ranks[attribute], order)
        for place in range(len(order)):
            row = order[place]
            places.of_row[attribute, row] = place
            places.values[attribute, place] = columns[attribute, row]
            places.classes[attribute, place] = classes[row]
    return places


@lean
def line_up(counter: Counter, place_of_row: Counts, rows: RowLists, weight_of: Floats) -> int:
    """Put the rows' places in ascending order, with their weights. Copies of a row merge."""
    marks, words, carried = counter.marks, counter.marked_words, counter.carried
    for index in range(len(rows)):
        place = place_of_row[rows[index]]
        marks[place >> np.uint32(6)] |= np.uint64(1) << np.uint64(place & np.uint32(63))
        carried[place] += np.uint32(weight_of[rows[index]])
    word_count = _list_marked_words(counter, place_of_row, rows)
    count = listed = np.uint64(0)
    while listed < word_count:
        word = words[listed]
        bits = marks[word]
        # The compiler knows this way of finding the lowest bit, and uses the processor's instruction.
        bit = BIT_OF_SLICE[((bits & -bits) * np.uint64(DE_BRUIJN)) >> np.uint64(58)]
        place = np.uint64(word) * np.uint64(64) + np.uint64(bit)
        counter.places[count], counter.weights[count], carried[place] = place, carried[place], 0
        marks[word] = rest = bits & (bits - np.uint64(1))
        listed += np.uint64(rest == 0)
        count += np.uint64(1)
    return np.int64(count)  # type: ignore[return-value]


@inlined
def _list_marked_words(counter: Counter, place_of_row: Counts, rows: RowLists) -> np.uint64:
    words, count = counter.marked_words, np.uint64(0)
    if len(rows) ** 2 >= len(counter.marks):
        for word in range(len(counter.marks)):
            words[count] = word
            count += np.uint64(counter.marks[word] != 0)
        return count
    # A few rows of a large dataset: it is quicker to sort their words than to look at every word.
    for index in range(len(rows)):
        word, slot = place_of_row[rows[index]] >> 6, index
        while slot > 0 and words[slot - 1] > word:
            words[slot] = words[slot - 1]
            slot -= 1
        words[slot] = word
    for index in range(len(rows)):
        words[count] = words[index]
        count += np.uint64(index + 1 == len(rows) or words[index + 1] != words[index])
    return count


@lean
def score_cuts(counter: Counter, logs: Floats, values: Floats, classes: Counts, count: int) -> float:
    """Score the cut after each row that is lined up. The result is about the best one's gain, in bits."""
    places, left, totals = counter.places, counter.left, counter.totals
    total = passed = np.uint64(0)
    for label in range(len(left)):
        left[label] = 0
        total += totals[label]
    running, best = logs[total], 0.0
    for index in range(count - 1):
        place, weight = places[index], counter.weights[index]
        label = classes[place]
        before = left[label]
        after, whole = before + weight, totals[label]
        running += (logs[after] - logs[before]) + (logs[whole - after] - logs[whole - before])
        left[label] = after
        passed += weight
        score = running - (logs[passed] + logs[total - passed])
        score = score if values[place] < values[places[np.uint64(index + 1)]] else -math.inf
        counter.scores[index] = score
        best = max(best, score)
    return float(best / (total * LN2))


@lean
def settle_cut(
    counter: Counter, target: Target, values: Floats, classes: Counts, count: int, score: float,
    moving: Floats, best: Floats,
) -> float:  # fmt: skip
    """The threshold of the best of the cuts whose scores are near `score`. `best` gets its tallies."""
    total = 0.0
    for label in range(target.width):
        moving[0, label], moving[1, label], counter.left[label] = 0.0, counter.totals[label], 0
        total += counter.totals[label]
    copy(moving, best)
    prior, least = class_entropy(target, moving), (score - MARGIN) * total * LN2
    most, threshold = -math.inf, math.nan
    for index in range(count - 1):
        counter.left[classes[counter.places[index]]] += counter.weights[index]
        if counter.scores[index] < least:
            continue
        for label in range(target.width):
            moving[0, label] = counter.left[label]
            moving[1, label] = counter.totals[label] - counter.left[label]
        gain = prior - impurity(target, moving)
        if gain > most:
            most, threshold = gain, between(values[counter.places[index]], values[counter.places[index + 1]])
            copy(moving, best)
    return threshold

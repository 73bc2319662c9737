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
from engine.kernel import fused, kernel
from engine.learners.forests.sweep import between
from engine.learners.forests.tallies import Counts, Target, copy_present, impurity
from engine.learners.trees.rows import RowLists, sort_by_rank

DE_BRUIJN = 0x03F79D71B4CB0A89
"""Times a power of two, its top six bits tell which power (Leiserson, Prokop and Randall, 1998)."""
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
        marks=np.zeros(words, np.uint64),
        marked_words=np.zeros(words + 1, np.uint32),
        carried=np.zeros(rows + 1, np.uint32),
        places=np.zeros(rows + 1, np.uint32),
        weights=np.zeros(rows + 1, np.uint32),
        scores=np.zeros(rows),
        left=np.zeros(classes, np.uint32),
        totals=np.zeros(classes, np.uint32),
    )


@kernel
def place_rows(ranks: Ints, columns: Floats, classes: Counts, attributes: Ints) -> Places:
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


@fused
def line_up(counter: Counter, place_of_row: Counts, rows: RowLists, weight_of: Floats) -> int:
    """Put the rows' places in ascending order, and their weights in `carried`. Copies of a row merge."""
    marks = counter.marks
    for row in rows:
        place = place_of_row[row]
        marks[place >> np.uint32(6)] |= np.uint64(1) << np.uint64(place & np.uint32(63))
        counter.carried[place] += np.uint32(weight_of[row])
    count = np.uint64(0)
    for word in counter.marked_words[: _list_marked_words(counter, place_of_row, rows)]:
        bits, marks[word] = marks[word], 0
        while bits:
            # Taking four bits at a time, set or not, saves jumps that the processor can't predict.
            for _ in range(4):
                bit = BIT_OF_SLICE[((bits & -bits) * np.uint64(DE_BRUIJN)) >> np.uint64(58)]
                counter.places[count] = word * np.uint32(64) + bit
                count += np.uint64(bits != 0)
                bits &= bits - np.uint64(1)
    return np.int64(count)  # type: ignore[return-value]


@fused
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


@fused
def score_cuts(counter: Counter, target: Target, values: Floats, classes: Counts, count: int) -> float:
    """Score the cut after each row that is lined up, by its gain times its weight. Returns the best."""
    places, left, totals, logs = counter.places, counter.left, counter.totals, target.whole_logs
    total = passed = firsts = np.uint64(0)
    unsplit = 0.0
    for label in target.present:
        left[label] = 0
        total += totals[label]
        unsplit += logs[totals[label]]
    first, classes_part, best = target.present[0], unsplit, 0.0
    all_firsts, prior = totals[first], logs[total] - unsplit
    for index in range(count - 1):
        place = places[index]
        label, weight = classes[place], counter.carried[place]
        counter.weights[index], counter.carried[place] = weight, 0
        passed += weight
        if len(target.present) == 2:
            # The usual case needs no counts in memory, so no row waits for the one before.
            firsts += weight * np.uint64(label == first)
            others = passed - firsts
            classes_part = (logs[firsts] + logs[all_firsts - firsts]) + (
                logs[others] + logs[total - all_firsts - others]
            )
        else:
            before, whole = left[label], totals[label]
            left[label] = after = before + weight
            classes_part += (logs[after] - logs[before]) + (logs[whole - after] - logs[whole - before])
        score = prior + classes_part - (logs[passed] + logs[total - passed])
        score *= values[place] < values[places[np.uint64(index + 1)]]
        counter.scores[index] = score
        best = score if score > best else best
    counter.carried[places[count - 1]] = 0
    return best


@fused
def settle_cut(
    counter: Counter, target: Target, values: Floats, classes: Counts, count: int, least: float, prior: float,
    moving: Floats, best: Floats,
) -> tuple[float, float]:  # fmt: skip
    """The gain and threshold of the best cut that scores `least` or more. `best` gets its tallies."""
    for label in target.present:
        counter.left[label] = 0
    most, threshold, passed = -math.inf, math.nan, np.uint64(0)
    for index in range(count - 1):
        if counter.scores[index] < least:
            continue
        while passed <= np.uint64(index):
            counter.left[classes[counter.places[passed]]] += counter.weights[passed]
            passed += np.uint64(1)
        for label in target.present:
            moving[0, label] = counter.left[label]
            moving[1, label] = counter.totals[label] - counter.left[label]
        gain = prior - impurity(target, moving)
        if gain > most:
            most, threshold = gain, between(values[counter.places[index]], values[counter.places[index + 1]])
            copy_present(target, moving, best)
    return most, threshold

"""The rules for one class: a first pass builds them, and each later pass tries to better each in turn."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.kernel import inner
from engine.learners.ripper.grow import grown
from engine.learners.ripper.lengths import (
    COVERED,
    RIGHT,
    SIZE,
    WRONG,
    Coding,
    exception_bits,
    least_bits,
    ledger_of,
    rule_bits,
    totals_of,
    try_dropping,
)
from engine.learners.ripper.prune import dealt, pruned
from engine.learners.ripper.rules import Rule, Task, sift, weigh
from engine.learners.trees.flat import TOLERANCE

PATIENCE = 64.0
"""Rules are added until the description is this many bits longer than the shortest seen."""


@inner
def rules_for_class(task: Task, coding: Coding, rows: Ints, passes: int) -> tuple[list[Rule], Ints]:
    """Also returns the rows, in the order that the next class will meet those that are left."""
    rules, left = [np.empty((0, 3))][:0], rows
    for done in range(passes):
        left = dealt(task, rows) if done == 0 and task.prunes else rows
        rules = _one_pass(task, coding, rules, left, done == 0)
        if done:
            rules = _without_costly(task, coding, rules, rows)
    return rules, left if rules else rows


@inner
def _one_pass(task: Task, coding: Coding, old: list[Rule], left: Ints, ready: bool) -> list[Rule]:
    """Reconsider the `old` rules, then cover what they leave. If `ready`, the rows are already dealt."""
    total, positive = weigh(task, left)
    bits = shortest = exception_bits(coding, 0.0, total, 0.0, positive)
    rules, entries, rows = old[:0], np.empty((0, 4)), left
    while True:
        if task.prunes and not ready:
            rows = dealt(task, rows)
        ready, place = False, len(rules)
        cut = len(rows) * (task.folds - 1) // task.folds if task.prunes else len(rows)
        idle = place < len(old) and len(sift(old[place], task.columns, rows)[0]) == 0
        if idle:
            rule = old[place]
        elif place < len(old):
            rule = _best_version(task, coding, entries, old[place:], rows, cut)
        else:
            rule = pruned(task, grown(task, np.empty((0, 3)), rows[:cut]), rows[cut:], False)
        ledger = ledger_of(task, entries, [rule], left)
        if place >= len(old):
            bits += _cost(coding, ledger, place) - least_bits(coding, _without_last(ledger), place)
            shortest = bits if bits < shortest else shortest
            right, wrong, covered = ledger[place, RIGHT], ledger[place, WRONG], ledger[place, COVERED]
            if (
                bits > shortest + PATIENCE
                or right <= TOLERANCE
                or (task.checks_error and wrong / covered >= 0.5)
            ):
                return rules
        rules.append(rule)
        entries = ledger[:-1]
        if not idle:
            rows = left = sift(rule, task.columns, left)[1]
            if ledger[-1, RIGHT] <= TOLERANCE:
                return rules + old[place + 2 :]


@inner
def _best_version(
    task: Task, coding: Coding, entries: Floats, rules: list[Rule], rows: Ints, cut: int
) -> Rule:
    """The first of `rules`, its revision or a replacement: whichever makes the description shortest."""
    original, held_out, place = rules[0], rows[cut:], len(entries)
    for later in rules[1:]:
        held_out = sift(later, task.columns, held_out)[1]
    replacement = pruned(task, grown(task, original[:0], rows[:cut]), held_out, True)
    revision = pruned(
        task, grown(task, original, sift(original, task.columns, rows[:cut])[0]), held_out, True
    )
    without = least_bits(coding, ledger_of(task, entries, rules[1:], rows), place)
    costs = np.empty(3)
    for version, rule in enumerate((original, revision, replacement)):
        rules[0] = rule
        costs[version] = _cost(coding, ledger_of(task, entries, rules, rows), place) - without
    if costs[0] <= costs[1] and costs[0] <= costs[2]:
        return original
    return revision if costs[1] <= costs[2] else replacement


@inner
def _cost(coding: Coding, ledger: Floats, place: int) -> float:
    return least_bits(coding, ledger, place + 1) + rule_bits(coding, ledger[place, SIZE])


@inner
def _without_last(ledger: Floats) -> Floats:
    """The ledger as it was before its last rule."""
    shorter = ledger[:-1].copy()
    for field in (COVERED, RIGHT, WRONG):
        shorter[-1, field] += ledger[-1, field]
    return shorter


@inner
def _without_costly(task: Task, coding: Coding, rules: list[Rule], rows: Ints) -> list[Rule]:
    """Drop, from the last rule back, each that lengthens the description."""
    ledger = ledger_of(task, np.empty((0, 4)), rules, rows)
    totals = totals_of(ledger)
    for place in range(len(rules) - 1, -1, -1):
        saved, totals = try_dropping(coding, totals, ledger[place])
        if not np.isnan(saved):
            rules.pop(place)
    return rules

"""What sequential minimal optimisation keeps track of while it trains one machine."""

from typing import NamedTuple

from engine.arrays import Floats, Ints
from engine.kernel import fused
from engine.learners.svm.gram import Gram, between

UP, LOW = 0, 1
"""The two sides of Keerthi's optimality gap."""


class Training(NamedTuple):
    gram: Gram
    signs: Floats
    caps: Floats
    """The bound on each multiplier: the complexity times the instance's weight."""
    alphas: Floats
    errors: Floats
    """Up to date for the free vectors, whose multipliers are strictly within their bounds."""
    free: Ints
    """A list: its length, then its members, oldest first. Ties and sums favour the newest."""
    support: Ints
    """The same, of the vectors whose multiplier is not zero. Not kept for a linear machine."""
    plane: Floats
    """A linear machine's attribute weights."""
    linear: bool
    edges: Floats
    """The least error on the UP side, and the greatest on the LOW side."""
    holders: Ints
    """The instances that have those errors."""


@fused
def on_side(state: Training, point: int, side: int) -> bool:
    """A free vector is on both sides."""
    if (state.signs[point] > 0) == (side == UP):
        return bool(state.alphas[point] < state.caps[point])
    return bool(state.alphas[point] > 0)


@fused
def is_free(state: Training, point: int) -> bool:
    return bool(0 < state.alphas[point] < state.caps[point])


@fused
def widen_gap(state: Training, point: int) -> None:
    """Take account of the error of a point that is not free."""
    side = UP if on_side(state, point, UP) else LOW
    error = state.errors[point]
    if error < state.edges[UP] if side == UP else error > state.edges[LOW]:
        state.edges[side], state.holders[side] = error, point


@fused
def output(state: Training, point: int) -> float:
    """The machine's output, before its threshold is taken off."""
    total = 0.0
    if state.linear:
        for column in range(len(state.plane)):
            total += state.plane[column] * state.gram.points[point, column]
        return total
    for place in range(state.support[0], 0, -1):
        vector = state.support[place]
        total += state.signs[vector] * state.alphas[vector] * between(state.gram, point, vector)
    return total


@fused
def enrol(members: Ints, point: int, was_in: bool, is_in: bool) -> None:
    if is_in and not was_in:
        members[0] += 1
        members[members[0]] = point
    elif was_in and not is_in:
        place, carried = members[0], point
        while True:
            members[place], carried = carried, members[place]
            place -= 1
            if carried == point:
                break
        members[0] -= 1

"""Platt's step: optimise two multipliers together, in closed form."""

import numpy as np

from engine.kernel import fused
from engine.learners.svm.gram import along, between, from_product
from engine.learners.svm.state import LOW, UP, Training, enrol, is_free, output, widen_gap


@fused
def take_step(state: Training, first: int, second: int, epsilon: float) -> bool:
    """False if the pair can make no progress."""
    gram, signs, errors = state.gram, state.signs, state.errors
    old_first, old_second = state.alphas[first], state.alphas[second]
    agreement = signs[first] * signs[second]
    if agreement < 0:
        least, most = old_second - old_first, state.caps[first] + old_second - old_first
    else:
        least, most = old_first + old_second - state.caps[first], old_first + old_second
    least, most = max(least, 0.0), min(most, state.caps[second])
    if first == second or least >= most:
        return False

    own_first, own_second = _with_itself(state, first), _with_itself(state, second)
    shared = between(gram, first, second)
    bend = 2 * shared - own_first - own_second
    if bend < 0:
        new_second = min(
            max(old_second - signs[second] * (errors[first] - errors[second]) / bend, least), most
        )
    else:
        # The objective has no peak between the ends, so the higher end is best.
        slope = signs[second] * (output(state, first) - output(state, second)) + 1 - agreement
        rise = (most - least) * (slope + 0.5 * bend * (most + least - 2 * old_second))
        new_second = most if rise > epsilon else least if rise < -epsilon else old_second
    if not abs(new_second - old_second) >= epsilon * (new_second + old_second + epsilon):
        return False

    new_first = min(max(old_first + agreement * (old_second - new_second), 0.0), state.caps[first])
    push_first, push_second = _move(state, first, new_first), _move(state, second, new_second)
    errors[first] += push_first * own_first + push_second * shared
    errors[second] += push_first * shared + push_second * own_second
    _refresh_errors(state, first, second, push_first, push_second)
    return True


@fused
def _with_itself(state: Training, point: int) -> float:
    square = state.gram.squares[point]
    return from_product(state.gram.formula, square, square, square)


@fused
def _move(state: Training, point: int, alpha: float) -> float:
    """Set a multiplier. Returns its signed change."""
    old, was_free = state.alphas[point], is_free(state, point)
    push = float(state.signs[point] * (alpha - old))
    state.alphas[point] = alpha
    enrol(state.free, point, was_free, is_free(state, point))
    if state.linear:
        for column in range(len(state.plane)):
            state.plane[column] += push * state.gram.points[point, column]
    else:
        enrol(state.support, point, old > 0, alpha > 0)
    return push


@fused
def _refresh_errors(state: Training, first: int, second: int, push_first: float, push_second: float) -> None:
    """Bring the other free vectors' errors up to date, and find the gap's edges anew."""
    gram, errors = state.gram, state.errors
    least, most, at_least, at_most = np.inf, -np.inf, -1, -1
    for place in range(state.free[0], 0, -1):
        point = state.free[place]
        if point != first and point != second:
            errors[point] += push_first * along(gram, first, point) + push_second * along(gram, second, point)
        if errors[point] < least:
            least, at_least = errors[point], point
        if errors[point] > most:
            most, at_most = errors[point], point
    state.edges[UP], state.holders[UP] = least, at_least
    state.edges[LOW], state.holders[LOW] = most, at_most
    for point in (first, second):
        if not is_free(state, point):
            widen_gap(state, point)

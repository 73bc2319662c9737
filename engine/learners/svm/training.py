"""Sequential minimal optimisation, with the first modification of Keerthi and others (2001).

Training stops within a tolerance of the optimum, not at it, so the result depends on the path:
on the order of the instances, on which of two equal errors is picked, and on the last bit of each sum.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.kernel import fused, kernel
from engine.learners.svm.gram import Formula, gram_of
from engine.learners.svm.state import LOW, UP, Training, is_free, on_side, output, widen_gap
from engine.learners.svm.step import take_step

MOST_WORK = 30_000_000_000
"""Roughly, errors updated: a minute's worth. Attributes of very different sizes can need hours."""


class Settings(NamedTuple):
    formula: Formula
    linear: bool
    tolerance: float
    epsilon: float


@kernel
def train(
    points: Floats, signs: Floats, caps: Floats, settings: Settings
) -> tuple[Floats, Ints, Floats, float]:
    """The multipliers, the support vectors (oldest first), the plane, and the threshold (NaN on failure).

    There must be points of both signs.
    """
    size, width = points.shape
    state = Training(
        gram=gram_of(settings.formula, points),
        signs=signs,
        caps=caps,
        alphas=np.zeros(size),
        errors=np.zeros(size),
        free=np.zeros(size + 1, np.int64),
        support=np.zeros(size + 1, np.int64),
        plane=np.zeros(width),
        linear=settings.linear,
        edges=np.zeros(2),
        holders=np.zeros(2, np.int64),
    )
    for point in range(size):
        side = UP if signs[point] > 0 else LOW
        state.errors[point] = state.edges[side] = -signs[point]
        state.holders[side] = point
    threshold = (state.edges[LOW] + state.edges[UP]) / 2 if _optimise(state, settings) else np.nan
    return state.alphas, state.support[1 : state.support[0] + 1], state.plane, threshold


@fused
def _optimise(state: Training, settings: Settings) -> bool:
    """Alternate one sweep of every point with as many sweeps of the free vectors as make progress."""
    everything, work = True, 0
    while work < MOST_WORK:
        changed = False
        point = 0 if everything else _next_free(state, -1)
        while point < len(state.signs):
            changed |= _examine(state, point, settings)
            work += 30 + state.free[0]
            if not everything and state.edges[UP] > state.edges[LOW] - 2 * settings.tolerance:
                changed = False
                break
            point = point + 1 if everything else _next_free(state, point)
        if everything and not changed:
            return True
        everything = not changed
    return False


@fused
def _next_free(state: Training, after: int) -> int:
    size = len(state.signs)
    if state.free[0] * state.free[0] > size:
        # With this many free vectors, the next one is nearer than the end of their list.
        point = after + 1
        while point < size and not is_free(state, point):
            point += 1
        return point
    nearest = size
    for place in range(1, state.free[0] + 1):
        nearest = min(nearest, state.free[place] if state.free[place] > after else size)
    return nearest


@fused
def _examine(state: Training, point: int, settings: Settings) -> bool:
    """If the point violates optimality, step with the partner on the far edge of the gap."""
    if not is_free(state, point):
        state.errors[point] = output(state, point) - state.signs[point]
        widen_gap(state, point)
    error = state.errors[point]
    below = state.edges[LOW] - error if on_side(state, point, UP) else -np.inf
    above = error - state.edges[UP] if on_side(state, point, LOW) else -np.inf
    if not max(below, above) > 2 * settings.tolerance:
        return False
    return take_step(state, state.holders[LOW if below > above else UP], point, settings.epsilon)

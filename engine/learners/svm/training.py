"""Sequential minimal optimisation, with the first modification of Keerthi and others (2001).

Training stops within a tolerance of the optimum, not at it, so the result depends on the path:
on the order of the instances, on which of two equal errors is picked, and on the last bit of each sum.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.kernel import fused, kernel, lean
from engine.learners.svm.gram import Formula, gram_of
from engine.learners.svm.state import LOW, UP, Training, is_free, on_side, output, widen_gap
from engine.learners.svm.step import take_step
from engine.progress import report

MOST_WORK = 30_000_000_000
"""Roughly, errors updated: a minute's worth. Attributes of very different sizes can need hours."""
STINT = 100_000_000
"""Points examined, times the number of points, between chances to cancel."""


class Settings(NamedTuple):
    formula: Formula
    linear: bool
    tolerance: float
    epsilon: float


class Sweep(NamedTuple):
    """Where training has got to."""

    point: int
    everything: bool
    changed: bool
    work: int
    settled: bool


def train(
    points: Floats, signs: Floats, caps: Floats, settings: Settings
) -> tuple[Floats, Ints, Floats, float]:
    """The multipliers, the support vectors (oldest first), the plane, and the threshold (NaN on failure).

    There must be points of both signs.
    """
    state, sweep = _start(points, signs, caps, settings)
    while not sweep.settled and sweep.work < MOST_WORK:
        report(sweep.work / MOST_WORK)
        sweep = _optimise(state, settings, sweep)
    threshold = float(state.edges[LOW] + state.edges[UP]) / 2 if sweep.settled else np.nan
    return state.alphas, state.support[1 : state.support[0] + 1], state.plane, threshold


@kernel
def _start(points: Floats, signs: Floats, caps: Floats, settings: Settings) -> tuple[Training, Sweep]:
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
    return state, _optimise(state, settings, Sweep(0, True, False, 0, False))


@lean
def _optimise(state: Training, settings: Settings, sweep: Sweep) -> Sweep:
    """For a stint, alternate one sweep of every point with as many of the free vectors as make progress."""
    point, everything, changed, work, _ = sweep
    size = len(state.signs)
    for _turn in range(STINT // size + 1):
        if point < size:
            changed |= _examine(state, point, settings)
            work += 30 + state.free[0]
            if not everything and state.edges[UP] > state.edges[LOW] - 2 * settings.tolerance:
                point, changed = size, False
            else:
                point = point + 1 if everything else _next_free(state, point)
        elif everything and not changed:
            return Sweep(point, everything, changed, work, True)
        else:
            everything, changed = not changed, False
            point = 0 if everything else _next_free(state, -1)
    return Sweep(point, everything, changed, work, False)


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

"""Whether machines are ones that Weka can be trusted to reproduce.

Linear and quadratic kernels need only sums and products, which round alike everywhere. Java's exponential
and power differ from ours, and from one processor to another, in the last bit. That can send training down
another path to another answer within the tolerance. So it is repeated on points whose last bits are changed.
"""

import numpy as np

from engine.arrays import Floats
from engine.learners.linear.trial import Tried
from engine.learners.svm.pairs import Pair, Pairing

NUDGE = 1e-15
RETRAININGS = 8
MARGIN = 3
"""An output is safe this many times further from zero than it was seen to move."""
PROBABILITY_DRIFT = 1e-7

ADVICE = (
    " With this kernel, where training stops depends on rounding, so desktop Weka may print slightly "
    "different figures. PolyKernel with -E 1 or -E 2 has no such trouble."
)


def doubt(pairing: Pairing, table: Floats, pairs: list[Pair], test: Tried) -> str | None:
    formula = pairing.settings.formula
    if (formula.radial or formula.power not in (1, 2)) and (finding := _retrain(pairing, table, pairs, test)):
        return finding + ADVICE
    for first, second, machine, calibration, _ in pairs:
        if calibration is not None:
            scored = pairing.scored(
                machine.outputs(test.table), (test.table[:, -1] == second) * 1.0, first, second
            )
            if finding := calibration.instability(scored):
                return f"In the model that SMO's -M fits: {finding}"
    return None


def _retrain(pairing: Pairing, table: Floats, pairs: list[Pair], test: Tried) -> str | None:
    points = test.table
    nudged, generator = table.copy(), np.random.default_rng(0)
    outputs = [pair.machine.outputs(points) for pair in pairs]
    for _ in range(RETRAININGS):
        nudged[:, :-1] = table[:, :-1] * generator.normal(1, NUDGE, table[:, :-1].shape)
        others = pairing.train(nudged)
        for pair, other, output in zip(pairs, others, outputs, strict=True):
            moved = np.abs(other.machine.outputs(points) - output) + NUDGE
            if (np.abs(output) <= MARGIN * moved).any():
                return "An instance lies so near one of SMO's boundaries that it could fall on either side."
            if not test.held_out and other.machine.support_count != pair.machine.support_count:
                return "SMO's number of support vectors is not settled."
        if pairing.calibrator is not None:
            drift = np.abs(pairing.distribution(others, points) - pairing.distribution(pairs, points))
            if drift.max(initial=0) > PROBABILITY_DRIFT:
                return "SMO's probabilities are not settled."
    return None

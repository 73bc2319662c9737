"""Whether machines are ones that Weka can be trusted to reproduce.

Linear and quadratic kernels need only sums and products, which round alike everywhere. Java's exponential
and power differ from ours, and from one processor to another, in the last bit. That can send training down
another path to another answer within the tolerance. So it is repeated with some of those bits changed.
"""

from dataclasses import replace

import numpy as np

from engine.arrays import Floats
from engine.learners.linear.trial import Tried
from engine.learners.svm.pairs import Pair, Pairing

ROUNDING = 1e-15
RETRAININGS = 8
MARGIN = 1.5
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
    points, settings = test.table, pairing.settings
    outputs = [pair.machine.outputs(points) for pair in pairs]
    for salt in np.random.default_rng(0).integers(2**63, size=RETRAININGS).tolist():
        salted = settings._replace(formula=settings.formula._replace(salt=salt | 1))
        others = replace(pairing, settings=salted).train(table)
        for pair, other, output in zip(pairs, others, outputs, strict=True):
            moved = np.abs(other.machine.outputs(points) - output) + ROUNDING
            if (np.abs(output) <= MARGIN * moved).any():
                return "An instance lies so near one of SMO's boundaries that it could fall on either side."
            if not test.held_out and other.machine.support_count != pair.machine.support_count:
                return "SMO's number of support vectors is not settled."
        if pairing.calibrator is not None:
            drift = np.abs(pairing.distribution(others, points) - pairing.distribution(pairs, points))
            if drift.max(initial=0) > PROBABILITY_DRIFT:
                return "SMO's probabilities are not settled."
    return None

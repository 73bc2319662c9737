"""Whether a logistic model is one that Weka can be trusted to reproduce.

Weka's estimate of curvature picks up rounding errors of about one part in 10^8 at each iteration, which
no other program can repeat. So the model is fitted again with errors ten times that size.
"""

import numpy as np

from engine.arrays import Floats
from engine.learners.linear.multinomial import Task, log_odds, probabilities
from engine.learners.linear.trial import Tried

WOBBLE = 1e-7
REFITS = 4
PROBABILITY_DRIFT = 3e-7
"""On average. Much more would show in the relative absolute error, a percentage with four decimals."""
COEFFICIENT_DRIFT = 5e-4
TIE = 1e-8

UNSETTLED = (
    "Logistic's figures here depend on rounding, so a student's Weka may print different ones. This happens "
    "when the attributes separate a class perfectly, or nearly so: the coefficients grow without settling. "
    "A ridge such as -R 0.01 usually cures it."
)
TIED = (
    "Logistic gives two classes, or two different test instances, the same probability but for rounding. "
    "A student's Weka may break the tie the other way, which changes the ROC area or the number correct."
)


def doubt(task: Task, coefficients: Floats, test: Tried) -> str | None:
    inputs, actual, held_out = test
    chances = probabilities(log_odds(coefficients, inputs))
    generator = np.random.default_rng(0)
    for _ in range(REFITS):
        again = task.solve(generator.normal(1, WOBBLE, 1009))
        drift = np.abs(probabilities(log_odds(again, inputs)) - chances).sum()
        shown_drift = 0 if held_out else np.abs(again - coefficients).max(initial=0)
        if drift > PROBABILITY_DRIFT * chances.size or shown_drift > COEFFICIENT_DRIFT:
            return UNSETTLED
    return TIED if _classes_tie(chances) or _instances_tie(coefficients, inputs, actual) else None


def _classes_tie(chances: Floats) -> bool:
    return bool((np.diff(np.sort(chances, axis=1)[:, -2:]) < TIE).any())


def _instances_tie(coefficients: Floats, inputs: Floats, actual: Floats) -> bool:
    """Whether instances that differ, in class too, are next to each other and all but equal in score."""
    scores = log_odds(coefficients, inputs)
    order = np.lexsort((actual, scores[:, 0]))
    # Chance alone brings some two of many thousand instances close, and one pair among them changes little.
    close = (np.abs(np.diff(scores[order], axis=0)) < TIE / max(len(order), 1)).all(axis=1)
    runs = np.concatenate([[0], np.cumsum(~close)])
    other_inputs = close & np.diff(inputs[order], axis=0).any(axis=1)
    other_class = close & (np.diff(actual[order]) != 0)
    return bool(np.intersect1d(runs[1:][other_inputs], runs[1:][other_class]).size)

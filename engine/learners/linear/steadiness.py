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
SCORE_DRIFT = 0.01
"""In log-odds. Probabilities near 0 or 1 can change places, and so the ROC area, while hardly moving."""
COEFFICIENT_DRIFT = 2e-5
"""Less than this changes a printed coefficient only by chance, and then by 0.0001."""
TIE = 1e-8

UNSETTLED = (
    "Logistic's figures here depend on rounding, so desktop Weka may print different ones. This happens "
    "when the attributes separate a class perfectly, or nearly so: the coefficients grow without settling. "
    "A ridge such as -R 0.01 usually cures it."
)
TIED = (
    "Logistic gives two classes, or two different test instances, the same probability but for rounding. "
    "Desktop Weka may break the tie the other way, which changes the ROC area or the number correct."
)


def doubt(task: Task, training: Floats, coefficients: Floats, test: Tried) -> str | None:
    inputs, actual, held_out = test.table[:, :-1], test.table[:, -1], test.held_out
    scores = log_odds(coefficients, inputs)
    chances = probabilities(scores)
    generator = np.random.default_rng(0)
    for _ in range(REFITS):
        again = task.solve(generator.normal(1, WOBBLE, 1009))
        new_scores = log_odds(again, inputs)
        if (
            np.abs(probabilities(new_scores) - chances).sum() > PROBABILITY_DRIFT * chances.size
            or (np.abs(new_scores - scores) > SCORE_DRIFT).any()
            or (not held_out and _prints_differently(again, coefficients))
        ):
            return UNSETTLED
    tied = _classes_tie(chances) or _instances_tie(scores, inputs, actual)
    return TIED if tied or (held_out and _folds_tie(training[:, :-1])) else None


def _prints_differently(again: Floats, coefficients: Floats) -> bool:
    changed = again.round(4) != coefficients.round(4)
    return bool((changed & (np.abs(again - coefficients) > COEFFICIENT_DRIFT)).any())


def _folds_tie(inputs: Floats) -> bool:
    """With a parameter for every kind of instance, probabilities are ratios of counts, which folds share."""
    size, width = len(inputs), int(inputs.shape[1])
    return len({row.tobytes() for row in inputs}) <= min(width + 1, size // 4)


def _classes_tie(chances: Floats) -> bool:
    return bool((np.diff(np.sort(chances, axis=1)[:, -2:]) < TIE).any())


def _instances_tie(scores: Floats, inputs: Floats, actual: Floats) -> bool:
    """Whether instances that differ, in class too, are next to each other and all but equal in score."""
    order = np.lexsort((actual, scores[:, 0]))
    # Chance alone brings some two of many thousand instances close, and one pair among them changes little.
    close = (np.abs(np.diff(scores[order], axis=0)) < TIE / max(len(order), 1)).all(axis=1)
    runs = np.concatenate([[0], np.cumsum(~close)])
    other_inputs = close & np.diff(inputs[order], axis=0).any(axis=1)
    other_class = close & (np.diff(actual[order]) != 0)
    return bool(np.intersect1d(runs[1:][other_inputs], runs[1:][other_class]).size)

"""Summaries of repeated runs, in plain Python so that the site can use them as they are."""

import math
import statistics
from collections.abc import Sequence

from engine.errors import EngineError


def mean(values: Sequence[float]) -> float:
    if not values:
        raise EngineError("A mean needs at least one figure.")
    return statistics.fmean(values)


def deviation(values: Sequence[float]) -> float:
    """The sample standard deviation, which divides by n − 1."""
    if len(values) < 2:
        raise EngineError("A standard deviation needs at least two figures.")
    return statistics.stdev(values)


def standard_error(values: Sequence[float]) -> float:
    return deviation(values) / math.sqrt(len(values))


def wilson_interval(correct: float, total: float, confidence: float = 0.95) -> tuple[float, float]:
    """The range of true success rates, as fractions, that could well give `correct` out of `total`."""
    if total <= 0:
        return 0.0, 1.0
    z = statistics.NormalDist().inv_cdf((1 + confidence) / 2)
    centre = correct + z * z / 2
    reach = z * math.sqrt(correct * (total - correct) / total + z * z / 4)
    return max(0.0, (centre - reach) / (total + z * z)), min(1.0, (centre + reach) / (total + z * z))

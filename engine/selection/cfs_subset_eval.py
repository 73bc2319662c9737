"""Correlation-based feature selection (Hall, 1998)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import ClassVar

import numpy as np

from engine.data.dataset import Dataset
from engine.lines import Line
from engine.schemes.base import option
from engine.selection.base import Evaluator, Judge, Subset
from engine.selection.correlations import Correlations, Pearson, Uncertainty


@dataclass(frozen=True, kw_only=True)
class CfsSubsetEval(Evaluator):
    """Favours attributes that go with the class but not with each other."""

    weka_name = "weka.attributeSelection.CfsSubsetEval"
    ranks = False
    inert: ClassVar = {"-P": 1, "-E": 1, "-Z": 0}

    missing_apart: bool = option("-M", False, "Treat a missing value as a value of its own.")
    global_only: bool = option("-L", False, "Don't add locally predictive attributes afterwards.")

    def judge(self, data: Dataset, line: Line) -> Judge:
        data = data.labelled()
        measure = Uncertainty if data.class_attribute.is_nominal else Pearson
        correlations: Correlations = measure(data, self.missing_apart, line)
        spreads, target = correlations.spreads, data.class_column

        @cache
        def between(first: int, second: int) -> float:
            # Weka keeps correlations in single precision, which settles near ties.
            return float(np.float32(correlations.between(first, second)))

        def merit(subset: Subset) -> float:
            relevance, redundancy = 0.0, 0.0
            for place, column in enumerate(subset):
                relevance += spreads[column] * between(column, target)
                redundancy += spreads[column] * spreads[column]
                for other in subset[:place]:
                    redundancy += 2 * spreads[column] * spreads[other] * between(column, other)
            return abs(relevance) / math.sqrt(abs(redundancy)) if redundancy else 0.0

        notes = ["CFS Subset Evaluator"] + [
            "Treating missing values as a separate value"
        ] * self.missing_apart
        if self.global_only:
            return Judge(merit, notes)
        return Judge(
            merit, [*notes, "Including locally predictive attributes"], partial(_add_local, data, between)
        )


def _add_local(data: Dataset, between: Callable[[int, int], float], subset: Subset) -> Subset:
    """Add, best first, each attribute that goes with the class at least as well as with any chosen."""
    chosen, target = list(subset), data.class_column
    others = [column for column in range(len(data.attributes)) if column != target and column not in subset]
    for column in sorted(others, key=lambda column: -between(column, target)):
        if all(between(column, other) <= between(column, target) for other in chosen):
            chosen.append(column)
    return tuple(sorted(chosen))

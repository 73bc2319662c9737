"""Ranking by gain ratio (Quinlan, 1986)."""

from dataclasses import dataclass

from engine.data.dataset import Dataset
from engine.lines import Line
from engine.lines.miners import UNWEIGHTED_SELECTION
from engine.schemes.base import option
from engine.selection.base import Evaluator, Judge, Subset
from engine.selection.info_gain_attribute_eval import missing_note
from engine.selection.tables import TINY, coded, discretized, entropies, share_missing


@dataclass(frozen=True, kw_only=True)
class GainRatioAttributeEval(Evaluator):
    """Information gain over the attribute's own entropy, which offsets having many values."""

    weka_name = "weka.attributeSelection.GainRatioAttributeEval"
    ranks = True

    missing_apart: bool = option("-M", False, "Treat a missing value as a value of its own.")

    def judge(self, data: Dataset, line: Line) -> Judge:
        codes = coded(discretized(data, line), not UNWEIGHTED_SELECTION.on(line))

        def ratio(subset: Subset) -> float:
            table = codes.table(subset[0], data.class_column)
            own, before, after = entropies(table if self.missing_apart else share_missing(table, False))
            return (before - after) / own if own > TINY else 0.0

        return Judge(ratio, ["Gain Ratio feature evaluator", *missing_note(self.missing_apart, line)])

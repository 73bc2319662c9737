"""Ranking by gain ratio (Quinlan, 1986)."""

from dataclasses import dataclass

from engine.data.dataset import Dataset
from engine.lines import Line
from engine.schemes.base import option
from engine.selection.base import Evaluator, Judge, Subset, one_by_one
from engine.selection.info_gain_attribute_eval import missing_note
from engine.selection.tables import coded, discretized, gain_ratio, share_missing


@dataclass(frozen=True, kw_only=True)
class GainRatioAttributeEval(Evaluator):
    """Information gain over the attribute's own entropy, which offsets having many values."""

    weka_name = "weka.attributeSelection.GainRatioAttributeEval"
    ranks = True

    missing_apart: bool = option("-M", False, "Treat a missing value as a value of its own.")

    def judge(self, data: Dataset, line: Line) -> Judge:
        codes = coded(discretized(data, line))

        def ratio(subset: Subset) -> float:
            table = codes.table(subset[0], data.class_column)
            return gain_ratio(table if self.missing_apart else share_missing(table, False))

        return Judge(
            one_by_one(ratio), ["Gain Ratio feature evaluator", *missing_note(self.missing_apart, line)]
        )

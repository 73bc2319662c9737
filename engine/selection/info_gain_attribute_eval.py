"""Ranking by information gain (Quinlan, 1986)."""

from dataclasses import dataclass

import numpy as np

from engine.data.dataset import Attribute, Dataset
from engine.lines import Line
from engine.lines.miners import SEPERATE
from engine.schemes.base import option
from engine.selection.base import Evaluator, Judge, Subset, one_by_one
from engine.selection.tables import coded, discretized, entropies, share_missing


@dataclass(frozen=True, kw_only=True)
class InfoGainAttributeEval(Evaluator):
    """The bits that an attribute tells about the class."""

    weka_name = "weka.attributeSelection.InfoGainAttributeEval"
    ranks = True

    missing_apart: bool = option("-M", False, "Treat a missing value as a value of its own.")
    binarize: bool = option("-B", False, "Split numeric attributes only into zero and the rest.")

    def judge(self, data: Dataset, line: Line) -> Judge:
        codes = coded(_binarized(data) if self.binarize else discretized(data, line))

        def gain(subset: Subset) -> float:
            table = codes.table(subset[0], data.class_column)
            _, before, after = entropies(table if self.missing_apart else share_missing(table, True))
            return before - after

        notes = (
            missing_note(self.missing_apart, line) + ["Numeric attributes are just binarized"] * self.binarize
        )
        return Judge(one_by_one(gain), ["Information Gain Ranking Filter", *notes])


def missing_note(apart: bool, line: Line) -> list[str]:
    return [f"Missing values treated as {'seperate' if SEPERATE.on(line) else 'separate'}"] * apart


def _binarized(data: Dataset) -> Dataset:
    attributes = [Attribute(each.name, "nominal", each.labels or ("0", "1")) for each in data.attributes]
    values = np.where(data.label_counts > 0, data.values, np.abs(np.sign(data.values)))
    return data.with_columns(tuple(attributes), values, data.class_index)

"""Numbers as labels."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from engine.arrays import Floats
from engine.data.cells import cell
from engine.data.dataset import Attribute, Dataset
from engine.filters.base import Filter, Filtered
from engine.filters.columns import Recoding, recoded
from engine.filters.ranges import positions
from engine.learners.forests.numbers import number_text
from engine.lines import Line
from engine.schemes.base import option


@dataclass(frozen=True, kw_only=True)
class NumericToNominal(Filter):
    """Makes each distinct number of an attribute a label. A number met only later becomes missing."""

    weka_name = "weka.filters.unsupervised.attribute.NumericToNominal"

    attributes: str = option("-R", "first-last", "The attributes to convert.")
    invert: bool = option("-V", False, "Convert all the other attributes.")

    def fit(self, data: Dataset, line: Line = Line.CURRENT) -> Filtered:
        columns = positions(self.attributes, len(data.attributes), self.invert)
        numeric = [column for column in columns if data.attributes[column].is_numeric]
        return recoded(
            data, {each: _labelling(data.attributes[each], data.values[:, each], line) for each in numeric}
        )


def _signed(column: Floats) -> Floats:
    """The current line gives -0 a label of its own, so it becomes the nearest number that sorts below 0."""
    return np.where((column == 0) & np.signbit(column), -5e-324, column)


def _labelling(attribute: Attribute, training: Floats, line: Line) -> Recoding:
    @cache
    def label(value: float) -> str:
        return str(cell(value, attribute)) if attribute.type == "date" else number_text(value, 6, line)

    labels = tuple(dict.fromkeys(map(label, np.unique(_signed(training[~np.isnan(training)])).tolist())))
    indices = {text: index for index, text in enumerate(labels)}

    def convert(column: Floats) -> Floats:
        distinct, places = np.unique(_signed(column), return_inverse=True)
        return np.array([indices.get(label(value), np.nan) for value in distinct.tolist()], float)[places]

    return Recoding([Attribute(attribute.name, "nominal", labels)], convert)

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints, Json
from engine.data.dataset import Attribute, Dataset
from engine.learners.base import Model, TreeNode
from engine.learners.forests.choice import sorter_for
from engine.learners.forests.stumps import FAILS, LACKS, PASSES, best_stump, chained_orders, ranked_orders
from engine.learners.forests.sweep import sweep_room
from engine.learners.forests.tallies import WEIGHT, predictors, proportions, target_of
from engine.learners.forests.training import Retrainable
from engine.learners.trees.rows import RowLists
from engine.lines import Line
from engine.printing import java_text


@dataclass(frozen=True, eq=False)
class Stump(Model):
    column: int
    attribute: Attribute
    target: Attribute
    pivot: float
    answers: Floats

    def predict(self, data: Dataset) -> Floats:
        values = data.values[:, self.column]
        passes = values == self.pivot if self.attribute.is_nominal else values <= self.pivot
        return self.answers.take(np.where(np.isnan(values), LACKS, ~passes), axis=0)

    def describe(self) -> str:
        name, branches = self.attribute.name, self._branches()
        text = "Decision Stump\n\nClassifications\n\n"
        text += "".join(f"{name} {outcome} : {answer}\n" for outcome, answer in branches)
        if self.target.is_nominal:
            text += "\nClass distributions\n\n"
            for (outcome, _), answer in zip(branches, self.answers.tolist(), strict=True):
                labels, shares = "\t".join(self.target.labels), "\t".join(map(java_text, answer))
                text += f"{name} {outcome}\n{labels}\t\n{shares}\t\n"
        return text

    def facts(self) -> Json:
        threshold = {"threshold": self.pivot} if self.attribute.is_numeric else {}
        return {"root": self.attribute.name, **threshold}

    def tree(self) -> TreeNode:
        leaves = tuple((outcome, TreeNode(answer)) for outcome, answer in self._branches())
        return TreeNode(self.attribute.name, leaves)

    def _branches(self) -> list[tuple[str, str]]:
        if self.attribute.is_nominal:
            outcomes = [f"{sign} {self.attribute.labels[int(self.pivot)]}" for sign in ("=", "!=")]
        else:
            outcomes = [f"{sign} {java_text(self.pivot)}" for sign in ("<=", ">")]
        if self.target.is_nominal:
            answers = [self.target.labels[label] for label in self.answers.argmax(axis=1)]
        else:
            answers = [java_text(mean) for mean in self.answers[:, 0].tolist()]
        return list(zip([*outcomes, "is missing"], answers, strict=True))


class Columns:
    """A dataset by attribute. It remembers the last sorting, since boosting changes only the weights."""

    def __init__(self, data: Dataset) -> None:
        self.data, self.target, self.predictors = data, target_of(data), predictors(data)
        self.values = np.ascontiguousarray(data.values.T)
        self._numeric = self.predictors[data.label_counts[self.predictors] == 0]
        self.room = sweep_room(len(data), self.target.width)
        self._chained: RowLists | None = None

    def orders(self, rows: RowLists, weights: Floats) -> RowLists:
        if len(self._numeric) and not self.target.numeric and (weights == np.rint(weights)).all():
            # Whole weights have the same sums in any order.
            return ranked_orders(self.data.ranks, self._numeric, rows)
        if self._chained is None or not np.array_equal(self._chained[0], rows):
            self._chained = chained_orders(self.values, self._numeric, rows, sorter_for(len(rows)))
        return self._chained


@dataclass(frozen=True, kw_only=True)
class DecisionStump(Retrainable[Columns]):
    """A tree with one two-way test, and a third branch for missing values. It is mostly used in boosting."""

    weka_name = "weka.classifiers.trees.DecisionStump"
    class_types = ("nominal", "numeric")

    def prepare(self, data: Dataset, line: Line) -> Columns:
        return Columns(data)

    def learn_rows(self, prepared: Columns, rows: Ints, weights: Floats) -> Model:
        data, target = prepared.data, prepared.target
        weight_of = np.empty(len(data))
        weight_of[rows] = weights
        orders = prepared.orders(rows.astype(np.uint32), weights)
        column, pivot, tallies, found = best_stump(
            target, prepared.values, data.label_counts, prepared.predictors, orders, weight_of, prepared.room
        )
        if target.numeric and not found:
            tallies[:] = (0, 0, 1)  # Weka then predicts 0, and not the mean.
        elif target.numeric:
            tallies[tallies[:, WEIGHT] <= 0] = np.array([weights @ target.values[rows], 0, weights.sum()])
        for branch in (PASSES, FAILS):
            if not tallies[branch].sum():
                tallies[branch] = tallies[LACKS]
        answers = tallies[:, :1] / tallies[:, WEIGHT:] if target.numeric else proportions(tallies)
        return Stump(column, data.attributes[column], data.class_attribute, pivot, answers)

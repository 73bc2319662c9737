"""Attribute selection as part of training, so that cross-validation tests the selection too."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats, Json
from engine.data.arff.write import to_arff
from engine.data.dataset import Dataset
from engine.learners.base import Learner, Model, TreeNode
from engine.lines import Line
from engine.random import seeded
from engine.resampling import resampled
from engine.schemes.base import option
from engine.selection.base import Evaluator, Search, reduced


@dataclass(frozen=True, kw_only=True)
class AttributeSelectedClassifier(Learner):
    """Chooses attributes from the training data, and gives only those to a classifier."""

    weka_name = "weka.classifiers.meta.AttributeSelectedClassifier"
    class_types = ("nominal", "numeric")

    evaluator: Evaluator = option("-E", "weka.attributeSelection.CfsSubsetEval", "How attributes are judged.")
    search: Search = option("-S", "weka.attributeSelection.BestFirst", "How they are searched.")
    learner: Learner = option("-W", "weka.classifiers.trees.J48", "The classifier.", trailing=True)

    def learn(self, data: Dataset, line: Line) -> Model:
        even = (data.weights == data.weights[:1]).all()
        sample = data if even else resampled(data, seeded(1))
        chosen, fields = self.evaluator.select(sample, self.search, line)
        columns = (*chosen, data.class_column)
        training = reduced(data if self.learner.uses_weights else sample, columns)
        return Selected(self.learner.fit(training, line), columns, fields, training.take(np.arange(0)))


@dataclass(frozen=True)
class Selected(Model):
    inner: Model
    columns: tuple[int, ...]
    selection: Json
    header: Dataset

    def predict(self, data: Dataset) -> Floats:
        return self.inner.predict(reduced(data, self.columns))

    def describe(self) -> str:
        kept = ",".join(str(column + 1) for column in self.columns)
        relation = f"{self.header.relation}-weka.filters.unsupervised.attribute.Remove-V-R{kept}"
        return (
            f"AttributeSelectedClassifier:\n\n{self.selection['model']}\n\nHeader of reduced data:\n"
            f"{to_arff(replace(self.header, relation=relation))}\n\nClassifier Model\n{self.inner.describe()}"
        )

    def facts(self) -> Json:
        return self.inner.facts() | {name: value for name, value in self.selection.items() if name != "model"}

    def tree(self) -> TreeNode | None:
        return self.inner.tree()

    def instability(self, test: Dataset) -> str | None:
        return self.inner.instability(reduced(test, self.columns))

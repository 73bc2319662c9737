"""PART: a decision list whose rules are the best leaves of partial C4.5 trees."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.arrays import Floats, Ints, Json
from engine.data.dataset import Dataset
from engine.learners.base import Model
from engine.learners.c45.decision_list import apply_list, learn_list
from engine.learners.c45.scheme import C45Learner
from engine.learners.c45.wording import C45Wording
from engine.learners.c45.work import table_of
from engine.learners.trees.flat import Tree
from engine.learners.trees.text import joined
from engine.lines import Line


@dataclass(frozen=True, kw_only=True)
class PART(C45Learner):
    """A list of rules, each read from a partly grown C4.5 tree."""

    weka_name = "weka.classifiers.rules.PART"

    def learn(self, data: Dataset, line: Line) -> Model:
        data = data.labelled()
        tree, paths, shown = learn_list(table_of(data), self.settings(data, line))
        stops = np.flatnonzero(tree.branches[paths] == 0) + 1
        return DecisionList(tree, paths, stops, self.wording(tree, shown, data, line))


@dataclass(frozen=True)
class DecisionList(Model):
    nodes: Tree
    paths: Ints
    stops: Ints
    """Where each rule's path ends."""
    wording: C45Wording

    def predict(self, data: Dataset) -> Floats:
        return apply_list(self.nodes, self.paths, self.stops, data.values)

    def describe(self) -> str:
        steps = np.flatnonzero(self.nodes.branches[self.paths])
        forks = self.paths[steps]
        conditions = self.wording.conditions(forks, self.paths[steps + 1] - self.nodes.first_child[forks])
        parts = np.empty(len(self.paths), object)
        parts[steps] = joined(conditions, len(steps))
        parts[self.stops - 1] = joined(self.wording.leaves(self.paths[self.stops - 1]), len(self.stops))
        listed, also = parts.tolist(), " AND\n"
        rules = "".join(
            f"{also.join(listed[start : stop - 1])}: {listed[stop - 1]}\n\n"
            for start, stop in pairwise([0, *self.stops.tolist()])
        )
        return f"PART decision list\n------------------\n\n{rules}Number of Rules  : \t{len(self.stops)}\n"

    def facts(self) -> Json:
        return {"rules": len(self.stops)}

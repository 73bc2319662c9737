"""J48: a C4.5 decision tree."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Json
from engine.data.dataset import Dataset
from engine.errors import SchemeError
from engine.kernel import kernel
from engine.learners.base import Model, TreeNode
from engine.learners.c45.answers import node_answers
from engine.learners.c45.grow import collapse, grow
from engine.learners.c45.prune import prune
from engine.learners.c45.retrace import has_fractions, retrace
from engine.learners.c45.scheme import DEFAULT_CONFIDENCE, C45Learner
from engine.learners.c45.wording import Wording
from engine.learners.c45.work import Settings, Table, prepare, table_of
from engine.learners.trees.flat import Tree
from engine.learners.trees.predict import predict_rows
from engine.learners.trees.text import tree_node, tree_size, tree_text
from engine.lines import Line
from engine.schemes.base import option


@dataclass(frozen=True, kw_only=True)
class J48(C45Learner):
    """A decision tree, pruned as in C4.5."""

    weka_name = "weka.classifiers.trees.J48"
    inert = {"-L": 0}

    no_raising: bool = option("-S", False, "Don't replace a subtree with its largest branch when pruning.")
    no_collapsing: bool = option("-O", False, "Keep subtrees that make no fewer training errors than a leaf.")
    laplace: bool = option("-A", False, "Smooth the probabilities at the leaves by Laplace's rule.")

    def __post_init__(self) -> None:
        if self.unpruned and (self.no_raising or self.confidence != DEFAULT_CONFIDENCE):
            raise SchemeError("J48's -C and -S are about pruning, so they don't go with -U.")

    def learn(self, data: Dataset, line: Line) -> Model:
        settings = self.settings(data, line)
        tree, answers, shown = _build(
            table_of(data), settings, not self.no_collapsing, not self.no_raising, self.laplace
        )
        return DecisionTree(tree, answers, self.wording(tree, shown, data, line), self.unpruned)


@kernel
def _build(
    table: Table, settings: Settings, collapses: bool, raises: bool, laplace: bool
) -> tuple[Tree, Floats, Floats]:
    rows, work, start, stop = prepare(table, settings.class_column)
    tree = grow(rows, work, settings, start, stop)
    if collapses:
        collapse(tree)
    raised = np.zeros(tree.used[0], np.bool_)
    if settings.prunes:
        prune(rows, work, settings, tree, start, stop, raises, raised)
    shown = np.zeros(
        (
            tree.used[0] if settings.retraces and has_fractions(rows, table[2], settings.class_column) else 0,
            tree.counts.shape[1] + 1,
        )
    )
    if len(shown):
        retrace(rows, work, tree, 0, start, stop, raised, shown)
    return tree, node_answers(tree, laplace), shown


@dataclass(frozen=True)
class DecisionTree(Model):
    nodes: Tree
    answers: Floats
    wording: Wording
    unpruned: bool

    def predict(self, data: Dataset) -> Floats:
        return predict_rows(self.nodes, self.answers, data.values, True)

    def describe(self) -> str:
        leaves, size = tree_size(self.nodes)
        body = tree_text(self.nodes, self.wording.condition, lambda node: f": {self.wording.leaf(node)}")
        return (
            f"J48 {'unpruned' if self.unpruned else 'pruned'} tree\n------------------\n{body}\n\n"
            f"Number of Leaves  : \t{leaves}\n\nSize of the tree : \t{size}\n"
        )

    def facts(self) -> Json:
        leaves, size = tree_size(self.nodes)
        return {"leaves": leaves, "tree_size": size, "root": self.wording.name(0) if size > 1 else None}

    def tree(self) -> TreeNode:
        return tree_node(self.nodes, self.wording.name, self.wording.outcome, self.wording.leaf)

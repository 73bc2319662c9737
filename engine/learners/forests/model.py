"""A grown REPTree or RandomTree: its predictions, text and facts."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from engine.arrays import Floats, Json
from engine.data.dataset import Attribute, Dataset
from engine.kernel import lean
from engine.learners.base import Model, TreeNode
from engine.learners.forests.numbers import number_text
from engine.learners.forests.tallies import SQUARES, WEIGHT
from engine.learners.trees.flat import Tree
from engine.learners.trees.predict import predict_rows
from engine.learners.trees.text import tree_node, tree_size, tree_text
from engine.lines import Line


@dataclass(frozen=True, eq=False)
class GrownTree(Model):
    title: str
    line: Line
    attributes: tuple[Attribute, ...]
    target: Attribute
    nodes: Tree
    answers: Floats
    """What each node predicts."""
    held_out: Floats | None = None
    """For a REPTree, the weight of pruning data at each node and the node's error on it."""
    footnote: str = ""

    def predict(self, data: Dataset) -> Floats:
        return predict_rows(self.nodes, self.answers, data.values, False)

    def describe(self) -> str:
        body = tree_text(
            self.nodes,
            lambda node, branch: f"{self._name(node)} {self._outcome(node, branch)}",
            lambda node: f" : {self._leaf(node)}",
        )
        return f"\n{self.title}\n{body}\n\nSize of the tree : {self._size[1]}{self.footnote}"

    def facts(self) -> Json:
        leaves, size = self._size
        return {"leaves": leaves, "tree_size": size, "root": self._name(0) if size > 1 else None}

    def tree(self) -> TreeNode:
        return tree_node(self.nodes, self._name, self._outcome, self._leaf)

    @cached_property
    def _size(self) -> tuple[int, int]:
        return tree_size(self.nodes)

    @cached_property
    def _tests(self) -> list[tuple[Attribute, float]]:
        tested = map(self.attributes.__getitem__, (self.nodes.attribute * (self.nodes.branches > 0)).tolist())
        return list(zip(tested, self.nodes.pivot.tolist(), strict=True))

    def _number(self, value: float) -> str:
        return _number_text(value, self.line)

    def _name(self, node: int) -> str:
        return self._tests[node][0].name

    def _outcome(self, node: int, branch: int) -> str:
        attribute, pivot = self._tests[node]
        if attribute.is_nominal:
            return f"= {attribute.labels[branch]}"
        return f"{'>=' if branch else '<'} {self._number(pivot)}"

    def _leaf(self, node: int) -> str:
        answer, *counts = self._figures[node]
        text = self.target.labels[int(answer)] if self.target.is_nominal else self._number(answer)
        text += f" ({self._number(counts[0])}/{self._number(counts[1])})"
        return (
            text if self.held_out is None else f"{text} [{self._number(counts[2])}/{self._number(counts[3])}]"
        )

    @cached_property
    def _figures(self) -> list[list[float]]:
        """For each node its answer, then its weight and error in growing, and those in pruning."""
        tallies, totals = self.nodes.counts, self.nodes.total
        if self.target.is_nominal:
            answers = self.answers.argmax(axis=1)
            errors = totals - tallies[np.arange(len(totals)), answers]
        else:
            answers, errors = self.answers[:, 0], tallies[:, SQUARES] / np.where(totals > 0, totals, np.inf)
        # Every empty leaf answers as its parent does, but only a REPTree prints that answer.
        columns = (
            (np.where(totals > 0, answers, 0), totals, errors)
            if self.held_out is None
            else (answers, totals, errors, self.held_out)
        )
        figures: list[list[float]] = np.column_stack(columns).tolist()
        return figures


@lru_cache(maxsize=256)
def _number_text(value: float, line: Line) -> str:
    """A threshold is printed twice, and small counts many times."""
    return number_text(value, 2, line) if value else "0"


@lean
def fill_answers(tree: Tree, numeric: bool, tallies: Floats, initial: float, answers: Floats) -> None:
    """Each node's mean, or its probabilities after adding `initial`. An empty node takes its parent's."""
    for column in range(answers.shape[1]):
        answers[0, column] = 0.0
    for node in range(len(tallies)):
        weight = total = tallies[node, WEIGHT] if numeric else 0.0
        for label in range(0 if numeric else tallies.shape[1]):
            weight += tallies[node, label]
            total += tallies[node, label] + initial
        for column in range(answers.shape[1] if weight > 0 else 0):
            answers[node, column] = (tallies[node, column] + (0.0 if numeric else initial)) / total
        for child in range(tree.first_child[node], tree.first_child[node] + tree.branches[node]):
            for column in range(answers.shape[1]):
                answers[child, column] = answers[node, column]

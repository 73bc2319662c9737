"""A grown REPTree or RandomTree: its predictions, text and facts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints, Json
from engine.data.dataset import Attribute, Dataset
from engine.kernel import lean
from engine.learners.base import Model, TreeNode
from engine.learners.forests.numbers import two_place_texts
from engine.learners.forests.tallies import SQUARES, WEIGHT
from engine.learners.trees.flat import BELOW, Tree
from engine.learners.trees.predict import predict_rows
from engine.learners.trees.text import tree_node, tree_text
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
        tests = self._tests()
        body = tree_text(
            self.nodes,
            lambda node, branch: f"{tests[node][0]} {tests[node][1][branch]}",
            self._leaves(" : ").__getitem__,
        )
        return f"\n{self.title}\n{body}\n\nSize of the tree : {len(self._reached)}{self.footnote}"

    def facts(self) -> Json:
        size, forks = len(self._reached), int(np.count_nonzero(self.nodes.branches[self._reached]))
        root = self.attributes[self.nodes.attribute[0]].name if forks else None
        return {"leaves": size - forks, "tree_size": size, "root": root}

    def tree(self) -> TreeNode:
        tests = self._tests()
        return tree_node(
            self.nodes,
            lambda node: tests[node][0],
            lambda node, branch: tests[node][1][branch],
            self._leaves("").__getitem__,
        )

    @cached_property
    def _reached(self) -> Ints:
        """The nodes that pruning has left in the tree."""
        branches, first_child, nodes = self.nodes.branches.tolist(), self.nodes.first_child.tolist(), [0]
        for node in nodes:
            if branches[node]:
                nodes += range(first_child[node], first_child[node] + branches[node])
        return np.array(nodes)

    def _tests(self) -> dict[int, tuple[str, Sequence[str]]]:
        """For each inner node, its attribute's name and the outcome that leads down each branch."""
        forks = self._reached[self.nodes.branches[self._reached] > 0]
        tested = self.nodes.attribute[forks].tolist()
        labels = {each: [f"= {label}" for label in self.attributes[each].labels] for each in set(tested)}
        pivots = two_place_texts(
            np.where(self.nodes.test[forks] == BELOW, self.nodes.pivot[forks], 0), self.line
        )
        return {
            node: (self.attributes[each].name, labels[each] or (f"< {pivot}", f">= {pivot}"))
            for node, each, pivot in zip(forks.tolist(), tested, pivots, strict=True)
        }

    def _leaves(self, lead: str) -> dict[int, str]:
        leaves = self._reached[self.nodes.branches[self._reached] == 0]
        figures = self._figures()[leaves]
        texts, width = two_place_texts(figures.ravel(), self.line), figures.shape[1]
        if self.target.is_nominal:
            texts[::width] = [self.target.labels[label] for label in figures[:, 0].astype(np.int64).tolist()]
        layout = lead + ("%s (%s/%s)" if self.held_out is None else "%s (%s/%s) [%s/%s]")
        rows = zip(*(texts[column::width] for column in range(width)), strict=True)
        return {leaf: layout % row for leaf, row in zip(leaves.tolist(), rows, strict=True)}

    def _figures(self) -> Floats:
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
        return np.column_stack(columns)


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

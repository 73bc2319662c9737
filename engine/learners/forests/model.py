"""A grown REPTree or RandomTree: its predictions, text and facts."""

from dataclasses import dataclass

from engine.arrays import Floats, Json
from engine.data.dataset import Attribute, Dataset
from engine.kernel import kernel
from engine.learners.base import Model, TreeNode
from engine.learners.forests.numbers import number_text
from engine.learners.forests.tallies import SQUARES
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
        return f"\n{self.title}\n{body}\n\nSize of the tree : {tree_size(self.nodes)[1]}{self.footnote}"

    def facts(self) -> Json:
        leaves, size = tree_size(self.nodes)
        return {"leaves": leaves, "tree_size": size, "root": self._name(0) if size > 1 else None}

    def tree(self) -> TreeNode:
        return tree_node(self.nodes, self._name, self._outcome, self._leaf)

    def _number(self, value: float) -> str:
        return number_text(float(value), 2, self.line)

    def _name(self, node: int) -> str:
        return self.attributes[int(self.nodes.attribute[node])].name

    def _outcome(self, node: int, branch: int) -> str:
        attribute = self.attributes[int(self.nodes.attribute[node])]
        if attribute.is_nominal:
            return f"= {attribute.labels[branch]}"
        return f"{'>=' if branch else '<'} {self._number(self.nodes.pivot[node])}"

    def _leaf(self, node: int) -> str:
        tally, total = self.nodes.counts[node], self.nodes.total[node]
        # Every empty leaf answers as its parent does, but only a REPTree prints that answer.
        answer = self.answers[node] * (total > 0 or self.held_out is not None)
        if self.target.is_nominal:
            label = answer.argmax()
            text, error = self.target.labels[label], total - tally[label]
        else:
            text = self._number(answer[0])
            error = tally[SQUARES] / total if total else 0
        text += f" ({self._number(total)}/{self._number(error)})"
        if self.held_out is not None:
            weight, error = self.held_out[node]
            error = error / weight if self.target.is_numeric and weight else error
            text += f" [{self._number(weight)}/{self._number(error)}]"
        return text


@kernel
def inherit(tree: Tree, weights: Floats, answers: Floats) -> None:
    """Give each node that has no weight its parent's answer."""
    for node in range(tree.used[0]):
        for child in range(tree.first_child[node], tree.first_child[node] + tree.branches[node]):
            for column in range(0 if weights[child] > 0 else answers.shape[1]):
                answers[child, column] = answers[node, column]

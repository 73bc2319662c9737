"""C4.5's tests and leaves in Weka's words."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Attribute
from engine.kernel import kernel
from engine.learners.c45.tally import majority
from engine.learners.trees.flat import EACH_LABEL, ONE_LABEL, TOLERANCE, Tree
from engine.lines import Line
from engine.printing import java_text, printed


@dataclass(frozen=True)
class Wording:
    tree: Tree
    shown: Floats
    """Each node's counts and total as `retrace` found them, or no rows if it wasn't needed."""
    attributes: tuple[Attribute, ...]
    classes: tuple[str, ...]
    binary: bool
    line: Line

    def name(self, node: int) -> str:
        return self._test(node)[0]

    def outcome(self, node: int, branch: int) -> str:
        return self._test(node)[1][branch]

    def condition(self, node: int, branch: int) -> str:
        name, outcomes = self._test(node)
        return f"{name} {outcomes[branch]}"

    def near_a_half(self) -> bool:
        """Whether any weight that a leaf may print is about halfway between two hundredths."""
        used = self.tree.used[0]
        totals = self.tree.total[:used]
        weights = np.concatenate((totals, totals - self.tree.counts[:used].max(axis=1)))
        return bool((abs(weights * 100 % 1 - 0.5) < 1e-7).any())

    def leaf(self, node: int) -> str:
        """The class, the weight that reaches the leaf and, after a stroke, the weight it gets wrong."""
        labels, totals, errors = self._leaves
        wrong = f"/{_weight(errors[node])}" if errors[node] > TOLERANCE else ""
        return f"{self.classes[labels[node]]} ({_weight(totals[node])}{wrong})"

    def _test(self, node: int) -> tuple[str, list[str]]:
        if node not in self._worded:
            attribute = self.attributes[self.tree.attribute.item(node)]
            self._worded[node] = attribute.name, self._outcomes(node, attribute.labels)
        return self._worded[node]

    def _outcomes(self, node: int, labels: tuple[str, ...]) -> list[str]:
        test, pivot = self.tree.test.item(node), self.tree.pivot.item(node)
        if test == EACH_LABEL:
            return [f"= {label}" for label in labels]
        if test == ONE_LABEL:
            return [f"= {labels[int(pivot)]}", f"!= {labels[int(pivot)]}"]
        threshold = java_text(pivot) if self.binary else printed(pivot, 6, self.line)
        return [f"<= {threshold}", f"> {threshold}"]

    @cached_property
    def _worded(self) -> dict[int, tuple[str, list[str]]]:
        return {}

    @cached_property
    def _leaves(self) -> tuple[list[int], list[float], list[float]]:
        labels, totals, errors = _as_leaves(self.tree, self.shown)
        return labels.tolist(), totals.tolist(), errors.tolist()


@kernel
def _as_leaves(tree: Tree, shown: Floats) -> tuple[Ints, Floats, Floats]:
    used = tree.used[0]
    labels, totals, errors = np.empty(used, np.int64), np.empty(used), np.empty(used)
    for node in range(used):
        labels[node], totals[node] = majority(tree.counts, node), tree.total[node]
        errors[node] = totals[node] - tree.counts[node, labels[node]] if totals[node] >= TOLERANCE else 0.0
        if node < len(shown) and shown[node, -1] > 0:
            totals[node], errors[node] = shown[node, -1], shown[node, -1] - shown[node, labels[node]]
    return labels, totals, errors


@lru_cache(1024)
def _weight(weight: float) -> str:
    return java_text(math.floor(weight * 100 + 0.5) / 100)

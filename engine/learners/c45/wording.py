"""C4.5's tests and leaves in Weka's words."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.data.dataset import Attribute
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
        return self.attributes[self.tree.attribute.item(node)].name

    def outcome(self, node: int, branch: int) -> str:
        test, pivot = self.tree.test.item(node), self.tree.pivot.item(node)
        labels = self.attributes[self.tree.attribute.item(node)].labels
        if test == EACH_LABEL:
            return f"= {labels[branch]}"
        if test == ONE_LABEL:
            return f"{'!=' if branch else '='} {labels[int(pivot)]}"
        threshold = java_text(pivot) if self.binary else printed(pivot, 6, self.line)
        return f"{'>' if branch else '<='} {threshold}"

    def condition(self, node: int, branch: int) -> str:
        return f"{self.name(node)} {self.outcome(node, branch)}"

    def near_a_half(self) -> bool:
        """Whether any weight that a leaf may print is about halfway between two hundredths."""
        used = self.tree.used[0]
        totals = self.tree.total[:used]
        weights = np.concatenate((totals, totals - self.tree.counts[:used].max(axis=1)))
        return bool((abs(weights * 100 % 1 - 0.5) < 1e-7).any())

    def leaf(self, node: int) -> str:
        """The class, the weight that reaches the leaf and, after a stroke, the weight it gets wrong."""
        label, total = majority(self.tree.counts, node), self.tree.total.item(node)
        errors = total - self.tree.counts.item(node, label) if total >= TOLERANCE else 0.0
        if len(self.shown) and self.shown.item(node, -1) > 0:
            total = self.shown.item(node, -1)
            errors = total - self.shown.item(node, label)
        wrong = f"/{_weight(errors)}" if errors > TOLERANCE else ""
        return f"{self.classes[label]} ({_weight(total)}{wrong})"


def _weight(weight: float) -> str:
    return java_text(math.floor(weight * 100 + 0.5) / 100)

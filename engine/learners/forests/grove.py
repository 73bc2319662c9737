"""Several trees in one set of arrays, so that one call of a kernel grows them all, or asks them all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.kernel import inlined, kernel
from engine.learners.base import Model
from engine.learners.forests.training import Team
from engine.learners.trees.flat import Tree
from engine.learners.trees.predict import predict_rows


class Grove(NamedTuple):
    nodes: Tree
    """The trees one after another. Each numbers its own nodes from 0."""
    answers: Floats
    roots: Ints
    sizes: Ints

    def tree(self, index: int) -> tuple[Tree, Floats]:
        start, stop = self.roots[index], self.roots[index] + self.sizes[index]
        return self._nodes_between(start, stop), self.answers[start:stop]

    def trimmed(self) -> "Grove":
        """A copy without the room that the trees didn't need."""
        end = self.sizes.sum()
        nodes = Tree._make(map(np.copy, self._nodes_between(0, end)))
        return Grove(nodes, self.answers[:end].copy(), self.roots, self.sizes)

    def _nodes_between(self, start: int, stop: int) -> Tree:
        return Tree._make([np.array([stop - start]), *(each[start:stop] for each in self.nodes[1:])])


def bare_grove(trees: int, room: int, tally_width: int, answer_width: int) -> Grove:
    """Nothing is cleared, so a leaf's `attribute` and `pivot` can be anything."""
    whole, real = np.empty((4, room), np.int64), np.empty((3, room))
    nodes = Tree._make([np.array([room]), *whole, *real, np.empty((room, tally_width))])
    return Grove(nodes, np.empty((room, answer_width)), *np.empty((2, trees), np.int64))


@dataclass(frozen=True, eq=False)
class GroveTeam(Team):
    grove: Grove
    model_of: Callable[[Tree, Floats], Model]

    def models(self) -> Sequence[Model]:
        return [self.model_of(*self.grove.tree(index)) for index in range(len(self.grove.roots))]

    def add_predictions(self, data: Dataset, total: Floats) -> None:
        _add_predictions(self.grove, data.values, total)


@inlined
def tree_at(grove: Grove, index: int) -> tuple[Tree, Floats]:
    """`Grove.tree`, for kernels."""
    nodes, start, stop = grove.nodes, grove.roots[index], grove.roots[index] + grove.sizes[index]
    tree = Tree(
        grove.sizes[index : index + 1],
        nodes.branches[start:stop],
        nodes.first_child[start:stop],
        nodes.attribute[start:stop],
        nodes.test[start:stop],
        nodes.pivot[start:stop],
        nodes.share[start:stop],
        nodes.total[start:stop],
        nodes.counts[start:stop],
    )
    return tree, grove.answers[start:stop]


@kernel
def _add_predictions(grove: Grove, values: Floats, total: Floats) -> None:
    for index in range(len(grove.roots)):
        tree, answers = tree_at(grove, index)
        # A literal False would have numba compile a second `predict_rows`.
        predictions = predict_rows(tree, answers, values, np.bool_(False))  # type: ignore[arg-type]
        for row in range(len(total)):
            for column in range(total.shape[1]):
                total[row, column] += predictions[row, column]

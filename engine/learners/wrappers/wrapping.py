from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.arrays import Floats, Ints, Json
from engine.data.dataset import Dataset
from engine.learners.base import Learner, Model, TreeNode
from engine.learners.forests.seeding import Seeder
from engine.lines import Line
from engine.lines.wrappers import WRAPPERS_TAKE_WEIGHTS
from engine.random import seeded
from engine.resampling import resampled
from engine.schemes.base import Scheme
from engine.schemes.words import join_words
from engine.schemes.write import weka_words


@dataclass(frozen=True, kw_only=True)
class Wrapper(Learner):
    class_types: ClassVar[tuple[str, ...]] = ("nominal", "numeric")
    takes_strings = True

    def heeds_weights(self, line: Line) -> bool:
        return self.uses_weights and WRAPPERS_TAKE_WEIGHTS.on(line)


@dataclass(frozen=True, eq=False)
class Wrapped(Model):
    """Answers as its inner model does, on the data that `seen` makes of the data given."""

    inner: Model

    def seen(self, data: Dataset) -> Dataset:
        return data

    def predict(self, data: Dataset) -> Floats:
        return self.inner.predict(self.seen(data))

    def facts(self) -> Json:
        return self.inner.facts()

    def tree(self) -> TreeNode | None:
        return self.inner.tree()

    def instability(self, test: Dataset) -> str | None:
        return self.inner.instability(self.seen(test))


def evened(data: Dataset, state: Ints) -> Dataset:
    """For a scheme that can't use weights: a sample drawn by weight, unless the weights are all equal."""
    return data if (data.weights == data.weights[:1]).all() else resampled(data, state)


def generator_of(data: Dataset, seed: int, line: Line) -> Ints:
    """A generator that depends on the data as well as the seed."""
    return Seeder(data, line).generator(np.arange(len(data)), seed) if len(data) else seeded(seed)


def heading(scheme: Scheme, line: Line) -> str:
    """How a wrapper's text names a scheme inside it."""
    name, *words = weka_words(scheme, line)
    return f"{name} {join_words(words)}"

"""Bootstrap aggregating (Breiman, 1996): members learn from random samples, and are averaged."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints, Json
from engine.data.dataset import Dataset
from engine.errors import EngineError
from engine.learners.base import Learner, Model
from engine.learners.forests.tallies import proportions
from engine.learners.forests.training import Trainer, first_instability, member_of
from engine.lines import Line
from engine.lines.forests import BAGS_HAVE_OWN_GENERATORS
from engine.printing import printed
from engine.progress import steps
from engine.random import seeded, shuffle
from engine.resampling import WeightedDraws
from engine.schemes.base import option
from engine.schemes.write import weka_string


@dataclass(frozen=True, kw_only=True)
class BagOptions(Learner):
    """What Bagging and RandomForest have in common."""

    class_types = ("nominal", "numeric")
    inert = {"-num-slots": 1}

    bag_percent: int = option(
        "-P", 100, "The size of each sample, as a percentage of the data.", least=1, most=100
    )
    out_of_bag: bool = option("-O", False, "Estimate the error from the instances left out of each sample.")
    print_members: bool = option("-print", False, "Show every member in the model's text.")

    def summary(self, model: Bagged, more_options: str = "") -> str:
        name, _, options = weka_string(model.bags.base).partition(" ")
        text = (
            f"Bagging with {len(model.members)} iterations and base learner\n\n{name} {options}{more_options}"
        )
        text += model.listing() if self.print_members else ""
        return text + (f"\n\n*** Out-of-bag estimates ***\n\n{model.error_line()}" if self.out_of_bag else "")


@dataclass(frozen=True)
class Bags:
    base: Learner
    count: int
    percent: int
    seed: int
    weigh_copies: bool
    """Whether an instance drawn several times is given once, with that weight."""
    line: Line

    def fit(self, data: Dataset, describe: Callable[[Bagged], str], estimate: bool) -> Bagged:
        """With `estimate`, the model's facts include its out-of-bag error."""
        if not BAGS_HAVE_OWN_GENERATORS.on(self.line):
            data = data.labelled()
        if self.weigh_copies and not self.base.heeds_weights(self.line):
            raise EngineError(f"{type(self.base).__name__} ignores weights, so they can't stand for copies.")
        trainer, members = Trainer(self.base, data, self.line), []
        for _, (member, rows) in zip(steps(range(self.count)), self.draws(data), strict=True):
            if self.weigh_copies:
                times = np.bincount(rows)
                rows = times.nonzero()[0]
                members.append(trainer.train(member, rows, times[rows].astype(np.float64)))
            else:
                members.append(trainer.train(member, rows, np.ones(len(rows))))
        return Bagged(self, data, tuple(members), describe, estimate)

    def draws(self, data: Dataset) -> Iterator[tuple[Learner, Ints]]:
        """Each member's learner and the rows in its bag."""
        draws, state = WeightedDraws(data.weights), seeded(self.seed)
        for index in range(self.count):
            if BAGS_HAVE_OWN_GENERATORS.on(self.line):
                rows = draws.draw(int(len(data) * (self.percent / 100)), seeded(self.seed + index))
            else:
                rows = draws.draw(len(data), state)
                if self.percent < 100:
                    shuffle(rows, state)
                    rows = rows[: len(data) * self.percent // 100]
            yield member_of(self.base, state, self.line), rows


@dataclass(frozen=True, eq=False)
class Bagged(Model):
    bags: Bags
    data: Dataset
    members: tuple[Model, ...]
    text: Callable[[Bagged], str]
    estimated: bool

    def predict(self, data: Dataset) -> Floats:
        total = np.zeros((len(data), self.data.class_count))
        for member in self.members:
            total += member.predict(data)
        return proportions(total) if self.data.class_attribute.is_nominal else total / len(self.members)

    def describe(self) -> str:
        return self.text(self)

    def facts(self) -> Json:
        estimate = {"out_of_bag_error": self.out_of_bag_error} if self.estimated else {}
        return {"iterations": len(self.members), **estimate}

    def instability(self, test: Dataset) -> str | None:
        return first_instability(self.members, test)

    def listing(self) -> str:
        return "All the base classifiers: \n\n" + "".join(
            f"{member.describe()}\n\n" for member in self.members
        )

    def error_line(self) -> str:
        error = self.out_of_bag_error
        return f"Out of bag error: {'?' if error is None else printed(error)}\n\n"

    @cached_property
    def out_of_bag(self) -> tuple[Floats, Floats]:
        """For each instance, the prediction of the members that never saw it, and how many those are."""
        total, voters = np.zeros((len(self.data), self.data.class_count)), np.zeros(len(self.data))
        for member, (_, rows) in zip(self.members, self.bags.draws(self.data), strict=True):
            unseen = np.flatnonzero(np.bincount(rows, minlength=len(self.data)) == 0)
            total[unseen] += member.predict(self.data.take(unseen))
            voters[unseen] += 1
        nominal = self.data.class_attribute.is_nominal
        return proportions(total) if nominal else total / np.maximum(voters, 1)[:, None], voters

    @property
    def out_of_bag_error(self) -> float | None:
        """The error rate, or for a numeric class the mean absolute error."""
        (predictions, voters), targets = self.out_of_bag, self.data.targets
        if self.data.class_attribute.is_nominal:
            errors = predictions.argmax(axis=1) != targets
        else:
            errors = np.abs(predictions[:, 0] - targets)
        counted = ~np.isnan(targets) & ((voters > 0) | (not BAGS_HAVE_OWN_GENERATORS.on(self.bags.line)))
        weights = self.data.weights[counted]
        return float(errors[counted] @ weights / weights.sum()) if weights.sum() else None

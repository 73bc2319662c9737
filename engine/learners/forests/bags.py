"""Bootstrap aggregating (Breiman, 1996): members learn from random samples, and are averaged."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from engine.arrays import Floats, Json
from engine.data.dataset import Dataset
from engine.errors import EngineError
from engine.learners.base import Learner, Model
from engine.learners.forests.tallies import proportions
from engine.learners.forests.training import Sample, Team, Trainer, first_instability
from engine.lines import Line
from engine.lines.forests import BAGS_HAVE_OWN_GENERATORS
from engine.printing import printed
from engine.progress import steps
from engine.random import next_signed, seeded, shuffle
from engine.resampling import WeightedDraws
from engine.schemes.base import option
from engine.schemes.write import weka_string

ROWS_AT_ONCE = 20_000
"""About how many rows there are in the bags that are drawn, and then learned from, together."""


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
            f"Bagging with {model.bags.count} iterations and base learner\n\n{name} {options}{more_options}"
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
        trainer, samples = Trainer(self.base, data, self.line), self.samples(data)
        size = max(ROWS_AT_ONCE // max(len(data), 1), 1)
        teams = [trainer.train_all(list(islice(samples, size))) for _ in steps(range(0, self.count, size))]
        return Bagged(self, data, tuple(teams), describe, estimate)

    def samples(self, data: Dataset) -> Iterator[Sample]:
        """Each member's bag and seed."""
        own_generators, seeding = BAGS_HAVE_OWN_GENERATORS.on(self.line), self.base.takes_seed(self.line)
        draws, state = WeightedDraws(data.weights), seeded(self.seed)
        for index in range(self.count):
            if own_generators:
                rows = draws.draw(int(len(data) * (self.percent / 100)), seeded(self.seed + index))
            else:
                rows = draws.draw(len(data), state)
                if self.percent < 100:
                    shuffle(rows, state)
                    rows = rows[: len(data) * self.percent // 100]
            seed = next_signed(state) if seeding else 0
            if self.weigh_copies:
                times = np.bincount(rows)
                rows = (times > 0).nonzero()[0]
                yield Sample(rows, times[rows].astype(np.float64), seed)
            else:
                yield Sample(rows, np.ones(len(rows)), seed)


@dataclass(frozen=True, eq=False)
class Bagged(Model):
    bags: Bags
    data: Dataset
    teams: tuple[Team, ...]
    text: Callable[[Bagged], str]
    estimated: bool

    @cached_property
    def members(self) -> list[Model]:
        return [model for team in self.teams for model in team.models()]

    def predict(self, data: Dataset) -> Floats:
        total = np.zeros((len(data), self.data.class_count))
        for team in self.teams:
            team.add_predictions(data, total)
        return proportions(total) if self.data.class_attribute.is_nominal else total / self.bags.count

    def describe(self) -> str:
        return self.text(self)

    def facts(self) -> Json:
        estimate = {"out_of_bag_error": self.out_of_bag_error} if self.estimated else {}
        return {"iterations": self.bags.count, **estimate}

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
        for member, sample in zip(self.members, self.bags.samples(self.data), strict=True):
            unseen = np.flatnonzero(np.bincount(sample.rows, minlength=len(self.data)) == 0)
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

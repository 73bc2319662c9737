"""Association rules, and the measures that rank them."""

from collections.abc import Iterator
from itertools import combinations, compress, product
from typing import NamedTuple

from engine.associations.itemsets import Items, Itemset

METRICS = ("confidence", "lift", "leverage", "conviction")


class Rule(NamedTuple):
    premise: Itemset
    consequence: Itemset
    support: int
    premise_support: int
    consequence_support: int
    instances: int

    @property
    def confidence(self) -> float:
        return self.support / self.premise_support

    @property
    def lift(self) -> float:
        return self.confidence / (self.consequence_support / self.instances)

    @property
    def leverage(self) -> float:
        expected = (self.premise_support / self.instances) * (self.consequence_support / self.instances)
        return self.support / self.instances - expected

    @property
    def conviction(self) -> float:
        """With one added to the exceptions, so that it stays finite."""
        expected = self.premise_support * (self.instances - self.consequence_support) / self.instances
        return expected / (self.premise_support - self.support + 1)


def rule(items: Items, itemset: Itemset, consequence: Itemset, instances: int) -> Rule:
    premise = tuple(item for item in itemset if item not in consequence)
    support = items.support
    return Rule(premise, consequence, support(itemset), support(premise), support(consequence), instances)


def confident_rules(items: Items, itemset: Itemset, least: float, instances: int) -> Iterator[Rule]:
    """Short consequences first. Only items that were in a confident consequence can be in a longer one."""
    support = items.support(itemset)
    without_each = zip(reversed(itemset), combinations(itemset, len(itemset) - 1), strict=True)
    usable = tuple(item for item, rest in without_each if rest and support / items.support(rest) >= least)[
        ::-1
    ]
    for size in range(1, len(itemset)):
        tried = (rule(items, itemset, consequence, instances) for consequence in combinations(usable, size))
        kept = [each for each in tried if each.confidence >= least]
        if not kept:
            return
        yield from kept
        usable = tuple(sorted({item for each in kept for item in each.consequence}))


def all_rules(items: Items, itemset: Itemset, instances: int) -> Iterator[Rule]:
    for choice in product((True, False), repeat=len(itemset)):
        if 0 < sum(choice) < len(itemset):
            yield rule(items, itemset, tuple(compress(itemset, reversed(choice))), instances)

"""Random options for stumps, REPTree, random trees and their ensembles."""

from random import Random

from benchmarks.differential.options import Options, flags
from engine.data.dataset import Dataset


def _seed(rng: Random) -> str:
    return f"-S {rng.randint(1, 9999)}"


def _rep_tree(rng: Random, data: Dataset) -> str:
    sizes = f"-M {rng.randint(1, 6)}", f"-N {rng.randint(2, 5)}", f"-L {rng.randint(0, 5)}"
    return flags(rng, *sizes, _seed(rng), "-P", "-V 0.05")


def _random_trees(rng: Random) -> str:
    return flags(rng, f"-K {rng.randint(1, 9)}", f"-depth {rng.randint(1, 6)}", _seed(rng))


def _base(rng: Random, data: Dataset) -> str:
    bases = ["DecisionStump", "REPTree", "RandomTree"]
    if data.attributes[-1].is_nominal:
        bases += ["J48", "NaiveBayes", "OneR"]
    return flags(rng, f"-W {rng.choice(bases)}", chance=0.7)


def _ensemble(rng: Random, data: Dataset, *more: str) -> str:
    chosen = flags(rng, f"-P {rng.randint(60, 99)}", f"-I {rng.randint(1, 20)}", _seed(rng), *more)
    return f"{chosen} {_base(rng, data)}"


OPTIONS: Options = {
    "REPTree": _rep_tree,
    "RandomTree": lambda rng, data: f"{_random_trees(rng)} {flags(rng, f'-M {rng.randint(1, 5)}')}",
    "RandomForest": lambda rng, data: f"-I {rng.randint(1, 20)} {_random_trees(rng)}",
    "Bagging": _ensemble,
    "AdaBoostM1": lambda rng, data: _ensemble(rng, data, "-Q"),
}

from random import Random

from benchmarks.differential.options import Options, flags
from engine.arrays import Json
from engine.data.dataset import Dataset

FILTERS = [
    "supervised.attribute.Discretize",
    "Discretize -B 3",
    "Normalize",
    "Standardize",
    "ReplaceMissingValues",
    "NominalToBinary",
    "Resample -Z 70",
    "Randomize",
    "RemovePercentage -P 30",
    "Remove -R 1",
    "RemoveWithValues -C 1 -S 0.5 -L 1",
]
RANGES = {
    "J48": ['-P "M 1 9 5"', '-P "C 0.1 0.5 5"', '-P "C 0.05 0.4 3" -P "M 1 4 3 R"'],
    "OneR": ['-P "B 1 7 4"', '-P "B 1 I 3 R"'],
    "IBk": ['-P "K 1 5 3"', '-P "K 1 A 2"', ""],
    "REPTree": ['-P "L 1 3 3"', ""],
}


def _learner(rng: Random, data: Dataset) -> str:
    nominal = ["J48", "OneR", "NaiveBayes"] if data.class_attribute.is_nominal else ["LinearRegression"]
    return rng.choice([*nominal, *nominal, "ZeroR", "IBk", "REPTree", "DecisionStump"])


def _members(rng: Random, data: Dataset) -> str:
    return (
        " ".join(f"-B {_learner(rng, data)}" for _ in range(rng.randint(1, 4))) + f" -S {rng.randrange(99)}"
    )


def _costs(rng: Random, data: Dataset) -> str:
    labels, right = range(data.class_count), rng.choice([0, 0, 0, 0.5])
    rows = (
        " ".join(str(right if i == j else rng.choice([1, 1, 2.5, 5, 10])) for j in labels) for i in labels
    )
    return f"[{'; '.join(rows)}]"


def _cost_sensitive(rng: Random, data: Dataset) -> Json:
    costs = _costs(rng, data)
    options = f'-cost-matrix "{costs}" {flags(rng, "-M")} -S {rng.randrange(99)} -W {_learner(rng, data)}'
    return {"options": options, "costs": costs}


def _tuning(rng: Random, data: Dataset) -> str:
    base = rng.choice(list(RANGES) if data.class_attribute.is_nominal else ["IBk", "REPTree"])
    return f"{rng.choice(RANGES[base])} -X {rng.choice([2, 3, 5])} -S {rng.randrange(99)} -W {base}"


def _vote(rng: Random, data: Dataset) -> str:
    own = ["PROD", "MAJ", "MAJ"] if data.class_attribute.is_nominal else ["MED", "MED"]
    return f"{_members(rng, data)} -R {rng.choice(['AVG', 'MIN', 'MAX', *own])}"


OPTIONS: Options = {
    "FilteredClassifier": lambda rng, data: f'-F "{rng.choice(FILTERS)}" -W {_learner(rng, data)}',
    "CostSensitiveClassifier": _cost_sensitive,
    "CVParameterSelection": _tuning,
    "Stacking": lambda rng, data: (
        f"{_members(rng, data)} -M {_learner(rng, data)} -X {rng.choice([2, 3, 5])}"
    ),
    "Vote": _vote,
}

"""Random options for NaiveBayes, IBk, attribute selection, clustering and association rules."""

from random import Random

from benchmarks.differential.options import Options, flags
from engine.arrays import Json
from engine.data.dataset import Dataset

QUICK_LEARNERS = ("NaiveBayes", "J48", "IBk", "OneR")


def _distance(rng: Random) -> str:
    return f"weka.core.{rng.choice(['Euclidean', 'Manhattan'])}Distance {flags(rng, '-D', '-R 2-last')}"


def _ibk(rng: Random, data: Dataset) -> str:
    search = f'-A "weka.core.neighboursearch.LinearNNSearch -A \\"{_distance(rng)}\\""'
    extras = flags(rng, "-X" if len(data) < 800 else "", "-E", f"-W {rng.randint(5, 80)}", search)
    return f"-K {rng.choice([1, 1, 2, 3, 5, 20])} {rng.choice(['', '-I', '-F'])} {extras}"


def _ranker(rng: Random) -> str:
    return f"Ranker {rng.choice(['', '', '-N 2', '-T 0.05', '-P 1'])}"


def _best_first(rng: Random) -> str:
    return f"BestFirst {flags(rng, f'-D {rng.choice([0, 2])}', f'-N {rng.randint(1, 7)}', '-P 1')}"


def _wrapper(rng: Random, data: Dataset) -> Json:
    learner = rng.choice(QUICK_LEARNERS) if data.attributes[-1].is_nominal else "IBk"
    options = f"-B {learner} {flags(rng, '-F 3', '-T 0.05', '-R 7')}"
    small = {} if data.values.size < 2500 else {"dataset": "iris.arff"}
    return {"options": options, "search": _best_first(rng), **small}


def _selected(rng: Random, data: Dataset) -> str:
    ranked = '-E InfoGainAttributeEval -S "Ranker -N 2"'
    return f"{flags(rng, ranked)} -W {rng.choice(QUICK_LEARNERS)}"


def _k_means(rng: Random, data: Dataset) -> str:
    extras = flags(rng, "-M", "-O", "-I 3", f'-A "{_distance(rng)}"')
    return f"-N {rng.randint(1, 7)} -S {rng.randint(1, 999)} {extras}"


def _apriori(rng: Random, data: Dataset) -> Json:
    metric = rng.choice(["", "-C 0.7", "-A -C 0.6", "-T 1 -C 1.2", "-T 2 -C 0.03", "-T 3 -C 1.1"])
    highest = "-U 0.6" if "-T" in metric else ""  # with confidence, Weka 3.6 crashes on it
    options = f"-N {rng.choice([3, 10, 25])} {metric} {flags(rng, '-I', '-D 0.1', '-M 0.25', highest)}"
    wide = {"dataset": "breast-cancer.arff"} if len(data.attributes) > 12 else {}
    return {"options": options, **wide}


def _regression(rng: Random) -> Json:
    return {"dataset": f"awkward-numeric-{rng.randrange(10**6)}.arff"} if rng.random() < 0.25 else {}


OPTIONS: Options = {
    "NaiveBayes": lambda rng, data: rng.choice(["", "-K", "-D"]),
    "IBk": _ibk,
    "InfoGainAttributeEval": lambda rng, data: {"options": flags(rng, "-M", "-B"), "search": _ranker(rng)},
    "GainRatioAttributeEval": lambda rng, data: {"options": flags(rng, "-M"), "search": _ranker(rng)},
    "CfsSubsetEval": lambda rng, data: {
        "options": flags(rng, "-M", "-L"),
        "search": _best_first(rng),
        **_regression(rng),
    },
    "WrapperSubsetEval": _wrapper,
    "AttributeSelectedClassifier": _selected,
    "SimpleKMeans": _k_means,
    "Apriori": _apriori,
}

"""Random options for the filters."""

from functools import partial
from random import Random

from benchmarks.differential.options import Options
from engine.data.dataset import Dataset

ATTRIBUTE, INSTANCE = "weka.filters.unsupervised.attribute.", "weka.filters.unsupervised.instance."
SUPERVISED = "weka.filters.supervised."
RANGES = ("-R 1,3|-R 4-2,1|-R 2-last|-R last,first|", "-V|")
CLASS_TOO = "-unset-class-temporarily||"
SAMPLING = ("-S 1|-S 77", "-Z 100|-Z 35|-Z 62.5|-Z 150", "-no-replacement|-no-replacement -V||")
# Each filter's options, as groups of alternatives.
CHOICES = {
    ATTRIBUTE + "Remove": RANGES,
    ATTRIBUTE + "Copy": RANGES,
    ATTRIBUTE + "Reorder": ("-R 3,1,last|-R last-first|-R 2-last,1|",),
    ATTRIBUTE + "Discretize": (*RANGES, "-B 1|-B 2|-B 5|", "-F|-F|-F -M 4|-O|", "-D||", CLASS_TOO),
    ATTRIBUTE + "Normalize": ("-S 2 -T -1|-S 0.3|", CLASS_TOO),
    ATTRIBUTE + "Standardize": (CLASS_TOO,),
    ATTRIBUTE + "ReplaceMissingValues": (CLASS_TOO,),
    ATTRIBUTE + "NominalToBinary": (*RANGES, "-N|", "-A|"),
    ATTRIBUTE + "NumericToNominal": RANGES,
    ATTRIBUTE + "MakeIndicator": ("-C 2|", "-V 1|-V 1,2|-V first-2|-V last", "-N|"),
    ATTRIBUTE + "AddNoise": ("-C 2|", "-P 10|-P 50|-P 100", "-S 1|-S 9", "-M|"),
    ATTRIBUTE + "RemoveUseless": ("-M 10|-M 50|",),
    INSTANCE + "Randomize": ("-S 5|",),
    INSTANCE + "RemovePercentage": ("-P 0|-P 25|-P 33.3|-P 100|", "-V|"),
    INSTANCE + "RemoveWithValues": ("-C 1 -S 1|-C 2 -L 1|-C 2 -L 2,1|-L 1|", "-V|", "-M|", "-H|", "-F|"),
    INSTANCE + "Resample": SAMPLING,
    SUPERVISED + "attribute.Discretize": (*RANGES, "-E|", "-K|", "-D||"),
    SUPERVISED + "attribute.NominalToBinary": ("-N|", "-A|"),
    SUPERVISED + "attribute.AddClassification": (
        "-W weka.classifiers.rules.ZeroR|-W weka.classifiers.rules.OneR",
        *("-classification|", "-remove-old-class|", "-distribution|", "-error|"),
    ),
}


_TWINS = (SUPERVISED + "attribute.Discretize", SUPERVISED + "attribute.NominalToBinary")


def drawn(name: str, rng: Random, data: Dataset | None = None) -> str:
    return " ".join(filter(None, (rng.choice(group.split("|")) for group in CHOICES[name])))


def _short(name: str) -> str:
    return name.removeprefix("weka.filters.") if name.endswith(_TWINS) else name.rpartition(".")[2]


OPTIONS: Options = {_short(name): partial(drawn, name) for name in CHOICES}

"""Random options for J48, PART, OneR and JRip."""

from random import Random

from benchmarks.differential.options import Options, flags


def _c45(rng: Random, *when_pruned: str) -> str:
    confidence = f"-C {rng.choice([0.01, 0.1, 0.25, 0.25, 0.4, 0.5])} {flags(rng, *when_pruned)}"
    pruning = "-U" if rng.random() < 0.2 else confidence
    return f"{pruning} -M {rng.choice([1, 2, 2, 2, 3, 5, 10, 25])} {flags(rng, '-B')}"


OPTIONS: Options = {
    "J48": lambda rng, data: f"{_c45(rng, '-S')} {flags(rng, '-A')}",
    "PART": lambda rng, data: _c45(rng),
    "OneR": lambda rng, data: f"-B {rng.choice([1, 2, 3, 6, 6, 10, 40])}",
    "JRip": lambda rng, data: (
        f"-F {rng.choice([2, 3, 3, 5])} -N {rng.choice([1, 2, 2, 4.5])} -O {rng.choice([0, 1, 2, 2, 3])} "
        f"-S {rng.randint(1, 999)} {flags(rng, '-E', '-P', chance=0.1)}"
    ),
}

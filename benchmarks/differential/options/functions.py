"""Random options for the regression, logistic and support vector schemes."""

from random import Random

from benchmarks.differential.options import Options, flags
from engine.data.dataset import Dataset

KERNELS = ("PolyKernel", "PolyKernel -L", "PolyKernel -E 2", "PolyKernel -E 2 -L", "RBFKernel -G 0.5")


def _linear_regression(rng: Random, data: Dataset) -> str:
    return f"-S {rng.choice([0, 0, 1, 2])} {flags(rng, '-C', '-R 0.5')}"


def _m5p(rng: Random, data: Dataset) -> str:
    return flags(rng, "-N", "-U", "-R", f"-M {rng.randint(2, 20)}")


def _logistic(rng: Random, data: Dataset) -> str:
    return flags(rng, f"-R {rng.choice([0.01, 1, 10])}", f"-M {rng.randint(1, 30)}")


def _smo(rng: Random, data: Dataset) -> str:
    kernel = f'-K "weka.classifiers.functions.supportVector.{rng.choice(KERNELS)}"'
    general = flags(rng, f"-C {rng.choice([0.1, 2, 10])}", "-N 1", f"-W {rng.randint(2, 99)}", "-L 0.01")
    return (
        f"{general} {flags(rng, rng.choice(['-M', '-M -V 3']), chance=0.15)} {flags(rng, kernel, chance=0.5)}"
    )


def _via_regression(rng: Random, data: Dataset) -> str:
    return rng.choice(
        ["", f"-W M5P -- {_m5p(rng, data)}", f"-W LinearRegression -- {_linear_regression(rng, data)}"]
    )


OPTIONS: Options = {
    "LinearRegression": _linear_regression,
    "M5P": _m5p,
    "Logistic": _logistic,
    "SMO": _smo,
    "ClassificationViaRegression": _via_regression,
}

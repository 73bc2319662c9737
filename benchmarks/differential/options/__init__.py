"""How to draw random options. Each module here has `OPTIONS`, keyed by a scheme's short name:

    OPTIONS: Options = {"J48": lambda rng, data: f"-M {rng.randint(1, 9)} {flags(rng, '-S', '-A')}"}

Give a string of options, or a dict of experiment fields with those options under "options". Nested schemes
may have bare names. A scheme with no entry is tried with its defaults.
"""

from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from random import Random

from engine.arrays import Json
from engine.data.dataset import Dataset

Options = Mapping[str, Callable[[Random, Dataset], str | Json]]


def flags(rng: Random, *choices: str, chance: float = 0.3) -> str:
    """Each of `choices`, or not."""
    return " ".join(choice for choice in choices if rng.random() < chance)


@cache
def stated() -> Options:
    modules = (import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__))
    return {name: draw for module in modules for name, draw in module.OPTIONS.items()}

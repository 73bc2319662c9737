"""Awkward little datasets and option strings, from a seed."""

import random

import numpy as np

from benchmarks.differential.options.filters import drawn
from engine.data.dataset import Attribute, Dataset


def option_string(name, seed):
    return f"{name} {drawn(name, random.Random(seed))}".strip()


def batches(seed):
    """A training and a test set, with ties, gaps, weights, unused labels and constant columns."""
    chance = np.random.default_rng(seed)
    size = chance.choice([8, 14, 30, 90])
    signal = chance.integers(0, chance.integers(2, 5), size)
    kinds = ["numeric", "nominal", *chance.choice(["numeric", "nominal"], 3), "class"]
    attributes, columns = zip(
        *(_column(f"a{at}", kind, signal, chance) for at, kind in enumerate(kinds)), strict=True
    )
    weights = [np.ones(size), chance.integers(1, 4, size) * 1.0, chance.uniform(0.1, 2, size)]
    data = Dataset("sample", attributes, np.column_stack(columns), weights[chance.choice([0, 0, 1, 2])])
    data = data.with_class(None if chance.random() < 0.15 else 5)
    return data.take(np.arange(size - 5)), data.take(np.arange(size - 5, size))


def _column(name, kind, signal, chance):
    size = len(signal)
    if kind == "class" and chance.random() < 0.7:
        attribute, values = Attribute(name, "nominal", tuple("pqrs")), signal * 1.0
    elif kind == "nominal":
        count = chance.integers(1, 6)
        attribute = Attribute(name, "nominal", tuple("vwxyz"[:count]))
        values = chance.integers(0, max(1, count - chance.integers(0, 2)), size) * 1.0
    else:
        values = (signal + chance.normal(0, chance.choice([0.2, 0.5, 2]), size)).round(
            chance.choice([0, 1, 4])
        )
        attribute, values = Attribute(name), values * chance.choice([1, 1, 1, -37, 0]) + 0.0
    values[
        chance.random(size) < chance.choice([0, 0, 0, 0.1] if kind == "class" else [0, 0, 0, 0.1, 0.3, 1])
    ] = np.nan
    return attribute, values

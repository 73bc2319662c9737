"""What a check for instability needs to know about the instances that a model is tried on."""

from typing import NamedTuple

from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.learners.linear.encoding import Encoding


class Tried(NamedTuple):
    table: Floats
    held_out: bool
    """A model tried on a held-out part of the data is never shown, so only its predictions matter."""


def tried_on(test: Dataset, encoding: Encoding) -> Tried:
    held_out = test.origin is not None and len(test) < len(test.origin[0])
    return Tried(encoding.apply(test), held_out)

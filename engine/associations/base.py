"""The contract that every scheme for association rules keeps."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from engine.arrays import Json
from engine.data.dataset import Dataset
from engine.lines import Line
from engine.schemes.base import Scheme


@dataclass(frozen=True, kw_only=True)
class Associator(Scheme, ABC):
    @abstractmethod
    def report(self, data: Dataset, line: Line) -> Json:
        """The result fields, `model` among them."""

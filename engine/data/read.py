"""Any supported file as a dataset."""

from pathlib import Path

from engine.data.arff.read import read_arff
from engine.data.dataset import Dataset
from engine.data.text import decode


def read_dataset(path: Path | str) -> Dataset:
    return read_bytes(Path(path).name, Path(path).read_bytes())


def read_bytes(name: str, content: bytes) -> Dataset:
    return read_arff(decode(content))

"""The datasets that cases may name: bundled ones, those kept with the cases, and generated ones."""

import tempfile
from functools import cache
from pathlib import Path

from benchmarks.differential.awkward import NAME, awkward_arff
from engine.data.bundled import FOLDER
from engine.data.dataset import Dataset
from engine.data.read import read_dataset

CASES = Path(__file__).parents[2] / "tests" / "cases"


@cache
def locate(name: str) -> Path:
    if match := NAME.fullmatch(name):
        path = Path(_scratch().name) / name
        path.write_text(awkward_arff(match[1], int(match[2]), bool(match[3])))
        return path
    return FOLDER / name if (FOLDER / name).exists() else CASES / "data" / name


@cache
def load(name: str) -> Dataset:
    return read_dataset(locate(name))


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="tenfold-awkward-")

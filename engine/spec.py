"""An experiment, as `tenfold experiment` and course files state it."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct, field

from engine.data.dataset import Dataset
from engine.lines import Line

Datasets = Callable[[str], Dataset]
"""Finds a dataset by the name that an experiment gives it, or raises an `EngineError`."""


class Spec(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """Plain data that converts to and from JSON with msgspec."""


class Testing(Spec, frozen=True, kw_only=True):
    mode: Literal["cv", "split", "training", "supplied"] = "cv"
    folds: int = 10
    seed: int = 1
    percent: float = 66
    preserve_order: bool = False
    dataset: str | None = None


class Edit(Spec, frozen=True, kw_only=True):
    """Sets one attribute in some rows, counted from 1. No value means missing."""

    rows: tuple[int, ...]
    attribute: str
    value: str | float | None = None


class Experiment(Spec, frozen=True, kw_only=True):
    dataset: str
    scheme: str
    search: str | None = None
    edits: tuple[Edit, ...] = ()
    """Applied before the filters."""
    filters: tuple[str, ...] = ()
    class_name: str | None = field(default=None, name="class")
    test: Testing = Testing()
    costs: str | None = None
    """A cost matrix to evaluate with, such as `[0 1; 5 0]`."""
    weka: Line = Line.CURRENT

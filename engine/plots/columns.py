"""How an attribute becomes an axis, and the class becomes colours."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints, Json
from engine.data.dataset import Attribute, Dataset
from engine.errors import EngineError

NUMERIC_BANDS = 5


class Groups(NamedTuple):
    names: list[str]
    codes: Ints
    """Each instance's place in `names`."""


def plottable(data: Dataset, name: str) -> int:
    column = data.index_of(name)
    if data.attributes[column].type == "string":
        raise EngineError(f"{name!r} holds free text, which can't be plotted.")
    return column


def axis(attribute: Attribute) -> Json:
    if attribute.is_nominal:
        return {"title": attribute.name, "labels": list(attribute.labels)}
    return {"title": attribute.name, "date": attribute.type == "date"}


def numbers(values: Floats) -> list[float | None]:
    """JSON has no NaN or infinity, so they become null."""
    listed: list[float | None] = values.tolist()
    for place in np.flatnonzero(~np.isfinite(values)):
        listed[place] = None
    return listed


def short(value: float) -> str:
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e15 else f"{value:.4g}"


def class_groups(data: Dataset) -> Groups:
    """A group for each label, or for each band of a numeric class, and one more if some have no class."""
    if data.class_index is None or data.class_attribute.type == "string":
        return Groups(["instances"], np.zeros(len(data), np.int64))
    known = np.isfinite(data.targets)
    targets = data.targets[known]
    if data.class_attribute.is_nominal:
        groups = Groups(list(data.class_attribute.labels), targets.astype(np.int64))
    else:
        groups = _bands(targets)
    codes = np.full(len(data), len(groups.names))
    codes[known] = groups.codes
    return Groups(groups.names if known.all() else [*groups.names, "class missing"], codes)


def _bands(targets: Floats) -> Groups:
    if not len(targets):
        return Groups([], np.zeros(0, np.int64))
    edges = np.unique(np.quantile(targets, np.linspace(0, 1, NUMERIC_BANDS + 1), method="lower"))
    names = [f"{short(low)} to {short(high)}" for low, high in pairwise(edges)] or [short(edges[0])]
    return Groups(names, np.searchsorted(edges[1:-1], targets))

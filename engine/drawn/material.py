"""The training data as the builder in the browser reads it."""

import numpy as np

from engine.arrays import Json
from engine.data.dataset import Dataset
from engine.drawn.tree import MAX_DEPTH, MAX_NODES, MAX_VERTICES
from engine.errors import EngineError
from engine.plots.columns import axis, numbers

MAX_ROWS = 50_000
MAX_CELLS = 2_000_000
MAX_CLASSES = 30


def check_drawable(train: Dataset) -> None:
    target = train.class_attribute
    if not target.is_nominal:
        raise EngineError(f"A hand-built tree needs a nominal class, but {target.name!r} is {target.type}.")
    if train.class_count > MAX_CLASSES:
        raise EngineError(f"The builder shows up to {MAX_CLASSES} classes, not {train.class_count:,}.")
    if len(train) > MAX_ROWS or train.values.size > MAX_CELLS:
        raise EngineError(
            f"The builder takes up to {MAX_ROWS:,} training instances and {MAX_CELLS:,} values."
        )
    if not _offered(train):
        raise EngineError("The training set has no numeric or nominal attribute besides the class.")
    if np.isnan(train.targets).all():
        raise EngineError("No training instance has a class.")


def material(train: Dataset) -> Json:
    """The class is there as `codes`, to colour by, and is not among the attributes."""
    train = train.labelled()
    return {
        "attributes": [
            axis(train.attributes[column]) | {"values": numbers(train.values[:, column])}
            for column in _offered(train)
        ],
        "classes": list(train.class_attribute.labels),
        "codes": train.targets.astype(np.int64).tolist(),
        "limits": {"depth": MAX_DEPTH, "nodes": MAX_NODES, "vertices": MAX_VERTICES},
    }


def _offered(train: Dataset) -> list[int]:
    return [
        column
        for column, attribute in enumerate(train.attributes)
        if column != train.class_index and attribute.type != "string"
    ]

"""Which rows are the same, within one dataset or across two whose labels may be ordered differently."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset


def row_groups(values: Floats) -> Ints:
    """A number for each row, shared by equal rows. Missing equals missing."""
    if not values.size:
        return np.zeros(len(values), np.int64)
    canonical = np.ascontiguousarray(np.where(np.isnan(values), np.nan, values + 0.0))
    return np.unique(canonical.view(f"V{8 * values.shape[1]}").ravel(), return_inverse=True)[1]


def comparable(first: Dataset, second: Dataset) -> tuple[list[str], Floats, Floats]:
    """The attributes with the same name and type in both, and both sets of values in one coding."""
    places = {(attribute.name, attribute.type): at for at, attribute in enumerate(second.attributes)}
    pairs = [
        (at, places[each.name, each.type])
        for at, each in enumerate(first.attributes)
        if (each.name, each.type) in places
    ]
    ours, theirs = first.values[:, [at for at, _ in pairs]], second.values[:, [at for _, at in pairs]]
    for column, (at, other) in enumerate(pairs):
        if (labels := second.attributes[other].labels) != first.attributes[at].labels:
            codes = {label: code for code, label in enumerate(first.attributes[at].labels)}
            table = np.array([*(codes.setdefault(label, len(codes)) for label in labels), np.nan])
            theirs[:, column] = table[np.nan_to_num(theirs[:, column], nan=-1).astype(np.int64)]
    return [first.attributes[at].name for at, _ in pairs], ours, theirs


def shared_groups(ours: Floats, theirs: Floats) -> tuple[Ints, Ints]:
    groups = row_groups(np.concatenate([ours, theirs]))
    return groups[: len(ours)], groups[len(ours) :]

"""Datasets with troublesome names, labels and numbers."""

import math

import numpy as np
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from engine.data.cells import cell_rows
from engine.data.dataset import Attribute, Dataset

quickly = settings(
    derandomize=True, max_examples=80, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
texts = st.text("ab1 ,;'\"\\%?{}@=-\n\r\t\0\x1f\x85\xa0é札😀\u2028", max_size=4)
numbers = st.floats(allow_nan=False, allow_infinity=False)
_DATES = {"yyyy-MM-dd'T'HH:mm:ss": 1000, "dd MMM yyyy": 86_400_000, "yyyy/MM/dd hh:mm:ss.SSS a": 1}


@st.composite
def datasets(draw):
    rows = draw(st.integers(0, 4))
    attributes, columns = [], []
    for name in draw(st.lists(texts, min_size=1, max_size=4, unique=True)):
        kind = draw(st.sampled_from(["numeric", "nominal", "string", "date"]))
        if kind == "numeric":
            attribute, values = Attribute(name), numbers
        elif kind == "date":
            pattern = draw(st.sampled_from(list(_DATES)))
            attribute = Attribute(name, kind, date_format=pattern)
            values = st.integers(-(10**12), 2 * 10**12).map(lambda ms, step=_DATES[pattern]: ms - ms % step)
        else:
            labels = tuple(draw(st.lists(texts, min_size=1, max_size=3, unique=True)))
            attribute, values = Attribute(name, kind, labels), st.integers(0, len(labels) - 1)
        attributes.append(attribute)
        columns.append(draw(st.lists(values | st.just(math.nan), min_size=rows, max_size=rows)))
    weights = draw(st.lists(st.sampled_from([1.0, 1.0, 0.1, 3.0]), min_size=rows, max_size=rows))
    return Dataset(draw(texts), tuple(attributes), np.array(columns, float).T.copy(), np.array(weights))


def content(data):
    """Everything but the order in which a string attribute keeps its texts."""
    declared = [(each.name, each.type, each.is_nominal and each.labels) for each in data.attributes]
    return declared, cell_rows(data), data.weights.tolist()

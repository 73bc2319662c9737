"""Datasets to and from pandas. Importing this module imports pandas."""

from typing import Any

import numpy as np
import pandas as pd

from engine.arrays import Floats
from engine.data.dataset import Attribute, Dataset
from engine.data.dates import ISO
from engine.errors import DataError


def from_frame(frame: pd.DataFrame, class_name: str | None = None, relation: str = "frame") -> Dataset:
    """Numbers and dates keep their type, and categories their order. Anything else is nominal.

    Other labels come in order of first appearance, as they would from a CSV file.
    """
    names = [str(name) for name in frame.columns]
    if not names or len(set(names)) < len(names):
        raise DataError("a frame needs one column or more, each with its own name")
    attributes, columns = zip(*(_column(str(name), series) for name, series in frame.items()), strict=True)
    data = Dataset(relation, attributes, np.ascontiguousarray(np.column_stack(columns)), np.ones(len(frame)))
    return data if class_name is None else data.with_class(data.index_of(class_name))


def to_frame(data: Dataset) -> pd.DataFrame:
    """Nominal attributes become categories. Weights are not included."""
    pairs = zip(data.attributes, data.values.T, strict=True)
    return pd.DataFrame({attribute.name: _series(attribute, column) for attribute, column in pairs})


def _column(name: str, series: "pd.Series[Any]") -> tuple[Attribute, Floats]:
    series = series.infer_objects()
    if series.dtype.kind == "M":
        moments = (pd.to_datetime(series, utc=True) - pd.Timestamp(0, tz="UTC")) // pd.Timedelta(
            milliseconds=1
        )
        values: Floats = moments.to_numpy(np.float64, na_value=np.nan).astype(float)
        return Attribute(name, "date", date_format=f"{ISO}.SSS" if (values % 1000 > 0).any() else ISO), values
    if series.dtype.kind in "iuf":
        values = series.to_numpy(np.float64, na_value=np.nan)
        if np.isinf(values).any():
            raise DataError(f"the column {name!r} has an infinite value")
        return Attribute(name), values
    categorical = isinstance(series.dtype, pd.CategoricalDtype)
    codes, found = (
        (series.cat.codes.to_numpy(), series.cat.categories) if categorical else pd.factorize(series)
    )
    labels: dict[str, int] = {}
    places = [labels.setdefault(str(each), len(labels)) for each in found]
    return Attribute(name, "nominal", tuple(labels)), np.array([*places, np.nan])[codes]  # missing is -1


def _series(attribute: Attribute, column: Floats) -> "pd.Series[Any]":
    if attribute.is_numeric:
        return pd.Series(pd.to_datetime(column, unit="ms") if attribute.type == "date" else column, copy=True)
    codes = np.nan_to_num(column, nan=-1).astype(np.int64)
    series = pd.Series(pd.Categorical.from_codes(codes, pd.Index(attribute.labels)))
    return series if attribute.is_nominal else series.astype("str")

"""A dataset as bytes for a database: lossless, compact and quick to load.

After a signature comes one zlib stream: the length of a JSON header, the header, then each column and
the weights, each in the narrowest of a few number types that holds it exactly.
"""

import zlib
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.data.dataset import Attribute, Dataset
from engine.errors import DataError

_SIGNATURE = b"Tenfold dataset 1\n"
_TYPES = ("<f2", "<f4", "<f8")


class _Header(msgspec.Struct):
    relation: str
    attributes: tuple[Attribute, ...]
    class_index: int | None
    rows: int
    types: list[str]


def to_bytes(data: Dataset) -> bytes:
    columns = [_narrowed(column) for column in (*data.values.T, data.weights)]
    types = [column.dtype.str for column in columns]
    header = msgspec.json.encode(_Header(data.relation, data.attributes, data.class_index, len(data), types))
    parts = [len(header).to_bytes(8, "little"), header, *(column.tobytes() for column in columns)]
    return _SIGNATURE + zlib.compress(b"".join(parts), 1)


def from_bytes(content: bytes | memoryview) -> Dataset:
    """Only for what `to_bytes` wrote. An upload goes through `engine.data.read`, which has the limits."""
    if bytes(content[: len(_SIGNATURE)]) != _SIGNATURE:
        raise DataError("this is not a stored dataset")
    try:
        body = zlib.decompress(content[len(_SIGNATURE) :])
    except zlib.error:
        raise DataError("the stored dataset is damaged") from None
    offset = 8 + int.from_bytes(body[:8], "little")
    header = msgspec.json.decode(body[8:offset], type=_Header)
    values, weights = np.empty((header.rows, len(header.attributes))), np.empty(header.rows)
    for column, kind in zip((*values.T, weights), header.types, strict=True):
        stored = np.frombuffer(body, kind, header.rows, offset)
        column[:] = stored
        offset += stored.nbytes
    return Dataset(header.relation, header.attributes, values, weights, header.class_index)


def _narrowed(column: Floats) -> NDArray[Any]:
    with np.errstate(over="ignore"):
        candidates = (column.astype(kind) for kind in _TYPES)
        return next(each for each in candidates if np.array_equal(each, column, equal_nan=True))

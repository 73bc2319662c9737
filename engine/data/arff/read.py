"""An ARFF file as a dataset."""

from itertools import islice

from engine.data import limits
from engine.data.arff.header import CONTENT_LINE, read_header
from engine.data.arff.rows import read_rows
from engine.data.dataset import Dataset


def read_arff(text: str) -> Dataset:
    header = read_header(text)
    width = len(header.attributes)
    room = min(limits.MAX_ROWS, limits.MAX_CELLS // width)
    if text.count("\n", header.end) > room:
        rows = islice(CONTENT_LINE.finditer(text, header.end), room + 1)
        limits.check_shape(sum(1 for _ in rows), width)
    return read_rows(text, header)

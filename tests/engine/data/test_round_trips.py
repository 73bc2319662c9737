import csv
import io

import arff
import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from engine.data.arff.write import to_arff
from engine.data.binary import from_bytes, to_bytes
from engine.data.bundled import bundled
from engine.data.cells import cell_rows
from engine.data.dataset import Attribute, Dataset
from engine.data.frames import from_frame, to_frame
from engine.data.read import read_bytes
from engine.data.tables.write import to_csv
from engine.errors import DataError
from engine.lines import Line
from tests.engine.data.strategies import content, datasets, quickly
from tests.engine.filters.probe import as_probed, weka_filters


@quickly
@given(datasets())
def test_arff_reads_back(data):
    again = read_bytes("export.arff", to_arff(data).encode())
    assert (again.relation, content(again)) == (data.relation, content(data))


@pytest.mark.needs("weka")
@pytest.mark.parametrize("line", Line)
def test_weka_reads_an_export_back_to_the_same_values(line, tmp_path):
    with weka_filters(line, tmp_path) as run:

        @quickly
        @given(datasets())
        def check(data):
            answer = run("weka.filters.AllFilter", data)
            assert answer.get("batches", answer) == [as_probed(data)]

        check()


@quickly
@given(datasets())
def test_the_stored_form_loses_nothing(data):
    again = from_bytes(memoryview(to_bytes(data.with_class(0))))
    assert (again.relation, again.digest, again.class_index) == (data.relation, data.digest, 0)
    assert again.values.flags.c_contiguous


@pytest.mark.parametrize("damage", [lambda stored: stored[:-5], lambda stored: stored[5:]])
def test_a_damaged_stored_form_is_refused(damage):
    with pytest.raises(DataError, match="stored dataset"):
        from_bytes(damage(to_bytes(bundled("iris.arff"))))


@pytest.mark.parametrize("name", ["labor.arff", "credit-g.arff", "vote.arff", "glass.arff"])
def test_bundled_data_survives_every_format_and_a_second_reader(name):
    data = bundled(name)
    assert cell_rows(read_bytes("export.csv", to_csv(data).encode())) == cell_rows(data)
    assert from_frame(to_frame(data)).digest == data.digest
    assert arff.loads(to_arff(data))["data"] == cell_rows(data)


def test_exported_text_is_never_a_formula():
    labels = ("=1+1", "@SUM(A1)", "+a", "-a", "'=b", 'say "a", b', "'(-inf-2]'")
    data = Dataset("r", (Attribute("=name", "nominal", labels),), np.arange(7.0)[:, None], np.ones(7))
    assert not any(row[0][0] in "=+-@" for row in csv.reader(io.StringIO(to_csv(data))))
    assert content(read_bytes("export.csv", to_csv(data).encode())) == content(data)


def test_a_frame_keeps_its_types():
    frame = pd.DataFrame(
        {
            "n": pd.array([1, None], "Int64"),
            "when": pd.to_datetime(["2021-03-14", None]),
            "word": ["b", None],
            "flag": [True, False],
        }
    )
    data = from_frame(frame, "flag")
    assert cell_rows(data) == [[1, "2021-03-14T00:00:00", "b", "True"], [None, None, None, "False"]]
    assert data.class_index == 3
    assert content(from_frame(to_frame(data))) == content(data)

"""Whatever a fast reader accepts, the reference reads in the same way."""

import random

import pytest

from engine.data import quick
from engine.data.arff.header import read_header
from engine.data.arff.read import read_plain_rows
from engine.data.arff.rows import read_rows
from engine.data.reading import Choices
from engine.data.tables import delimited
from engine.data.tables.rows import dialect_of
from engine.errors import DataError
from tests.engine.data.strategies import content

HEADER = """@relation r
@attribute x numeric
@attribute c {a,'b c',NA}
@attribute y numeric
@attribute s string
@data
"""
ODD = [
    "",
    "?",
    " ?",
    "nan",
    "inf",
    "True",
    "1_0",
    "1e999",
    "'3'",
    '"3"',
    "1 2",
    " 4 ",
    "a % b",
    "{2}",
    "NA",
    "x",
    "'a,b'",
]
ODD += [
    '"a,b"',
    '"a',
    "1,5",
    "5%",
    "9007199254740993",
    "1" * 30,
    "Total",
    "\ufeff1",
    "a\tb",
    '"a\nb"',
    "1.234",
    '"a"b',
]


def body(chance, separator, labels, mark="."):
    def number():
        return chance.choice([repr(chance.gauss(0, 100)), repr(chance.random() * 1e-7), "7"]).replace(
            ".", mark
        )

    rows = [[number(), chance.choice(labels), number(), chance.choice(labels)] for _ in range(12)]
    for _ in range(chance.choice([0, 1, 1, 2])):
        row = chance.choice(rows)
        at = chance.randrange(len(row) + 1)
        row[at : at + chance.choice([1, 1, 1, 1, 0, 4])] = chance.choices(ODD, k=chance.choice([1, 1, 1, 0]))
    return "\n".join(map(separator.join, rows)) + "\n"


@pytest.fixture(autouse=True)
def _small_pieces(monkeypatch):
    monkeypatch.setattr(quick, "_PIECE", 250)
    monkeypatch.setattr(delimited, "_SAMPLE", 4)


def test_arff_readers_agree():
    accepted = 0
    for seed in range(400):
        text = HEADER + "% rows\n" * (seed % 2) + body(random.Random(seed), ",", ["a", "'b c'", "NA", "?"])
        if (fast := read_plain_rows(text, read_header(text))) is not None:
            assert content(fast) == content(read_rows(text, read_header(text))), seed
            accepted += 1
    assert 100 < accepted < 400


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), ("\t", ".")])
def test_csv_readers_agree(separator, mark):
    accepted = 0
    for seed in range(200):
        text = (
            separator.join("xcys")
            + "\n"
            + body(random.Random(seed), separator, ["a", '"b, c"', "NA", ""], mark)
        )
        try:
            fast = delimited.read_plain_csv("r", text, dialect_of(text), Choices())
        except DataError:  # from the reference, on the first rows
            continue
        if fast is not None:
            assert content(fast.data) == content(delimited.read_csv("r", text, Choices()).settled()), seed
            accepted += 1
    assert 40 < accepted < 200

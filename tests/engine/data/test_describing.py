"""Edits, summaries, health checks and the changes between versions."""

import numpy as np
import pytest

from engine.data.bundled import bundled
from engine.data.changes import describe_changes
from engine.data.dataset import Attribute
from engine.data.edit import apply_edits
from engine.data.health import check_health, check_overlap
from engine.data.read import read_bytes
from engine.data.summary import histogram, summarise
from engine.errors import EngineError
from engine.experiment import run
from engine.spec import Edit, Experiment

IRIS = bundled("iris.arff").with_class(4)
BLANKED = (Edit(rows=(1, 2, 6, 8), attribute="outlook"),)


def table(text):
    return read_bytes("t.csv", text.encode())


def kinds(data):
    return {finding.kind: finding.attributes for finding in check_health(data)}


@pytest.mark.parametrize(("scheme", "percent"), [("OneR", 92.8571), ("J48", 50)])
def test_blanking_outlook_helps_one_r_alone(scheme, percent):
    result = run(Experiment(dataset="weather.nominal.arff", scheme=scheme, edits=BLANKED), bundled)
    assert result.fields()["percent_correct"] == pytest.approx(percent, abs=5e-5)


@pytest.mark.parametrize(
    ("row", "attribute", "value", "message"),
    [
        (0, "class", None, "no row 0"),
        (1, "clas", None, "Did you mean 'class'"),
        (1, "class", "rose", "'rose', which is not one of its labels"),
        (1, "petalwidth", "wide", "not a finite number"),
    ],
)
def test_a_bad_edit_says_why(row, attribute, value, message):
    with pytest.raises(EngineError, match=message):
        apply_edits(IRIS, [Edit(rows=(row,), attribute=attribute, value=value)])


def test_summaries_are_wekas():
    length = summarise(IRIS, 0)
    assert (length.missing, length.distinct, length.unique, length.minimum, length.maximum) == (
        0,
        35,
        9,
        4.3,
        7.9,
    )
    assert (length.mean, length.deviation) == pytest.approx((5.843, 0.828), abs=5e-4)
    assert summarise(bundled("weather.nominal.arff"), 0).label_counts == {
        "sunny": 5,
        "overcast": 4,
        "rainy": 5,
    }
    assert summarise(table("x,y\n?,1\n"), 0).mean is None


def test_a_histogram_counts_each_instance_once_by_class():
    bars = histogram(IRIS, 0)
    assert (bars.edges[0], bars.edges[-1], len(bars.edges)) == (4.3, 7.9, len(bars.counts) + 1)
    assert np.sum(bars.counts, axis=0).tolist() == [50, 50, 50, 0]
    assert histogram(IRIS, 4).counts[1] == [0, 50, 0, 0]


@pytest.mark.parametrize(
    ("attribute", "values", "kind"),
    [
        (Attribute("x", "nominal", ("a", "b", "c")), 2 - IRIS.targets, "leak"),
        (Attribute("x"), IRIS.targets + np.random.default_rng(0).random(150) / 2, "leak"),
        (Attribute("x"), np.arange(150.0), "identifier"),
        (Attribute("x"), np.ones(150), "constant"),
        (Attribute("x", "nominal", ("t",)), np.resize([0, np.nan], 150), "absent"),
    ],
)
def test_a_suspect_attribute_is_found(attribute, values, kind):
    data = IRIS.with_columns((*IRIS.attributes, attribute), np.column_stack([IRIS.values, values]), 4)
    assert {found: names for found, names in kinds(data).items() if names} == {kind: ("x",)}


def test_the_bundled_data_has_its_known_quirks():
    assert kinds(bundled("weather.numeric.arff").with_class(4)) == {}
    assert kinds(IRIS) == {"duplicates": ()}
    assert "imbalance" in kinds(bundled("unbalanced.arff").with_class(32))
    assert "department1" in kinds(bundled("supermarket.arff"))["absent"]


def test_shared_rows_are_found_whatever_the_order_of_labels():
    training = table("x,c\n1,a\n?,b\n")
    assert "1 of the 2 test instances" in check_overlap(training, table("x,c\n?,b\n2,a\n"))[0].message
    assert check_overlap(training, table("x,c\n1,b\n?,a\n")) == []


@pytest.mark.parametrize(
    ("new", "sentences"),
    [
        ("x,c\n1,a\n2,b\n3,a\n", []),
        (
            "x,c\n1,a\n?,b\n3,a\n",
            ["1 value changed in 1 row, in 'x'.", "Row 2: 'x' was 2 and is now missing."],
        ),
        (
            "x,c\n3,a\n1,a\n2,b\n",
            ["The rows are in a different order, which changes the folds of a cross-validation."],
        ),
        ("x,d\n1,a\n2,b\n3,a\n", ["Attributes added: 'd'.", "Attributes removed: 'c'."]),
        ("x,c\nu,a\nv,b\nw,a\n", ["'x' was numeric and is now nominal."]),
        (
            "x,c\n1,a\n2,b\n3,a\n4,z\n",
            ["Labels of 'c' added: 'z'.", "1 row added and 0 removed: there were 3 and are now 4."],
        ),
    ],
)
def test_changes_are_described(new, sentences):
    assert describe_changes(table("x,c\n1,a\n2,b\n3,a\n"), table(new)) == sentences


@pytest.mark.parametrize(
    ("other", "found"), [("SAIL", True), ("sail.", True), ("\uff53ail", True), ("sails", False)]
)
def test_two_spellings_of_a_label_are_pointed_out(other, found):
    findings = check_health(table(f"kind,length\nsail,1\nmotor,2\n{other},3\n"))
    assert [each.attributes for each in findings if each.kind == "spelling"] == [("kind",)] * found

import json
from pathlib import Path

import pytest

from engine.commands.dataset import main

FOLDER = Path(__file__).parents[2] / "cases" / "datafiles"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", [name for name, case in EXPECTED.items() if "error" not in case])
def test_a_good_file_reads_as_expected(name, capsys):
    case = EXPECTED[name]
    assert main(["show", str(FOLDER / name), "--json"]) == 0
    weights = case.get("weights", [1] * len(case["rows"]))
    shown = json.loads(capsys.readouterr().out)
    assert shown == {"attributes": case["attributes"], "rows": case["rows"], "weights": weights}


@pytest.mark.parametrize("name", [name for name, case in EXPECTED.items() if "error" in case])
def test_a_bad_file_gets_its_line_and_cause(name, capsys):
    error = EXPECTED[name]["error"]
    assert main(["show", str(FOLDER / name), "--json"]) == 1
    output = capsys.readouterr()
    assert output.out == ""
    assert error["mentions"] in output.err.removeprefix(str(FOLDER / name))
    assert error["line"] is None or f"line {error['line']}:" in output.err


def test_show_describes_a_bundled_dataset(capsys):
    assert main(["show", "iris.arff"]) == 0
    output = capsys.readouterr().out
    assert "150 instances, 5 attributes" in output
    assert "min 4.3, max 7.9, mean 5.843, deviation 0.828" in output


def test_a_doubt_is_settled_on_the_command_line(tmp_path, capsys):
    path = tmp_path / "ages.csv"
    path.write_text("age,ok\n1,y\nNA,n\n3,y\n")
    assert main(["show", str(path), "--json"]) == 1
    assert main(["show", str(path), "--json", "--type", "age=numeric"]) == 0
    assert json.loads(capsys.readouterr().out)["rows"] == [[1, "y"], [None, "n"], [3, "y"]]


def test_a_file_that_is_not_there(tmp_path, capsys):
    assert main(["show", str(tmp_path / "absent.csv")]) == 1
    assert "can't be opened" in capsys.readouterr().err

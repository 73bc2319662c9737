"""The datasets that ship with Tenfold."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent

# A wheel carries the folder inside the package; a checkout has it at the top.
FOLDER = _PACKAGE / "datasets" if (_PACKAGE / "datasets").is_dir() else _PACKAGE.parent / "datasets"


def bundled_files() -> dict[str, Path]:
    return {path.name: path for path in sorted(FOLDER.glob("*.arff"))}

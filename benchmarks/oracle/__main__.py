"""Answer experiments with real Weka: JSON Lines in, JSON Lines out."""

import argparse
import json
import sys
from pathlib import Path

from benchmarks.oracle.weka import Oracle
from engine.data.bundled import FOLDER


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.oracle", description=__doc__)
    parser.add_argument("--data", type=Path, default=FOLDER, help="folder of the datasets")
    folder = parser.parse_args().data
    with Oracle(lambda name: (folder if (folder / name).exists() else FOLDER) / name, (), 3600) as oracle:
        for line in sys.stdin:
            print(json.dumps(oracle.run(json.loads(line))), flush=True)


if __name__ == "__main__":
    main()

import argparse
import json
import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import django
from django.core.management import call_command

from benchmarks.server import Server
from benchmarks.site import parts

PARTS = [module.name for module in iter_modules(parts.__path__)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.site", description="What the site costs.")
    parser.add_argument("--json", action="store_true", help="print the figures as one JSON object")
    parser.add_argument("--students", type=int, default=5000)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--database-url", default="", help="an empty PostgreSQL database to use")
    parser.add_argument("--redis-url", default="")
    asked = parser.parse_args()

    figures: dict[str, object] = {"students": asked.students}
    with tempfile.TemporaryDirectory(prefix="tenfold-benchmark-") as home:
        stack = {"DATABASE_URL": asked.database_url, "REDIS_URL": asked.redis_url}
        server = Server(Path(home), DJANGO_SETTINGS_MODULE="benchmarks.site.settings", **stack)
        os.environ.update(server.environment)
        django.setup()
        call_command("migrate", verbosity=0)
        print(f"Simulating {asked.students:,} students", file=sys.stderr)
        site = import_module("benchmarks.site.stage").stage(server, asked.students)
        with server:
            for name in asked.only:
                print(f"Measuring {name}", file=sys.stderr)
                figures |= import_module(f"{parts.__name__}.{name}").measure(site)
    print(
        json.dumps(figures)
        if asked.json
        else "\n".join(f"{name:32}{value}" for name, value in figures.items())
    )


main()

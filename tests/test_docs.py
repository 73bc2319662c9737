"""The manual's commands run, its examples parse and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.server import Server
from courseapp.content.parse import parse_course
from engine.data.bundled import bundled_files

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BOATS = "length,crew,kind\n" + "".join(
    f"{n}.5,{n % 4},{'sail' if n % 3 else 'motor'}\n" for n in range(4, 20)
)


def commands_in(page):
    """The engine's page is run in process, by the engine's own tests."""
    blocks = re.findall(r"^```(?:sh|console)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    lines = [line.removeprefix("$ ") for block in blocks for line in block.splitlines()]
    wanted = [line for line in lines if re.search(r"(^|\| |=\S+ )tenfold (?!serve|demo)", line)]
    return [] if page.name == "engine.md" else wanted


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if commands_in(page)], ids=lambda page: page.name)
def test_a_pages_commands_run_in_order(page, tmp_path):
    for name, more in (("boats.csv", ""), ("final.csv", "3.5,1,sail\n"), ("fixed.csv", "2.5,1,sail\n")):
        (tmp_path / name).write_text(BOATS + more)
    environment = Server(tmp_path / "home").environment
    environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), environment["PATH"]])
    an_operators_site = ["tenfold prepare"] if page.name == "operating.md" else []
    for command in [*an_operators_site, *commands_in(page)]:
        done = subprocess.run(
            command, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{command}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_lessons_parse_and_its_links_lead_somewhere(page):
    text = page.read_text()
    for lesson in re.findall(r"^````markdown\n(.*?)^````", text, re.DOTALL | re.MULTILINE):
        assert parse_course({"course.yaml": "title: T", "1.md": lesson}, bundled_files()).lessons
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_in(target), anchor

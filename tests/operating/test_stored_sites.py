"""Every release opens the sites and the backups of those before it. tests/stored/make.py stores one."""

import gzip
import json

import pytest

from benchmarks.server import Server
from benchmarks.stack import stack
from tests.stored.make import STORED, called

RELEASES = sorted(path.parent.name for path in STORED.glob("*/record.json"))


def check(site, release):
    site.run("prepare")
    record = json.loads((STORED / release / "record.json").read_text())
    assert called(site, "use") == [record, record]


def test_a_site_is_stored():
    assert RELEASES


@pytest.mark.parametrize("release", RELEASES)
def test_its_database_opens(tmp_path, release):
    (tmp_path / "site.sqlite3").write_bytes(
        gzip.decompress((STORED / release / "site.sqlite3.gz").read_bytes())
    )
    check(Server(tmp_path), release)


@pytest.mark.needs("postgres", "redis")
@pytest.mark.parametrize("release", RELEASES)
def test_its_backup_restores_into_postgres(tmp_path, release):
    with stack() as services:
        site = Server(tmp_path, **services.new_site())
        site.run("restore", str(STORED / release / "backup.zip"))
        check(site, release)

"""An operator's commands on the whole site, start-up included, and the admin's pages."""

import time
from functools import partial

from django.urls import reverse

from benchmarks.server import Server
from benchmarks.site.stage import Site, seconds


def measure(site: Site) -> dict[str, object]:
    browser, server = site.browser(site.instructor), site.server
    pages = [partial(browser.get, reverse(name)) for name in ("admin_home", "admin_users", "admin_jobs")]
    (server.home / "restored").mkdir()
    return {
        "admin_seconds": max(map(seconds, pages)),
        "export_seconds": _command(server, "course", "export", site.course.slug, "course.zip"),
        "backup_seconds": _command(server, "backup", "restored/site.zip"),
        "restore_to_sqlite_seconds": _command(Server(server.home / "restored"), "restore", "site.zip"),
    }


def _command(server: Server, *arguments: str) -> float:
    start = time.perf_counter()
    server.run(*arguments)
    return round(time.perf_counter() - start, 2)

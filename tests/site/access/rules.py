"""Who may open each address. Every other module here has `PAGES`, by URL name, for one area of the site."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

STAFF = {"assistant", "instructor", "admin"}
ALLOWED = {
    "anyone": {"visitor", "outsider", "student", "classmate", *STAFF},
    "user": {"outsider", "student", "classmate", *STAFF},
    "student": {"student", "classmate", *STAFF},
    "owner": {"student"},
    "assistant": STAFF,
    "teacher": {"outsider", "instructor", "admin"},
    "instructor": {"instructor", "admin"},
    "admin": {"admin"},
    "token": set(),
}


class Page(NamedTuple):
    who: str
    """A key of `ALLOWED`. The "owner" is `world.student`."""
    args: Callable = lambda world: []
    """Makes whatever the address needs in the world, and returns its arguments."""
    post: dict | None = None
    html: bool = True
    """Whether a GET gives a whole page."""


def slug(world):
    return [world.course.slug]


def question(world):
    return [world.course.slug, world.question("accuracy").pk]


def all_pages():
    areas = [path.stem for path in Path(__file__).parent.glob("*.py") if path.stem != "rules"]
    modules = [import_module(f"tests.site.access.{area}") for area in sorted(areas)]
    return {name: page for module in modules for name, page in module.PAGES.items()}

"""Long runs tell whoever is watching how far they have got. A watcher cancels by raising."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Watcher = Callable[[float], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watched(watcher: Watcher | None) -> Iterator[None]:
    """Call `watcher` with the fraction done, from 0 to 1, for the work inside."""
    outer = _watcher.get()
    _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.set(outer)


def report(fraction: float) -> None:
    if watcher := _watcher.get():
        watcher(fraction)


def share(start: float, stop: float) -> AbstractContextManager[None]:
    """The work inside is this part of the current work."""
    outer = _watcher.get()
    report(start)
    return watched(outer and (lambda fraction: outer(start + fraction * (stop - start))))


def steps(items: Sequence[T]) -> Iterator[T]:
    """Loop over equal shares of the current work. Loops nest: folds, then the trees of a forest."""
    if _watcher.get() is None:
        yield from items
        return
    for done, item in enumerate(items):
        with share(done / len(items), (done + 1) / len(items)):
            yield item

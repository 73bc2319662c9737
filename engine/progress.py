"""Long runs tell whoever is watching how far they have got. A watcher cancels by raising."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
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


def steps(items: Sequence[T]) -> Iterator[T]:
    """Loop over equal shares of the current work. Loops nest: folds, then the trees of a forest."""
    outer = _watcher.get()
    if outer is None:
        yield from items
        return
    for done, item in enumerate(items):
        outer(done / len(items))
        with watched(_share(outer, done, len(items))):
            yield item


def _share(outer: Watcher, done: int, total: int) -> Watcher:
    return lambda fraction: outer((done + fraction) / total)

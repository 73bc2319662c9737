"""A kind of kernel for the small steps of a hot loop."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from engine.kernel import _Kernel

F = TypeVar("F", bound=Callable[..., Any])


def fused(function: F) -> F:
    """A lean kernel that is merged into its callers, so its arguments cost nothing. Python can't call it."""
    return cast(
        F, _Kernel(function, _nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
    )

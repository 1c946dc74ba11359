"""Compiles kernels with numba, and keeps the machine code on disk for later processes."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import numba
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

__all__ = ["compile_kernel"]

_F = TypeVar("_F", bound=Callable[..., Any])

# Without numba's runtime there is no reference counting, which would dominate the small subroutines.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _KernelCache(FunctionCache):
    """numba's cache, beside the source or, where that is read-only, in the user's cache folder."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # numba would first import all that it can compile, SciPy included, which takes longer than
        # importing numba itself. A kernel's code calls none of it.
        with suppress(OSError):
            return self._load_overload(sig, target_context)  # type: ignore[no-untyped-call]

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # A full disk only costs the next process a compilation.
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]


def compile_kernel(function: _F, subroutines: Iterable[Callable[..., Any]]) -> _F:
    """The compiled form of a function that calls only the given ones and allocates nothing."""
    for subroutine in subroutines:
        _register(subroutine)
    compiled: Any = numba.njit(function, nogil=True, **_OPTIONS)
    with suppress(RuntimeError):  # No folder can be written.
        compiled._cache = _KernelCache(function)  # type: ignore[no-untyped-call]
    return compiled  # type: ignore[no-any-return]


@cache
def _register(subroutine: Callable[..., Any]) -> None:
    register_jitable(no_cpython_wrapper=True, **_OPTIONS)(subroutine)

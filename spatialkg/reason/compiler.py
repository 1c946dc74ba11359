"""Compiles kernels with numba, and keeps the machine code on disk for later processes."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, ParamSpec, TypeVar

import numba
from numba import types
from numba.extending import overload, register_jitable

__all__ = ["compile_kernel", "define_borrowing"]

_P = ParamSpec("_P")
_R = TypeVar("_R")


def compile_kernel(function: Callable[_P, _R], subroutines: Iterable[Callable[..., Any]]) -> Callable[_P, _R]:
    """The compiled form of a function that calls only the given ones.

    It is cached beside its source or, where that is read-only, in the user's cache folder.
    """
    for subroutine in subroutines:
        _register(subroutine)
    uncached: Any = numba.njit(function, nogil=True, error_model="numpy")
    try:
        compiled: Any = numba.njit(function, nogil=True, error_model="numpy", cache=True)
    except RuntimeError:  # No folder can be written.
        compiled = uncached

    def call(*args: _P.args, **kwargs: _P.kwargs) -> Any:
        nonlocal compiled
        try:
            return compiled(*args, **kwargs)
        except OSError:  # A kernel opens no file: the cache failed, as on a full disk, before it ran.
            compiled = uncached
            return compiled(*args, **kwargs)

    return call


@register_jitable(forceinline=True, locals={"pointer": types.voidptr})
def _unowned(array: Any) -> Any:
    pointer = array.ctypes
    return numba.carray(pointer, array.shape, array.dtype)  # type: ignore[attr-defined]


@cache
def define_borrowing(borrowed: Callable[[Any], Any]) -> None:
    """Say what ``borrowed`` does in compiled code. An array made from a pointer has no owner to count."""

    @overload(borrowed, jit_options={"forceinline": True}, strict=False)
    def for_type(argument: Any) -> Callable[[Any], Any]:
        if isinstance(argument, types.Array):
            return lambda argument: _unowned(argument)
        if isinstance(argument, types.BaseNamedTuple):
            build = argument.instance_class  # type: ignore[attr-defined]
            return lambda argument: build(*borrowed(argument[0:]))
        if isinstance(argument, types.BaseTuple) and len(argument):
            return lambda argument: (borrowed(argument[0]),) + borrowed(argument[1:])  # noqa: RUF005
        return lambda argument: argument


@cache
def _register(subroutine: Callable[..., Any]) -> None:
    # Inlining lets numba prune the reference counting, which would dominate a small subroutine.
    register_jitable(forceinline=True, error_model="numpy")(subroutine)

"""Compiles kernels with numba, and keeps the machine code on disk for later processes."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from functools import cache
from typing import Any, Generic, ParamSpec, TypeVar

import numba
from numba import types
from numba.core import event
from numba.extending import overload, register_jitable

__all__ = ["MachineCode", "define_borrowing"]

_P = ParamSpec("_P")
_R = TypeVar("_R")

_may_compile = ContextVar("may_compile", default=True)


class MachineCode(Generic[_P, _R]):
    """The compiled form of a function that calls only the given ones.

    It is cached beside its source or, where that is read-only, in the user's cache folder.
    """

    def __init__(self, function: Callable[_P, _R], subroutines: Iterable[Callable[..., Any]]) -> None:
        for subroutine in subroutines:
            _register(subroutine)
        self._uncached: Any = numba.njit(function, nogil=True, error_model="numpy")
        try:
            self._compiled: Any = numba.njit(function, nogil=True, error_model="numpy", cache=True)
        except RuntimeError:  # No folder can be written.
            self._compiled = self._uncached

    def run(self, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        """Call it, compiling it first if need be."""
        try:
            result: _R = self._compiled(*args, **kwargs)
        except OSError:  # A kernel opens no file: the cache failed, as on a full disk, before it ran.
            self._compiled = self._uncached
            result = self._compiled(*args, **kwargs)
        return result

    def run_cached(self, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        """Call it if that takes no compiling, and otherwise raise ``LookupError``."""
        token = _may_compile.set(False)
        try:
            return self.run(*args, **kwargs)
        finally:
            _may_compile.reset(token)


class _Veto(event.Listener):
    """Numba announces a compilation only after it has looked in its cache."""

    def on_start(self, event: event.Event) -> None:
        if not _may_compile.get():
            raise LookupError("the kernel is not in the cache")

    def on_end(self, event: event.Event) -> None:
        pass


event.register("numba:compile", _Veto())  # type: ignore[no-untyped-call]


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

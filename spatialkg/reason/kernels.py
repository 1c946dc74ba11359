"""Hot loops that Python runs while jobs are small, and numba once they are not.

Importing numba and loading compiled code takes longer than a small network takes to solve, and compiling
longer than thousands do. So a kernel is a plain function over flat arrays, which allocates nothing and
gives the same result either way. Neither price is paid until interpreting would cost as much.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from time import thread_time
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeVar

import numpy as np

if TYPE_CHECKING:
    from spatialkg.reason.compiler import MachineCode

__all__ = ["Kernel", "borrowed", "expect", "subroutine"]

_P = ParamSpec("_P")
_R = TypeVar("_R")
_T = TypeVar("_T")

_LOADING_SECONDS = 0.3
_COMPILING_SECONDS = 5.0
_LARGE_JOB_SECONDS = 1.0
"""One job of this length is worth compiling for, since the next process will likely have another."""
_STEPS_PER_SECOND = 5e6

_subroutines: list[Callable[..., Any]] = []
_interpreted_seconds = 0.0


def expect(steps: float) -> None:
    """Announce a job of about so many loop steps, so that a large one is compiled from its start."""
    global _interpreted_seconds
    seconds = steps / _STEPS_PER_SECOND
    _interpreted_seconds = max(
        _interpreted_seconds, _COMPILING_SECONDS if seconds >= _LARGE_JOB_SECONDS else seconds
    )


def subroutine(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Let kernels call a function. Keep it in their file: numba's cache watches only that one."""
    _subroutines.append(function)
    return function


def borrowed(argument: _T) -> _T:
    """A kernel's argument, whose arrays compiled code can then hand around without counting references."""
    return argument


class Kernel(Generic[_P, _R]):
    """A function that is interpreted until interpreting has cost the process as much as its machine code."""

    def __init__(self, function: Callable[_P, _R]) -> None:
        self._function = function
        self._uncached = False
        self.__doc__ = function.__doc__

    def __call__(self, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        global _interpreted_seconds
        if _interpreted_seconds >= _COMPILING_SECONDS:
            return self._machine_code.run(*args, **kwargs)
        if _interpreted_seconds >= _LOADING_SECONDS and not self._uncached:
            with suppress(LookupError):
                return self._machine_code.run_cached(*args, **kwargs)
            self._uncached = True
        start = thread_time()
        result = self._function(*map(_viewed, args), **kwargs)
        _interpreted_seconds += thread_time() - start
        return result

    @cached_property
    def _machine_code(self) -> "MachineCode[_P, _R]":
        from spatialkg.reason.compiler import MachineCode, define_borrowing

        define_borrowing(borrowed)
        return MachineCode(self._function, _subroutines)


def _viewed(value: Any) -> Any:
    """Arrays as memoryviews, whose items are Python's own integers: quicker, and free of overflow."""
    if isinstance(value, np.ndarray):
        return value.data
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, tuple):
        return type(value)(*[each.data if type(each) is np.ndarray else _viewed(each) for each in value])
    return value

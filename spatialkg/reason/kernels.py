"""Hot loops that Python runs while jobs are small, and machine code once they are not.

Loading compiled code takes longer than a small network takes to solve, and compiling it longer than thousands
do. So a kernel is a plain function over contiguous arrays and integers, or named tuples of them, which
allocates nothing, raises nothing, and gives the same result either way. Neither price is paid until
interpreting would cost as much.
"""

from collections.abc import Callable
from functools import cached_property
from time import thread_time
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeVar, cast

import numpy as np

from spatialkg.reason.calling import Frame

if TYPE_CHECKING:
    from spatialkg.reason.machine_code import MachineCode

__all__ = ["Kernel", "expect", "subroutine"]

_P = ParamSpec("_P")
_R = TypeVar("_R")

_LOADING_SECONDS = 0.03
_COMPILING_SECONDS = 4.0
_LARGE_JOB_SECONDS = 0.5
"""One job of this length is worth compiling for, since the next process will likely have another."""
_BRIEF_SECONDS = 0.002
"""Calls so short gain too little to be worth LLVM's 50 MB, however many a server makes."""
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
    """Let kernels call a function."""
    _subroutines.append(function)
    return function


class Kernel(Generic[_P, _R]):
    """A function that is interpreted until interpreting has cost the process as much as its machine code."""

    def __init__(self, function: Callable[_P, _R]) -> None:
        self._function = function
        self._uncached = False
        self.__doc__ = function.__doc__

    def __call__(self, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        global _interpreted_seconds
        may_compile = _interpreted_seconds >= _COMPILING_SECONDS
        if may_compile or (_interpreted_seconds >= _LOADING_SECONDS and not self._uncached):
            frame, code = Frame(args), self._machine_code
            if code.is_ready(frame, may_compile=may_compile):
                return cast(_R, code.run(frame))
            self._uncached = True
        start = thread_time()
        result = self._function(*map(_viewed, args), **kwargs)
        seconds = thread_time() - start
        if seconds > _BRIEF_SECONDS or _interpreted_seconds >= _LOADING_SECONDS:
            _interpreted_seconds += seconds
        return result

    @cached_property
    def _machine_code(self) -> "MachineCode":
        from spatialkg.reason.machine_code import MachineCode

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

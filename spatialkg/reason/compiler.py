"""Compiles a kernel with numba, as a C function of two arrays: its arguments' addresses, and its numbers."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import count
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import register_jitable

from spatialkg.reason.calling import Signature

__all__ = ["compile_kernel"]

_ENTRY = types.void(types.CPointer(types.voidptr), types.CPointer(types.int64))  # type: ignore[no-untyped-call]


def compile_kernel(
    function: Callable[..., Any],
    subroutines: Iterable[Callable[..., Any]],
    signature: Signature,
    results: int,
) -> Any:
    """The ``cfunc`` of a function that calls only the given ones. Its results replace the first numbers.

    An array that is made from an address has no owner, so no references are counted, and the code needs
    nothing of numba's or Python's to run.
    """
    for each in (function, *subroutines):
        _register(each)
    scope = {"kernel": function, "numba": numba, "np": np}
    kinds, addresses, numbers = iter(signature), count(), count()
    arguments = ", ".join(_expression(kind, kinds, addresses, numbers, scope) for kind in kinds)
    assignment = ", ".join(f"numbers[{result}]" for result in range(results)) or "_"
    exec(f"def entry(addresses, numbers): {assignment} = kernel({arguments})", scope)
    return numba.cfunc(_ENTRY, error_model="numpy")(scope["entry"])


def _expression(
    kind: Any, rest: Iterator[Any], addresses: Iterator[int], numbers: Iterator[int], scope: dict[str, Any]
) -> str:
    """The source code that rebuilds one argument."""
    if isinstance(kind, np.dtype):
        shape = "".join(f"numbers[{next(numbers)}], " for _ in range(next(rest)))
        return f"numba.carray(addresses[{next(addresses)}], ({shape}), np.{kind})"
    if issubclass(kind, tuple):
        scope[kind.__name__] = kind
        fields = (_expression(next(rest), rest, addresses, numbers, scope) for _ in kind._fields)
        return f"{kind.__name__}({', '.join(fields)})"
    return f"np.{np.dtype(kind)}(numbers[{next(numbers)}])"


@cache
def _register(subroutine: Callable[..., Any]) -> None:
    register_jitable(forceinline=True, error_model="numpy")(subroutine)

"""How a kernel's arguments are passed to its machine code."""

import ctypes
from collections.abc import Iterable
from typing import Any

import numpy as np

__all__ = ["ENTRY", "Frame", "Signature"]

ENTRY = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)
"""Every compiled kernel takes an array of addresses and an array of 64-bit numbers."""

Signature = tuple[Any, ...]
"""In order: for an array its dtype and dimensions, for a named tuple its class and then its fields, and for
a number ``int``, ``bool`` or ``uint64``."""


class Frame:
    """Arguments laid flat. An array gives its address and its shape, and must outlive the call."""

    def __init__(self, arguments: Iterable[Any]) -> None:
        self._kinds: list[Any] = []
        self.addresses: list[int] = []
        self.numbers: list[int] = []
        self._add(arguments)
        self.signature: Signature = tuple(self._kinds)

    def _add(self, values: Iterable[Any]) -> None:
        for value in values:
            if isinstance(value, np.ndarray):
                if not value.flags.c_contiguous:
                    raise ValueError("a kernel's arrays must be contiguous")
                self._kinds += (value.dtype, value.ndim)
                self.addresses.append(value.ctypes.data)
                self.numbers += value.shape
            elif isinstance(value, tuple):
                self._kinds.append(type(value))
                self._add(value)
            else:
                self._kinds.append(type(value) if isinstance(value, bool | np.uint64) else int)
                self.numbers.append(int(value))

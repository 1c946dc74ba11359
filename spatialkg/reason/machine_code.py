"""Keeps the machine code of kernels on disk, and runs it.

numba has such a cache, but reading it takes the whole compiler into the process, which costs more than a hard
network of a hundred regions takes to solve. LLVM's linker alone loads in a tenth of that time.
"""

import os
import sys
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import Any, get_args

import llvmlite
import llvmlite.binding as llvm

from spatialkg.files.drafts import replacing
from spatialkg.reason.calling import ENTRY, Frame, Signature

__all__ = ["MachineCode"]

_SYMBOL = "kernel"
_DIGEST_BYTES = sha256().digest_size

_lock = Lock()


class MachineCode:
    """The compiled forms of a function that calls only ``subroutines``, one for each signature."""

    def __init__(self, function: Callable[..., Any], subroutines: Sequence[Callable[..., Any]]) -> None:
        self._function, self._subroutines = function, subroutines
        self._folder = Path(function.__code__.co_filename).parent
        self._returns: Any = function.__annotations__.get("return")
        self._results = len(get_args(self._returns)) or int(self._returns is not None)
        self._entries: dict[Signature, Callable[[int, int], None] | None] = {}
        self._owners: list[object] = []

    def is_ready(self, frame: Frame, *, may_compile: bool) -> bool:
        """Whether there is code for some arguments, after looking in the cache and perhaps compiling."""
        signature = frame.signature
        if self._entries.get(signature):
            return True
        with _lock:
            if signature not in self._entries:
                self._entries[signature] = self._load(signature)
            if may_compile and not self._entries[signature]:
                self._entries[signature] = self._compile(signature)
        return bool(self._entries[signature])

    def run(self, frame: Frame) -> Any:
        """The function's result for arguments that it is ready for. Other threads run meanwhile."""
        entry = self._entries[frame.signature]
        assert entry
        addresses, numbers = array("Q", frame.addresses), array("q", frame.numbers + [0] * self._results)
        entry(addresses.buffer_info()[0], numbers.buffer_info()[0])
        if self._results == 1:
            return self._returns(numbers[0])
        return tuple(numbers[: self._results]) or None

    def _load(self, signature: Signature) -> Callable[[int, int], None] | None:
        for path in self._paths(signature):
            with suppress(OSError):
                data = path.read_bytes()
                digest, code = data[:_DIGEST_BYTES], data[_DIGEST_BYTES:]
                if sha256(code).digest() == digest:
                    return self._link(code)
        return None

    def _compile(self, signature: Signature) -> Callable[[int, int], None]:
        from spatialkg.reason.compiler import compile_kernel

        compiled = compile_kernel(self._function, self._subroutines, signature, self._results)
        self._owners.append(compiled)
        module = _pruned(llvm.parse_assembly(compiled.inspect_llvm()), compiled.native_name)
        if _is_self_contained(module):
            code = _target_machine().emit_object(module)
            for path in self._paths(signature):
                with suppress(OSError):  # A read-only or full disk.
                    path.parent.mkdir(parents=True, exist_ok=True)
                    with replacing(path) as file:
                        file.write(sha256(code).digest() + code)
                    break
        return ENTRY(compiled.address)

    def _link(self, code: bytes) -> Callable[[int, int], None]:
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        self._owners.append(engine)
        return ENTRY(engine.get_function_address(_SYMBOL))

    def _paths(self, signature: Signature) -> Iterator[Path]:
        """Where the code may be kept, best first. Its name changes with all that it was made from."""
        made_from = (signature, _processor(), sys.platform, llvmlite.__version__)
        key = sha256(repr(made_from).encode() + _sources(self._folder)).hexdigest()[:24]
        name = f"{self._function.__name__}-{key}.kernel"
        if folder := os.environ.get("NUMBA_CACHE_DIR"):
            yield Path(folder, "spatialkg", name)
            return
        yield self._folder / "__pycache__" / name
        from platformdirs import user_cache_path

        yield user_cache_path("spatialkg") / name


def _pruned(module: llvm.ModuleRef, entry: str) -> llvm.ModuleRef:
    """A module without what its entry cannot reach, such as the code that would report an exception."""
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name == entry:
            symbol.name = _SYMBOL
        elif not symbol.is_declaration:
            symbol.linkage = llvm.Linkage.internal
    passes = llvm.create_new_module_pass_manager()
    passes.add_ipsccp_pass()
    passes.add_simplify_cfg_pass()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, llvm.create_pass_builder(_target_machine(), llvm.create_pipeline_tuning_options()))
    return module


def _is_self_contained(module: llvm.ModuleRef) -> bool:
    """Whether a module needs nothing from outside, such as numba's run-time library."""
    symbols = (*module.functions, *module.global_variables)
    return all(symbol.name.startswith("llvm.") for symbol in symbols if symbol.is_declaration)


@cache
def _sources(folder: Path) -> bytes:
    """A digest of the code and the calculi in a kernel's package, whose constants are compiled into it."""
    paths = sorted([*folder.glob("*.py"), *folder.glob("*/*.toml")])
    return sha256(b"".join(path.read_bytes() for path in paths)).digest()


@cache
def _processor() -> tuple[str, str]:
    """The name and the features of this machine's processor."""
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def _target_machine() -> llvm.TargetMachine:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_default_triple().create_target_machine(*_processor(), opt=3, jit=True)

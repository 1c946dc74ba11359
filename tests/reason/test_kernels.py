import os
import subprocess
import sys

import pytest

KERNEL = """
import sys
import numpy as np
from spatialkg.reason import kernels
from spatialkg.reason.kernels import Kernel, expect

@Kernel
def total(values) -> int:
    result = 0
    for value in values:
        result += value
    return result

expect(float(sys.argv[1]) if sys.argv[1:] else 1e9)
before = kernels._interpreted_seconds
print(total(np.full(4, 200, dtype=np.uint8)))
interpreted = kernels._interpreted_seconds > before
print("interpreted" if interpreted else "compiled" if "numba" in sys.modules else "loaded")
"""


def run(*arguments, **environment):
    inherited = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, env=inherited | environment, capture_output=True, text=True, check=True
    ).stdout.split()


@pytest.fixture
def script(tmp_path):
    """A kernel in a folder where no cache can be made, even by root."""
    (tmp_path / "__pycache__").touch()
    (tmp_path / "kernel.py").write_text(KERNEL)
    return tmp_path / "kernel.py"


@pytest.fixture
def cache(tmp_path):
    return {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}


def test_a_small_network_does_not_import_numba():
    code = """if True:
        import sys
        from spatialkg.reason import *
        network = Network(3, [Constraint(0, 1, 8), Constraint(1, 0, 8)])
        network = admit(network, [Rank((1,)), Rank((0,))]).network
        network.informative(), network.row(0), network.closure(), network.explain(0, 1, 8)
        print("numba" in sys.modules)
    """
    assert run("-c", code) == ["False"]


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME is Linux's")
def test_beside_read_only_source_a_kernel_is_compiled_once_into_the_users_cache(script, tmp_path):
    first, second = (run(script, XDG_CACHE_HOME=str(tmp_path / "cache")) for _ in "12")
    assert (first, second) == (["800", "compiled"], ["800", "loaded"])
    assert list((tmp_path / "cache").rglob("total-*"))


def test_a_moderate_job_loads_machine_code_but_never_compiles_it(script, cache):
    ways = [run(script, steps, **cache) for steps in (1e6, 1e9, 1e6)]
    assert ways == [["800", "interpreted"], ["800", "compiled"], ["800", "loaded"]]


def test_a_kernel_whose_source_has_changed_is_compiled_again(script, cache):
    run(script, **cache)
    script.write_text(KERNEL.replace("+=", "-="))
    assert run(script, **cache) == ["-800", "compiled"]


def test_a_damaged_cache_is_mended_and_an_unreadable_one_is_passed_over(script, cache, tmp_path):
    run(script, **cache)
    (file,) = (tmp_path / "cache").rglob("total-*")
    whole = file.read_bytes()
    file.write_bytes(whole[:-100])
    assert run(script, **cache) == ["800", "compiled"] and len(file.read_bytes()) == len(whole)
    file.unlink()
    file.mkdir()
    assert run(script, **cache) == ["800", "compiled"]


def test_a_kernel_runs_where_nothing_can_be_cached(script):
    assert run(script, XDG_CACHE_HOME=str(script))[0] == "800"


def test_a_kernel_that_needs_numbas_library_is_not_cached(script, cache, tmp_path):
    script.write_text(KERNEL.replace("in values:", "in np.sort(values):"))
    assert run(script, **cache) == ["800", "compiled"]
    assert not (tmp_path / "cache").exists()


def test_every_kernel_of_the_reasoner_runs_from_the_cache_as_it_is_interpreted():
    code = """if True:
        import sys
        from spatialkg.reason import *
        from spatialkg.reason import csp, kernels
        kernels.expect(float(sys.argv[1]))
        text = "3 #\\n0 1 ( TPP NTPPI )\\n1 2 ( NTPP TPPI )\\n0 2 ( EC PO )\\n2 3 ( TPP )\\n3 2 ( TPP )\\n."
        network = csp.parse_csp(text)[0].network
        network = admit(network, [Rank((-index,)) for index in range(5)]).network
        events = Network(3, [(0, 1, ALLEN.mask("<", ">")), (1, 2, ALLEN.mask("d"))], ALLEN)
        print(list(network.informative()), network.row(0), network.closure(), list(events.scenario()))
        print("numba" in sys.modules)
    """
    interpreted, compiled, loaded = (run("-c", code, steps) for steps in (0, 1e9, 1e9))
    assert interpreted == loaded and loaded[:-1] == compiled[:-1] and loaded[-1] == "False"

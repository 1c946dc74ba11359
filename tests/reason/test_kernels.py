import os
import subprocess
import sys

import pytest

KERNEL = """
import sys
import numpy as np
from spatialkg.reason.kernels import Kernel, expect

@Kernel
def total(values):
    result = 0
    for value in values:
        result += value
    return result

expect(float(sys.argv[1]) if sys.argv[1:] else 1e9)
print(total(np.full(4, 200, dtype=np.uint8)))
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
    first, second = (run(script, XDG_CACHE_HOME=str(tmp_path / "cache"), NUMBA_DEBUG_CACHE="1") for _ in "12")
    assert "saved" in first and "saved" not in second and "loaded" in second
    assert first[-1] == second[-1] == "800"


def test_a_moderate_job_loads_machine_code_but_never_compiles_it(script, tmp_path):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "NUMBA_DEBUG_CACHE": "1"}
    assert run(script, 2e6, **cache) == ["800"]
    assert "saved" in run(script, 1e9, **cache)
    warm = run(script, 2e6, **cache)
    assert "loaded" in warm and warm[-1] == "800"


def test_a_kernel_runs_though_its_cache_cannot_be_read(script, tmp_path):
    run(script, NUMBA_CACHE_DIR=str(tmp_path / "cache"))
    (index,) = (tmp_path / "cache").rglob("*.nbi")
    index.unlink()
    index.mkdir()
    assert run(script, NUMBA_CACHE_DIR=str(tmp_path / "cache")) == ["800"]


def test_a_kernel_runs_where_nothing_can_be_cached(script):
    assert run(script, XDG_CACHE_HOME=str(script))[0] == "800"

import subprocess
import sys

import pytest
from click.testing import CliRunner

from spatialkg.cli import group, remove


def test_a_refutation_that_nobody_reads_is_no_success():
    command = [sys.executable, "-m", "spatialkg", "verify", "--file", "-"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes) as process:
        process.stdout.close()
        _, errors = process.communicate(b"Lyon is in Germany.\n")
    assert (process.returncode, errors) == (141, b"")


@pytest.mark.parametrize("fault", [OverflowError, MemoryError, RecursionError, BaseException])
def test_a_crash_is_not_reported_as_a_refutation(monkeypatch, fault):
    def crash(**options):
        raise fault

    monkeypatch.setattr(remove.command, "callback", crash)
    result = CliRunner().invoke(group, ["remove", "a"])
    assert (result.exit_code, fault.__name__ in result.stderr) == (70, True)

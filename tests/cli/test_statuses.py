import subprocess
import sys


def test_a_refutation_that_nobody_reads_is_no_success():
    command = [sys.executable, "-m", "spatialkg", "verify", "--file", "-"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes) as process:
        process.stdout.close()
        _, errors = process.communicate(b"Lyon is in Germany.\n")
    assert (process.returncode, errors) == (141, b"")

"""The reasoner on a large map: python -m benchmarks.reasoner_scale [REGIONS] [--keep FOLDER] [--only WORD]

Each task runs in a process of its own, with compiled code already cached. Its CPU time includes start-up
and loading the network; its memory is that process's peak. Drawing a map of ten million regions takes six
minutes and 6 GB, so --keep leaves it in a folder for the next run.
"""

import argparse
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from spatialkg.reason import Network, Rank, admit
from spatialkg.reason.csp import parse_csp

CLAIMS = 100
TIME_LIMIT = 3600


def decide(network: Network) -> str:
    return "consistent" if network.is_consistent() else f"a conflict of {len(network.conflict())}"


def close(network: Network) -> str:
    return f"{len(network.informative()):,} pairs"


def rank(network: Network) -> str:
    ranks = [Rank((1,))] * (len(network) - 1) + [Rank((0,))]
    return f"{len(admit(network, ranks).disputes)} disputed"


def ask(network: Network) -> str:
    pairs = np.random.default_rng(0).integers(network.size, size=(1000, 2)).tolist()
    assert network.is_consistent()
    start = time.process_time()
    for pair in pairs:
        network.relation(*pair)
    middle = time.process_time()
    for source, _ in pairs[:10]:
        network.row(source)
    return f"{1000 * (middle - start):.0f} µs a pair, {100 * (time.process_time() - middle):.0f} ms a row"


def solve(path: Path) -> str:
    from spatialkg.cli import group

    group(["solve", str(path), "--time-limit", str(TIME_LIMIT)], standalone_mode=False)
    return ""


TASKS = {
    "Decide": (decide, "map.npz"),
    "Decide, and explain a planted conflict": (decide, "conflict.npz"),
    f"Decide with {CLAIMS} claims from outside D41": (decide, "nondistributive.npz"),
    "`solve` on its .csp file": (solve, "map.csp"),
    "List the connected pairs": (close, "map.npz"),
    "Admit by rank, with the planted conflict": (rank, "conflict.npz"),
    "Decide, then exact relations": (ask, "map.npz"),
}


def load(path: Path) -> Network:
    arrays = dict(np.load(path))
    return Network.from_arrays(int(arrays.pop("size")), **arrays, time_limit=TIME_LIMIT)


def prepare(regions: int, path: Path) -> None:
    """Make one of the files that the tasks read, unless it is there."""
    from benchmarks.reasoner_networks import map_like, with_conflict, with_nondistributive_claims, write

    if path.exists():
        return
    if path.name == "map.npz":
        network = map_like(regions)
    else:
        prepare(regions, path.with_name("map.npz"))
        network = load(path.with_name("map.npz"))
    if path.suffix == ".csp":
        write(network, path)
        return
    variants = {
        "conflict": with_conflict,
        "nondistributive": partial(with_nondistributive_claims, count=CLAIMS),
    }
    table = (variants[path.stem](network) if path.stem in variants else network).table
    np.savez(path, size=table.size, sources=table.sources, targets=table.targets, labels=table.labels)


def fill_cache(folder: Path) -> None:
    from benchmarks.reasoner_networks import map_like, with_conflict, write

    small = map_like(20_000)
    for task in (close, ask):
        task(small)
    rank(with_conflict(small))
    parse_csp(write(small, folder / "small.csp").read_text(encoding="utf-8"))


def perform(task: str, folder: Path) -> None:
    function, file = TASKS[task]
    print(function(load(folder / file) if file.endswith(".npz") else folder / file))
    # The peak of this program alone: getrusage would count its parent's too.
    (peak,) = (
        line.split()[1] for line in Path("/proc/self/status").read_text().splitlines() if "VmHWM" in line
    )
    print(f"| {time.process_time():.1f} | {int(peak) / 1e6:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("regions", type=int, nargs="?", default=1_000_000)
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    parser.add_argument("--only", default="", metavar="WORD", help="the tasks whose names hold it")
    parser.add_argument("--perform", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.perform:
        perform(arguments.perform[0], Path(arguments.perform[1]))
        return
    with TemporaryDirectory() as scratch:
        folder = Path(arguments.keep or scratch, str(arguments.regions))
        folder.mkdir(parents=True, exist_ok=True)
        fill_cache(folder)
        print("| Task | Result | s | GB |\n|---|---|---|---|")
        for task in (task for task in TASKS if arguments.only in task):
            prepare(arguments.regions, folder / TASKS[task][1])
            command = [sys.executable, "-m", "benchmarks.reasoner_scale", "--perform", task, folder]
            output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
            print(f"| {task} | {' '.join(output.split())} |", flush=True)


if __name__ == "__main__":
    main()

"""The reasoner beside GQR: python -m benchmarks.reasoner NETWORKS GQR

NETWORKS is a folder of .csp files with an expected.json, and GQR is its binary, which must find its
data folder (GQR_DATA_DIR). Times are CPU seconds, and both must give the same verdicts.
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.reasoner_networks import map_like, random_network, write
from spatialkg.reason import RCC8, Network, Pairs
from spatialkg.reason.csp import parse_csp

REPEATS = 3
Row = tuple[str, float, float]


def read(path: Path) -> Network:
    (problem,) = parse_csp(path.read_text(encoding="utf-8"))
    return problem.network


def run(*command: object) -> tuple[float, subprocess.CompletedProcess[str]]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, result


def gqr(binary: Path, path: Path, *, search: bool) -> tuple[float, bool]:
    """GQR's time and verdict, from path consistency or from its search over H8."""
    seconds, result = run(binary, *(("c", "-c", "horn") if search else ("pc",)), "-C", "rcc8", path)
    (verdict,) = (line for line in result.stdout.splitlines() if line.startswith("#"))
    return seconds, verdict.endswith("1")


def in_process(path: Path, question: Callable[[Network], bool]) -> tuple[float, bool]:
    """The best time to read a file and answer, and the answer."""
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        answer = question(read(path))
        times.append(time.process_time() - start)
    return min(times), answer


def whole_process(*arguments: object) -> tuple[float, bool]:
    runs = [run(sys.executable, "-m", "spatialkg", "solve", *arguments) for _ in range(REPEATS)]
    assert runs[0][1].returncode in (0, 1), runs[0][1].stderr
    return min(seconds for seconds, _ in runs), runs[0][1].returncode == 0


def compare(task: str, ours: Sequence[tuple[float, bool]], theirs: Sequence[tuple[float, bool]]) -> Row:
    assert [verdict for _, verdict in ours] == [verdict for _, verdict in theirs], task
    return task, sum(seconds for seconds, _ in theirs), sum(seconds for seconds, _ in ours)


def has_closure(network: Network) -> bool:
    return network.closure() is not None


def check_answers(folder: Path) -> None:
    instances = json.loads((folder / "expected.json").read_text(encoding="utf-8"))["instances"]
    closures = 0
    for name, expected in instances.items():
        network = read(folder / name)
        closure = network.closure()
        assert network.is_consistent() == expected["satisfiable"], name
        assert (closure is not None) == expected["path_consistent"], name
        if "closure" in expected:
            assert list(Pairs.of(closure, RCC8.universal)) == sorted(read(folder / expected["closure"])), name
            closures += 1
    print(f"All {len(instances)} verdicts and {closures} closures are as expected.\n")


def closures(folder: Path, binary: Path, scratch: Path) -> Iterator[Row]:
    for size in (1000, 2000):
        path = write(map_like(size), scratch / f"map{size}.csp")
        theirs = [gqr(binary, path, search=False)]
        yield compare(f"Closure of a map of {size:,} regions", [in_process(path, has_closure)], theirs)
    path = folder / "us_counties.csp"
    theirs = [gqr(binary, path, search=False)]
    yield compare("Closure of us_counties", [in_process(path, has_closure)], theirs)
    yield compare("`solve us_counties.csp`, whole process", [whole_process(path)], theirs)
    yield compare("The same with `--closure`", [whole_process(path, "--closure")], theirs)


def searches(folder: Path, binary: Path, scratch: Path) -> Iterator[Row]:
    for size, degree, hard, count in ((100, 10, False, 40), (500, 10, False, 10), (80, 14.5, True, 40)):
        model = f"{'H' if hard else 'A'}({size}, {degree}, 4)"
        networks = (random_network(size, degree, seed, hard=hard) for seed in range(count))
        paths = [write(network, scratch / f"random{seed}.csp") for seed, network in enumerate(networks)]
        theirs = [gqr(binary, path, search=True) for path in paths]
        task = f"{count} of {model}, {sum(verdict for _, verdict in theirs)} consistent"
        yield compare(task, [in_process(path, Network.is_consistent) for path in paths], theirs)
    paths = sorted(folder.glob("hard_n100_s?.csp"))
    theirs = [gqr(binary, path, search=True) for path in paths]
    yield compare("The six hard_n100", [in_process(path, Network.is_consistent) for path in paths], theirs)
    yield compare("The same, a whole process each", [whole_process(path) for path in paths], theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", type=Path)
    parser.add_argument("gqr", type=Path)
    parser.add_argument("--only", choices=["closures", "searches"])
    arguments = parser.parse_args()
    check_answers(arguments.networks)
    print("| Task | GQR, s | spatialkg, s | Times as fast |\n|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        for part in (closures, searches):
            if arguments.only in (None, part.__name__):
                for task, theirs, ours in part(arguments.networks, arguments.gqr, Path(scratch)):
                    print(f"| {task} | {theirs:.2f} | {ours:.3f} | {theirs / ours:,.1f} |", flush=True)


if __name__ == "__main__":
    main()

"""Opening and searching the gazetteer, and importing a generated GeoNames dump.

    python -m benchmarks.gazetteer [--rows 13000000]

The dump and its layer are written in a temporary folder, which needs about 600 bytes a row.
"""

import argparse
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import combinations
from pathlib import Path

from spatialkg.gazetteer import Gazetteer
from spatialkg.gazetteer.importers.division_index import DivisionIndex
from spatialkg.gazetteer.layer import Layer
from spatialkg.gazetteer.lookup import SNAPSHOT

FEATURES = ("P\tPPL",) * 4 + ("H\tSTM", "H\tLK", "T\tMT", "S\tSCH", "S\tFRM", "L\tPRK")


def cpu_ms(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return 1000 * (time.process_time() - start)


def write_dump(path: Path, rows: int, names: list[str]) -> None:
    """Rows with random points, and on average 1.5 alternate names, under real second-level divisions."""
    chance = random.Random(0)
    counties = [code.split(".") for code in DivisionIndex().codes if code.count(".") == 2]
    with path.open("w", encoding="utf-8") as file:
        for row in range(rows):
            name = f"{chance.choice(names)} {chance.choice(names)}"
            aliases = ",".join(f"{name} {letter}" for letter in "ABÇ"[: row % 4])
            country, state, county = counties[row * len(counties) // rows]
            point = f"{chance.uniform(-60, 70):.5f}\t{chance.uniform(-180, 180):.5f}"
            place = f"{20_000_000 + row}\t{name}\t{name}\t{aliases}\t{point}\t{FEATURES[row % 10]}"
            file.write(f"{place}\t{country}\t\t{state}\t{county}\t\t\t0\t\t10\tEtc/UTC\t2020-01-01\n")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rows", type=int, default=13_000_000)
    rows = parser.parse_args().rows
    names = [name for (name,) in Layer(SNAPSHOT[1]).rows("SELECT name FROM entry WHERE id % 20 = 0")]
    print(f"open: {cpu_ms(Gazetteer):.1f} ms")
    gazetteer = Gazetteer()
    print(f"lookup, uncached: {cpu_ms(lambda: list(map(gazetteer.lookup, names))) / len(names):.3f} ms")
    pairs = list(combinations([gazetteer.lookup(name)[0].entry for name in names[::100]], 2))
    total = cpu_ms(lambda: [gazetteer.relation(*pair) for pair in pairs])
    print(f"relation, uncached: {total / len(pairs):.3f} ms")
    with tempfile.TemporaryDirectory() as folder:
        dump, layer = Path(folder, "allCountries.txt"), Path(folder, "all.gaz")
        write_dump(dump, rows, names)
        subprocess.run(
            [sys.executable, "-m", "spatialkg", "gazetteer", "import", dump, "-o", layer], check=True
        )
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = usage.ru_utime + usage.ru_stime
        print(f"import of {rows:,} rows ({dump.stat().st_size / 1e6:,.0f} MB): {seconds:.0f} s of CPU")
        print(f"peak memory {usage.ru_maxrss / 1000:,.0f} MB, layer {layer.stat().st_size / 1e6:,.0f} MB")
        layered = Gazetteer([layer])
        print(
            f"lookup with that layer: {cpu_ms(lambda: list(map(layered.lookup, names))) / len(names):.3f} ms"
        )


if __name__ == "__main__":
    main()

"""How well the HTML reader finds an article's text, beside trafilatura alone.

FOLDER is a copy of scrapinghub/article-extraction-benchmark, with html/ and ground-truth.json. Pages in
name order alternate between dev and test. Precision and recall are of runs of four words, averaged
over pages.
"""

import argparse
import gzip
import json
import re
import time
from collections import Counter
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import trafilatura

from spatialkg.extract.readers import Reading, read


def runs(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[at : at + 4]) for at in range(max(len(words) - 3, 0)))


def ours(path: Path) -> str:
    [item] = read([path])
    return item.document.text if isinstance(item, Reading) else ""


def peer(path: Path) -> str:
    return trafilatura.extract(path.read_bytes(), include_comments=False) or ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    arguments = parser.parse_args()
    truth = json.loads((arguments.folder / "ground-truth.json").read_text(encoding="utf-8"))
    names = sorted(truth)[arguments.split == "test" :: 2]
    print(f"| {len(names)} pages | precision | recall | CPU ms a page |\n|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        paths = [Path(scratch, f"{name}.html") for name in names]
        for path in paths:
            path.write_bytes(gzip.decompress((arguments.folder / "html" / f"{path.name}.gz").read_bytes()))
        for label, extract in (("spatialkg", ours), ("trafilatura", peer)):
            start = time.process_time()
            texts = [extract(path) for path in paths]
            milliseconds = 1000 * (time.process_time() - start) / len(paths)
            pairs = [
                (runs(truth[name]["articleBody"]), runs(text))
                for name, text in zip(names, texts, strict=True)
            ]
            precision = mean((gold & found).total() / found.total() for gold, found in pairs if found)
            recall = mean((gold & found).total() / gold.total() for gold, found in pairs if gold)
            print(f"| {label} | {precision:.3f} | {recall:.3f} | {milliseconds:.0f} |")


if __name__ == "__main__":
    main()

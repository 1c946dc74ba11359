"""Words a second of the whole ``spatialkg build``, beside spaCy's pipelines on the same news."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from training.model.corpora import records

# spaCy is timed on its loop alone: neither its start-up nor the loading of its model counts.
SPACY = """
import json, sys, time, spacy
nlp = spacy.load(sys.argv[1])
texts = [json.loads(line)["text"] for path in sys.argv[2:] for line in open(path, encoding="utf-8")]
nlp(texts[0])
start = time.perf_counter()
for _ in nlp.pipe(texts, batch_size=8):
    pass
print(time.perf_counter() - start)
"""


def build_seconds(files: list[Path], *options: str, is_first: bool = False) -> float:
    """From the start of the process to a closed store. A first build finds nothing that numba compiled."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "spatialkg", "build", "-q", "--store", f"{folder}/news.kg", *options]
        environment = os.environ | ({"NUMBA_CACHE_DIR": f"{folder}/compiled"} if is_first else {})
        start = time.perf_counter()
        subprocess.run([*command, *files], env=environment, check=True)
        return time.perf_counter() - start


def spacy_seconds(python: Path, model: str, files: list[Path]) -> float:
    """The time that ``model`` takes over the texts."""
    return float(
        subprocess.run([python, "-c", SPACY, model, *files], stdout=subprocess.PIPE, check=True).stdout
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="JSON Lines documents")
    parser.add_argument(
        "--spacy", type=Path, metavar="PYTHON", help="a Python that has spaCy and both models"
    )
    arguments = parser.parse_args()
    files = arguments.files
    words = sum(len(record["text"].split()) for path in files for record in records(path))
    build_seconds(files[-1:])  # Fills the cache of the disk.
    seconds = {
        "spatialkg build": build_seconds(files),
        "spatialkg build, the first after installing": build_seconds(files, is_first=True),
        "spatialkg build --jobs 1": build_seconds(files, "-j", "1"),
    }
    for model in ("en_core_web_trf", "en_core_web_md") if arguments.spacy else ():
        seconds[f"spaCy {model}"] = spacy_seconds(arguments.spacy, model, files)
    print(f"| {words:,} words | seconds | words a second | time, against build |\n|---|---|---|---|")
    for name, spent in seconds.items():
        print(f"| {name} | {spent:.1f} | {words / spent:,.0f} | {spent / seconds['spatialkg build']:.1f}x |")


if __name__ == "__main__":
    main()

"""What tagging one long text costs, beside its first tenth: CPU time by stage, and peak memory.

    python -m benchmarks.stages TEXT.txt... [--narrator NAME]

The files are joined into one document. Each size is tagged in a fresh process, after one warming sentence.
"""

import argparse
import gc
import resource
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from spatialkg import Tagger
from spatialkg.extract.annotation import Document
from spatialkg.extract.draft import Draft, Stage


def measure(document: Document) -> tuple[Counter[str], float]:
    """The CPU seconds of each stage, and the process's peak megabytes."""
    gc.set_threshold(100_000)  # As the command does.
    tagger, seconds = Tagger(language="en"), Counter[str]()
    tagger.tag("Ann flew to Lima on 3 May 2021.")

    def timed(name: str, stage: Stage, draft: Draft) -> Draft:
        started = time.process_time()
        draft = stage(draft)
        seconds[name] += time.process_time() - started
        return draft

    stages = tagger.stages()
    stages.update({name: partial(timed, name, stage) for name, stage in stages.items()})
    tagger.annotate(document)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", type=Path, nargs="+", metavar="TEXT.txt")
    parser.add_argument("--narrator")
    arguments = parser.parse_args()
    whole = "\n\n".join(path.read_text(encoding="utf-8") for path in arguments.files)
    for text in (whole[: len(whole) // 10], whole):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            seconds, peak = pool.submit(measure, Document("text", text, narrator=arguments.narrator)).result()
        words = len(text.split())
        print(f"{words:,} words: {seconds.total():.1f} s of CPU, {peak:.0f} MB; microseconds a word:")
        print("  " + ", ".join(f"{name} {1e6 * spent / words:.1f}" for name, spent in seconds.most_common()))


if __name__ == "__main__":
    main()

"""Dates found and resolved, against the TIMEX3 values of the MEANTIME corpus (Minard et al., 2016).

    python -m benchmarks.dates FILE [--misses]

FILE is JSON Lines: a story's `text`, `date` and `times`, each with `start`, `end`, `type` and `value`.
Only dates and times of day whose value is on the calendar count. A time of day is compared by its day, since
the corpus gives it in UTC. A date is right if its period is exactly the value's.
"""

import argparse
import json
import re
import time
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

from spatialkg.extract.annotation import Document, Span
from spatialkg.extract.model.language_model import shipped_model
from spatialkg.extract.model.segmentation import split_sentences
from spatialkg.extract.syntax import Sentence
from spatialkg.extract.time.timing import Timing

SEASONS = {"SP": 3, "SU": 6, "FA": 9, "WI": 12, "Q1": 1, "Q2": 4, "Q3": 7, "Q4": 10}
DAY = timedelta(days=1)

Days = tuple[date, date]


def months(year: int, first: int, count: int) -> Days:
    years, month = divmod(first - 1 + count, 12)
    return date(year, first, 1), date(year + years, month + 1, 1) - DAY


def days_of(value: str) -> Days | None:
    """The first and last day of a TIMEX3 value."""
    if match := re.match(r"\d{4}-\d\d-\d\d", value):
        return date.fromisoformat(match[0]), date.fromisoformat(match[0])
    if match := re.fullmatch(r"(\d{4})-W(\d\d)(-WE)?", value):
        week = int(match[1]), int(match[2])
        return date.fromisocalendar(*week, 6 if match[3] else 1), date.fromisocalendar(*week, 7)
    if match := re.fullmatch(r"(\d{4})-(\d\d|SP|SU|FA|WI|Q\d)(-XX)?", value):
        is_season = match[2] in SEASONS
        return months(int(match[1]), SEASONS[match[2]] if is_season else int(match[2]), 3 if is_season else 1)
    if re.fullmatch(r"\d{3,4}", value):
        return months(int(value.ljust(4, "0")), 1, 12 if len(value) == 4 else 120)
    return None


def found_days(timing: Timing, sentences: list[Sentence], span: Span) -> Days | None:
    """The days of the expression that overlaps ``span``, resolved by itself."""
    times = (time for sentence in sentences for each, time in timing.times(sentence) if each.overlaps(span))
    period = next((time.period for time in times if time and time.basis is None), None)
    return period and (period.earliest.date(), (period.latest - timedelta.resolution).date())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--misses", action="store_true", help="print the dates that are wrong or missed")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    words, seconds = 0, 0.0
    for story in map(json.loads, options.file.read_text(encoding="utf-8").splitlines()):
        text, written = story["text"], story["date"]
        last = max((each["end"] for each in story["times"]), default=0)
        labelled = [words for words in split_sentences(text) if words[0].start < last]
        sentences = [Sentence(shipped_model().encode(words).analysis.words) for words in labelled]
        started = time.process_time()
        timing = Timing(Document(story["id"], text, date=written), sentences)
        words, seconds = words + sum(map(len, labelled)), seconds + time.process_time() - started
        for each in story["times"]:
            if each["type"] not in ("DATE", "TIME") or not (gold := days_of(each["value"] or "")):
                continue
            found = found_days(timing, sentences, Span.of(text, each["start"], each["end"]))
            outcome = "missed" if found is None else "right" if found == gold else "wrong"
            counts[outcome] += 1
            if options.misses and outcome != "right":
                around = " ".join(text[max(each["start"] - 70, 0) : each["end"] + 30].split())
                print(outcome, written, repr(each["text"]), each["value"], *(found or ()), "|", around)
    right, resolved = counts["right"], counts["right"] + counts["wrong"]
    print(f"{counts.total()} dates, {resolved} resolved, {right} right")
    print(f"precision {100 * right / resolved:.1f}, recall {100 * right / counts.total():.1f}")
    print(f"{words / seconds:,.0f} words a CPU second, without parsing")


if __name__ == "__main__":
    main()

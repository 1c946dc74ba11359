"""Accuracy on the bAbI stories about where people are (Weston et al., 2015).

    python -m benchmarks.babi FOLDER [--split train|test] [--tasks 1 6 9] [--limit N] [--misses]

FOLDER holds the files qa1_*_test.txt and so on. For each question, the story so far is added to a graph as
ordinary text, and the answer is read from the person's timeline. Probable answers count.
"""

import argparse
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from spatialkg import SpatialGraph
from spatialkg.extract.certainty import is_yes
from spatialkg.kg.identifiers import number

QUESTION = re.compile(r"(?:Where (?:is|was)|Is) (?P<who>\w+)(?: (?P<how>in|before) the (?P<place>\w+))?\?")


def questions(file: Path) -> Iterator[tuple[str, str, str]]:
    """The story so far, a question and its answer."""
    story: list[str] = []
    for line in file.read_text(encoding="utf-8").splitlines():
        count, _, words = line.partition(" ")
        story = [] if count == "1" else story
        if "\t" in words:
            question, expected, _ = words.split("\t")
            yield " ".join(story), question.strip(), expected
        else:
            story.append(words)


def answer(graph: SpatialGraph, question: str) -> str:
    who, how, place = QUESTION.fullmatch(question).groups()
    track = next(iter(graph.where(who).tracks), None)
    if track is None:
        return "maybe"
    if how == "before":
        visits = [each.place.label for each in track.sightings if each.present]
        return next((visits[n - 1] for n in range(len(visits) - 1, 0, -1) if visits[n] == place), "maybe")
    last = track.last_seen()
    if how is None:
        return last.place.label if last else "maybe"
    if not (places := graph.snapshot.places_named(place)):
        return "no" if last else "maybe"  # A room that the story has not mentioned is another room.
    found = track.now(number(places[0].iri))
    return "maybe" if found is None else "yes" if is_yes(found[0]) else "no"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", choices=("train", "test"), default="test")
    parser.add_argument("--tasks", type=int, nargs="+", default=[1, 6, 9, 10, 14])
    parser.add_argument("--limit", type=int, help="only the first N questions of each task")
    parser.add_argument("--misses", action="store_true", help="print the questions that are missed")
    options = parser.parse_args()
    graph = SpatialGraph()
    print("| Task | Questions | Right |\n|---|---|---|")
    for task in options.tasks:
        (file,) = options.folder.glob(f"qa{task}_*_{options.split}.txt")
        grades = []
        for story, question, expected in islice(questions(file), options.limit):
            graph.add_text(story, id="story")
            found = answer(graph, question)
            grades.append(found == expected)
            if options.misses and found != expected:
                print(f"{story} {question} {expected}, not {found}")
        print(
            f"| {task}, {file.stem.split('_')[1]} | {len(grades)} | {sum(grades) / len(grades):.1%} |",
            flush=True,
        )


if __name__ == "__main__":
    main()

"""A text with each of its spatial claims marked by its verdict, for a terminal or as a page."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from html import escape
from importlib.resources import files
from typing import NamedTuple

from spatialkg.check.verdict import SCOPE, Outcome, Verdict, printable

__all__ = ["marked_page", "marked_text"]

_GRAVITY = (Outcome.REFUTED, Outcome.SUPPORTED, Outcome.UNKNOWN)
"""Where claims overlap, their words are marked with the first of these that any has."""


class _Run(NamedTuple):
    """Words that the same claims cover, and the numbers of the claims that end with them."""

    text: str
    outcome: Outcome | None
    ending: list[int]


def marked_text(name: str, verdict: Verdict, colour: Callable[[str, Outcome], str]) -> str:
    """The text with a numbered mark after each claim, and then the evidence under those numbers."""
    pieces = []
    for text, outcome, ending in _runs(verdict):
        lines = "\n".join(map(printable, text.split("\n")))
        pieces.append(colour(lines, outcome) if outcome else lines)
        for number in ending:
            mine = verdict.parts[number - 1].verdict
            pieces.append(colour(f"[{number} {mine}]", mine))
    lines = "\n".join([printable(f"{name}: {_tally(verdict)}"), "", "".join(pieces).strip(), ""])
    for number, part in enumerate(verdict.parts, 1):
        heading = colour(f"[{number}] {part.verdict}", part.verdict)
        lines += "\n  ".join([f"\n{heading}: {printable(part.text)}", *map(printable, part.explanation())])
    return f"{lines}\n{SCOPE}\n"


def marked_page(verdicts: Iterable[tuple[str, Verdict]]) -> Iterator[str]:
    """The pieces of an HTML page of named texts. It has no scripts, and loads nothing."""
    head, foot = files(__package__).joinpath("page.html").read_text(encoding="utf-8").split("<!-- texts -->")
    yield f"{head}<p>{SCOPE}</p>\n"
    for index, (name, verdict) in enumerate(verdicts, 1):
        yield f"<article>\n<h2>{escape(name)}</h2>\n<p>{escape(_tally(verdict))}</p>\n<div class=text>"
        for text, outcome, ending in _runs(verdict):
            yield f"<mark class={outcome}>{escape(text)}</mark>" if outcome else escape(text)
            for number in ending:
                part = verdict.parts[number - 1]
                title = escape("\n".join([part.verdict, *part.explanation()]))
                yield f'<a class={part.verdict} href="#claim-{index}-{number}" title="{title}">{number}</a>'
        yield "</div>\n<ol>\n"
        for number, part in enumerate(verdict.parts, 1):
            reasons = "".join(f"<li>{escape(line)}</li>" for line in part.explanation())
            yield f"<li id=claim-{index}-{number}><mark class={part.verdict}>{part.verdict}</mark> "
            yield f"{escape(part.text)}<ul>{reasons}</ul></li>\n"
        yield "</ol>\n</article>\n"
    yield foot


def _tally(verdict: Verdict) -> str:
    counts = Counter(part.verdict for part in verdict.parts)
    return ", ".join(f"{counts[each]} {each}" for each in _GRAVITY) if counts else verdict.evidence[0].text


def _runs(verdict: Verdict) -> Iterator[_Run]:
    starting: defaultdict[int, list[Outcome]] = defaultdict(list)
    ending: defaultdict[int, list[int]] = defaultdict(list)
    for number, part in enumerate(verdict.parts, 1):
        starting[part.start].append(part.verdict)
        ending[part.end].append(number)
    covering: Counter[Outcome] = Counter()
    start = 0
    for end in sorted({*starting, *ending, len(verdict.claim)}):
        yield _Run(verdict.claim[start:end], next(filter(covering.get, _GRAVITY), None), ending[end])
        covering.update(starting[end])
        covering.subtract(verdict.parts[number - 1].verdict for number in ending[end])
        start = end

"""Reads each corpus into passages whose mentions are labelled with chains."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from urllib.parse import unquote

import conllu
import networkx as nx

from training.prose.labels import Labelled, read_labels
from training.prose.texts import gap_rows, records

Offsets = tuple[int, int]

_BRACKET = re.compile(r"\((\d+)-[^()]*(\))?|(\d+)\)")
_NOVEL_CHARACTERS = 6000
_MARK = re.compile(r"\{([^{}|]+)\|([\w+]+)\}")
WRITTEN = Path(__file__).parents[1] / "labels" / "coreference.txt"


@dataclass
class Passage:
    """A text with what is known of its coreference."""

    corpus: str
    held_out: bool
    text: str
    chains: dict[Offsets, str] = field(default_factory=dict)
    """The chain of each labelled mention."""
    members: dict[str, list[str]] = field(default_factory=dict)
    """For a group's chain, the chains of its known members."""
    anaphors: set[int] | None = None
    """Where the labels are partial, the offsets of the words whose antecedents were looked for."""
    rivals: list[Offsets] = field(default_factory=list)
    """If the antecedent was only looked for among some names, those names."""
    title: str = ""
    """The subject of a biography, which is the first line of ``text``."""


def gum(path: Path, *, held_out: bool) -> Iterator[Passage]:
    """Whole chains, with split antecedents."""
    with path.open(encoding="utf-8") as lines:
        documents = groupby(conllu.parse_incr(lines), lambda one: one.metadata["sent_id"].rpartition("-")[0])
        for name, sentences in documents:
            passage = Passage("gum", held_out, "")
            for sentence in sentences:
                passage.text += "\n\n" if "newpar" in sentence.metadata else " "
                _add_sentence(passage, sentence)
            if "_bio_" in name:
                passage.title = passage.text.strip().partition("\n")[0]
            yield passage


def _add_sentence(passage: Passage, sentence: conllu.TokenList) -> None:
    position, opened = len(passage.text), defaultdict(list)
    passage.text += sentence.metadata["text"]
    for token in sentence:
        if not isinstance(token["id"], int):
            continue
        start = max(passage.text.find(token["form"], position), position)
        position, notes = start + len(token["form"]), token["misc"] or {}
        for chain, at_once, closed in _BRACKET.findall(notes.get("Entity") or ""):
            if chain:
                opened[chain].append(start)
            if (at_once or closed) and opened[chain or closed]:
                passage.chains[opened[chain or closed].pop(), position] = chain or closed
        for member, group in re.findall(r"(\d+)<(\d+)", notes.get("SplitAnte") or ""):
            passage.members.setdefault(group, []).append(member)


def litbank(path: Path) -> Iterator[Passage]:
    """The whole chains of people and places in the opening of each novel."""
    for record in records(path):
        text = record["text"][: record["text"].rfind(". ", 0, _NOVEL_CHARACTERS) + 1]
        mentions = (one for one in record["mentions"] if one["end"] <= len(text))
        yield Passage("litbank", False, text, {(one["start"], one["end"]): one["entity"] for one in mentions})


def gap(path: Path, *, held_out: bool) -> Iterator[Passage]:
    """One pronoun a passage, and which of two names it means, if either."""
    for row in gap_rows(path):
        at = int(row["Pronoun-offset"])
        passage = Passage("gap", held_out, row["Text"], {(at, at + 1): "meant"}, anaphors={at})
        for name in "AB":
            start = int(row[f"{name}-offset"])
            passage.rivals.append((start, start + len(row[name])))
            passage.chains[passage.rivals[-1]] = "meant" if row[f"{name}-coref"] == "TRUE" else name
        yield passage


def written(path: Path = WRITTEN) -> Iterator[Passage]:
    """Model-written passages, one a line. ``{they|a+b}`` marks a mention of the chains a and b."""
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines()):
        if not line or line.startswith("#"):
            continue
        passage = Passage("written", number % 10 == 0, "")
        pieces = _MARK.split(line.replace("\\n", "\n"))
        for before, mention, chain in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=False):
            start = len(passage.text) + len(before)
            passage.text += before + mention
            passage.chains[start, len(passage.text)] = chain
            if "+" in chain:
                passage.members[chain] = chain.strip("+").split("+")
        passage.text += pieces[-1]
        yield passage


def prose(data: Path) -> Iterator[Passage]:
    """The antecedents of the words that labelled events and links point at, by run of sentences."""
    titles = {str(one["id"]): _title(one["url"]) for one in records(data / "text/biographies.jsonl")}
    for (corpus, name), sentences in groupby(read_labels(data), lambda one: (one.corpus, one.id)):
        runs: list[list[Labelled]] = []
        for sentence in sentences:
            if not runs or sentence.text[runs[-1][-1].end : sentence.start].strip():
                runs.append([])
            runs[-1].append(sentence)
        for run in runs:
            if corpus != "gum" and len(run) > 1:
                yield _passage(run, titles[name] if corpus == "biographies" else "")


def _title(url: str) -> str:
    return unquote(url.rpartition("/")[2]).replace("_", " ")


def _passage(run: Sequence[Labelled], title: str) -> Passage:
    heading, start, end = f"{title}\n\n" if title else "", run[0].start, run[-1].end
    shift = len(heading) - start
    pointed = {word for one in run for event in one.events for word in event.roles}
    pointed |= {word for one in run for link in one.links for word in (link.figure, link.ground)}
    antecedents = {word: found for one in run for word, found in one.antecedents.items()}
    outside = {word for word, found in antecedents.items() if not all(start <= at < end for at in found)}
    same = nx.Graph((word, found[0]) for word, found in antecedents.items() if len(found) == 1)
    same.add_nodes_from([*pointed, *antecedents, *(at for found in antecedents.values() for at in found)])
    chain = {word: str(min(words)) for words in nx.connected_components(same) for word in words}
    return Passage(
        "prose",
        run[0].held_out,
        heading + run[0].text[start:end],
        {(word + shift, word + shift + 1): chain[word] for word in chain if start <= word < end},
        {chain[word]: [chain[at] for at in found] for word, found in antecedents.items() if len(found) > 1},
        {word + shift for word in (pointed | set(antecedents)) - outside},
        title=title,
    )


def passages(data: Path) -> Iterator[Passage]:
    """All that the head is trained and calibrated on, but for the written passages."""
    yield from prose(data)
    for split in ("train", "dev"):
        yield from gum(data / f"syntax/gum.{split}.conllu", held_out=split == "dev")
        yield from gap(data / f"coreference/gap.{split}.tsv", held_out=split == "dev")
    yield from litbank(data / "coreference/litbank.train.jsonl")

"""Finds the relations of each sentence, and turns them into links between mentions."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from spatialkg.extract.annotation import Annotation, Form, Frame, Link, LinkType, Place, RLink, Signal
from spatialkg.extract.links.atlas import Atlas
from spatialkg.extract.links.chains import find_chains, find_shared_qualifiers
from spatialkg.extract.links.description import find_descriptions
from spatialkg.extract.links.naming import find_names
from spatialkg.extract.links.ownership import find_owners
from spatialkg.extract.links.phrases import Phrases
from spatialkg.extract.links.predication import Predications
from spatialkg.extract.links.relation import Offset, Relation
from spatialkg.extract.links.resolution import between_mentions
from spatialkg.extract.syntax import Sentence
from spatialkg.gazetteer import Gazetteer

__all__ = ["containers", "find_links"]

_INTRINSIC = ("FRONT", "BEHIND")
_TOPIC_SENTENCES = 3


def find_links(annotation: Annotation, sentences: Sequence[Sentence], gazetteer: Gazetteer) -> Annotation:
    """``annotation`` with the links and rlinks that its text asserts, and their signals.

    Its places need not be grounded, sorted or disjoint. The gazetteer only chooses between readings of
    the words: it adds no link, and removes none that is plainly stated.
    """
    best: dict[tuple[object, ...], Relation] = {}
    for relation in _relations(annotation, sentences, Atlas(gazetteer)):
        ends = relation.figure.mention, relation.ground.mention
        symmetric = isinstance(relation.kind, LinkType) and relation.kind is not LinkType.IN
        key = relation.kind, frozenset(ends) if symmetric else ends
        if key not in best or best[key].confidence < relation.confidence:
            best[key] = relation
    signals = sorted({signal for one in best.values() for signal in one.signals}, key=_position)
    numbers = {signal: number for number, signal in enumerate(signals)}
    links, rlinks = [], []
    for relation in best.values():
        figure, ground, kind = relation.figure.mention, relation.ground.mention, relation.kind
        assert figure is not None and ground is not None
        licence, confidence = tuple(numbers[one] for one in relation.signals), round(relation.confidence, 2)
        if isinstance(kind, Offset):
            frame = Frame.INTRINSIC if kind.direction in _INTRINSIC else Frame.EXTRINSIC
            offset = kind.direction, kind.distance_m, kind.near, frame if kind.direction else None
            rlinks.append(RLink(ground, figure, *offset, licence, confidence))
        else:
            links.append(Link(figure, ground, kind, licence, confidence))
    return replace(
        annotation,
        signals=tuple(signals),
        links=tuple(sorted(links, key=lambda link: (link.source, link.target))),
        rlinks=tuple(sorted(rlinks, key=lambda link: (link.source, link.target))),
    )


def containers(annotation: Annotation) -> list[tuple[int, int]]:
    """The (inner, outer) pairs of names that say which namesake is meant, also by way of a nominal."""
    places, outers = annotation.places, defaultdict(list)
    for link in annotation.links:
        if link.type is LinkType.IN and places[link.target].mod not in ("NEAR", "BORDER"):
            outers[link.source].append(link.target)
    pairs = []
    for inner, direct in outers.items():
        indirect = [far for near in direct if places[near].form is Form.NOM for far in outers.get(near, ())]
        pairs += [(inner, outer) for outer in dict.fromkeys(direct + indirect) if inner != outer]
    return [pair for pair in pairs if all(places[end].form is Form.NAM for end in pair)]


def _position(signal: Signal) -> tuple[int, int, str]:
    return signal.span.start, signal.span.end, signal.type or ""


def _relations(annotation: Annotation, sentences: Sequence[Sentence], atlas: Atlas) -> Iterator[Relation]:
    """The relations between mentions."""
    starts = [sentence.start for sentence in sentences]
    mentions: dict[int, list[tuple[int, Place]]] = defaultdict(list)
    for index, place in enumerate(annotation.places):
        mentions[max(bisect_right(starts, place.span.end - 1) - 1, 0)].append((index, place))
    topic, named_in = None, 0
    for number, sentence in enumerate(sentences):
        subject = next((word for word in sentence.words if word.relation == "nsubj"), None)
        pronoun = sentence.words[0].text == "Its" or (subject is not None and subject.lemma == "it")
        continued = pronoun and number - named_in <= _TOPIC_SENTENCES
        topic = topic if continued else None
        if number not in mentions:
            continue
        phrases = Phrases(sentence, mentions[number])
        found = [
            *find_names(phrases, atlas),
            *find_chains(phrases, atlas),
            *find_descriptions(phrases, atlas),
        ]
        if subject and not pronoun:
            topic, named_in = phrases.at(subject.index), number
        if topic or len(mentions[number]) > 1:
            found += [
                *find_owners(phrases, atlas, topic),
                *Predications(annotation.document.text, phrases, atlas, topic),
            ]
            found += find_shared_qualifiers(phrases)
            yield from between_mentions(found, atlas)

"""Finds the relations of each sentence, and turns them into links between mentions."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from spatialkg.extract.annotation import Annotation, Form, Frame, Link, LinkType, Place, RLink, Signal
from spatialkg.extract.links.atlas import Atlas, Fit
from spatialkg.extract.links.chains import find_chains
from spatialkg.extract.links.description import find_descriptions
from spatialkg.extract.links.naming import find_names
from spatialkg.extract.links.ownership import find_owners
from spatialkg.extract.links.phrases import Phrase, Phrases, Sort
from spatialkg.extract.links.predication import Predications
from spatialkg.extract.links.relation import Offset, Relation
from spatialkg.extract.syntax import Sentence
from spatialkg.gazetteer import Gazetteer

__all__ = ["containers", "find_links"]

_INTRINSIC = ("FRONT", "BEHIND")
_TOPIC_SENTENCES = 3
_CONFIRMED = 0.97
_UNLISTED_NOUN = 0.8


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
        mentions[max(bisect_right(starts, place.span.start) - 1, 0)].append((index, place))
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
            yield from _between_mentions(found, atlas)


def _between_mentions(relations: Sequence[Relation], atlas: Atlas) -> Iterator[Relation]:
    """What is said of a noun is said of its name; what is in an unmarked noun is in all that holds it."""
    inside = defaultdict(list)
    for relation in relations:
        if relation.kind is LinkType.IN:
            inside[relation.figure].append(relation)
    for relation in relations:
        if relation.kind is LinkType.EQ and relation.ground in relation.figure.stands_for:
            readings = [relation]
        else:
            readings = [each for one in _grounds(relation, inside) for each in _figures(one)]
        yield from (_weighed(one, atlas) for one in readings if _holds(one, atlas))


def _grounds(relation: Relation, inside: dict[Phrase, list[Relation]]) -> Iterator[Relation]:
    pending, seen = [relation], {relation.ground}
    for one in pending:
        ground = one.ground
        if ground.stands_for and (len(ground.stands_for) == 1 or one.kind is not LinkType.IN):
            yield from (replace(one, ground=name) for name in ground.stands_for)
        elif ground.mention is not None:
            yield one
        if ground.mention is None and ground.name is ground and one.kind is LinkType.IN:
            for step in inside.get(ground, ()):
                if step.ground not in seen:
                    seen.add(step.ground)
                    confidence, needs = one.confidence * step.confidence, max(one.needs, step.needs)
                    pending.append(replace(one, ground=step.ground, confidence=confidence, needs=needs))


def _figures(relation: Relation) -> Iterator[Relation]:
    figure = relation.figure
    yield relation
    for name in figure.stands_for:
        # "Marseille is a city in Italy" is as plain as "Marseille is in Italy".
        plain = relation.needs is Fit.ELSEWHERE and name.head.relation == "nsubj"
        yield replace(relation, figure=name, needs=Fit.TOO_BIG if plain else relation.needs)
    for name in figure.examples if relation.kind is LinkType.IN else ():
        yield replace(relation, figure=name, confidence=relation.confidence * 0.9, needs=Fit.UNKNOWN)


def _weighed(relation: Relation, atlas: Atlas) -> Relation:
    """A reading that the gazetteer bears out is likelier, and one of a noun that no list holds is less so."""
    ends = relation.figure, relation.ground
    if relation.kind is LinkType.IN and atlas.fit(*ends) is Fit.CONFIRMED:
        return replace(relation, confidence=max(relation.confidence, _CONFIRMED))
    odd = any(not end.named and end.sort is Sort.UNKNOWN for end in ends)
    return replace(relation, confidence=relation.confidence * _UNLISTED_NOUN) if odd else relation


def _holds(relation: Relation, atlas: Atlas) -> bool:
    figure, ground = relation.figure, relation.ground
    if figure.mention is None or ground.mention is None or figure.span.overlaps(ground.span):
        return False
    if Sort.VEHICLE in (figure.sort, ground.sort):  # Where a vehicle is, is a matter of time.
        return relation.kind is LinkType.EQ and ground.sort is not Sort.COORDINATES
    if relation.kind is LinkType.IN and relation.needs:
        needs = Fit.UNKNOWN if figure.head.kind == "organization" else Fit.TOO_BIG
        return atlas.fit(figure.name, ground) >= max(needs, relation.needs) or (
            figure.name.head.relation == "nsubj"
            and figure.name is not figure
            and relation.needs is Fit.ELSEWHERE
        )
    if relation.kind is LinkType.EQ and relation.needs and ground.sort is not Sort.COORDINATES:
        return atlas.sameness(figure, ground) >= relation.needs
    return True

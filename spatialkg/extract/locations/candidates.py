"""The (entity, place, event) triples of a sentence that are worth a label."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from spatialkg.extract.annotation import Place
from spatialkg.extract.places.attributes import noun_type
from spatialkg.extract.syntax import Argument, Predicate, Sentence, Word
from spatialkg.files.data import word_lists

__all__ = ["STAYING", "Candidate", "noun_phrase", "place_words", "prepositions_of", "propose", "role_pairs"]

_LISTS = word_lists(__package__, "candidates.toml")
STAYING = _LISTS["staying"]
_INSIDE_PHRASE = ("det", "amod", "compound", "nummod", "flat", "fixed", "nmod:poss", "nmod:desc", "goeswith")
_NOT_LOCATABLE = ("abstract", "time", "place")
_MOST_PER_SENTENCE = 48

_Places = dict[Word, Place | None]


@dataclass(frozen=True, slots=True)
class Candidate:
    """The head words of an entity and a place, and the word that names an event."""

    entity: Word
    place: Word
    event: Word
    direct: bool = field(default=True, compare=False)
    """Whether the sentence itself ties the entity to the place. If not, it can only make that probable."""
    static: bool = field(default=False, compare=False)
    """Whether the place is where the event happens, and not its source or goal."""


def role_pairs(sentence: Sentence) -> Iterator[tuple[Predicate, Argument, Predicate, Argument]]:
    """Algorithm 1 of Blanco and Vempala (2015): each numbered argument x with each ARGM-LOC y.

    Yields x's predicate, x, y's predicate and y, where neither argument contains the other.
    """
    arguments = [
        (predicate, argument) for predicate in sentence.predicates for argument in predicate.arguments
    ]
    for y_predicate, y in arguments:
        if y.role != "ARGM-LOC":
            continue
        for x_predicate, x in arguments:
            nested = (x.start <= y.start and y.end <= x.end) or (y.start <= x.start and x.end <= y.end)
            if _is_numbered(x) and not nested:
                yield x_predicate, x, y_predicate, y


def _is_numbered(argument: Argument) -> bool:
    return argument.role[3:].isdigit()


def noun_phrase(sentence: Sentence, head: Word, *, preposition: bool = False) -> tuple[int, int]:
    """The first word and the end of the phrase around ``head``, without what follows as a complement."""
    parts = [head]
    for child in sentence.children(head, *_INSIDE_PHRASE, *(["case"] if preposition else [])):
        if child.index < head.index or child.relation == "flat" or child.index == head.index + 1:
            parts += sentence.subtree(child)
    parts = [part for part in parts if part.upos != "PUNCT" or part is head]
    return min(part.index for part in parts), max(part.index for part in parts) + 1


def place_words(sentence: Sentence, places: Sequence[Place]) -> _Places:
    """The head of each phrase at which something could be, with its mention; "there" has none."""
    heads: _Places = {}
    for place in places:
        if words := sentence.covering(place.span.start, place.span.end):
            head = sentence.head_of(words[0].index, words[-1].index + 1)
            if not place.adjectival and place.mod not in ("BORDER", "NEAR"):
                heads[head] = place
    for word in sentence.words:
        if word.lemma in _LISTS["adverbs"] and word.upos == "ADV":
            heads[word] = None
    return heads


def propose(sentence: Sentence, places: _Places) -> list[Candidate]:
    """Each place, with the events that it is tied to and those who take part in them."""
    found: dict[Candidate, None] = {}
    for place in filter(lambda word: _is_physical(sentence, word), places):
        for tie in (*_ties(sentence, place, places), *_relative_ties(sentence, place)):
            for entity, direct in _participants(sentence, tie):
                mention = places.get(entity)
                mobile = mention and (mention.type == "VEHICLE" or entity.kind == "person")
                if entity not in places or (mobile and entity is not place):
                    found.setdefault(Candidate(entity, place, tie.event, direct, tie.static))
    return [candidate for candidate in found if _apart(sentence, candidate)][:_MOST_PER_SENTENCE]


class _Tie(NamedTuple):
    """An event whose place a word gives."""

    event: Word
    static: bool
    """Whether the place is where the event happens, and not its source or goal."""
    holder: Word | None = None
    """The noun that the place hangs on."""
    shared: bool = True
    """Whether it is also the place of the event's other participants."""


def _is_physical(sentence: Sentence, word: Word) -> bool:
    """Not so in "in the docket", "sold it to the city" or "made in-house"."""
    if word.upos == "NOUN" and [each.lemma for each in sentence.words[: word.index][-2:]] in (
        ["in", "-"],
        ["on", "-"],
    ):
        return False
    if word.upos == "NOUN" and word.lemma in _LISTS["vague"]:
        return False
    if word.kind in ("organization", "person") and noun_type(word.lemma) != "FAC":
        return word.upos == "PROPN" or not prepositions_of(sentence, word).isdisjoint(("in", "at", "inside"))
    return word.upos == "PROPN" or word.kind not in ("abstract", "time")


def _apart(sentence: Sentence, candidate: Candidate) -> bool:
    first, end = noun_phrase(sentence, candidate.entity)
    return not first <= candidate.place.index < end and candidate.entity is not candidate.event


def prepositions_of(sentence: Sentence, word: Word) -> set[str]:
    """The lemmas of the prepositions before a phrase's head."""
    cases = (
        case for part in (word, *sentence.children(word, "flat")) for case in sentence.children(part, "case")
    )
    return {part.lemma for case in cases if case.index < word.index for part in sentence.subtree(case)}


def _ties(sentence: Sentence, word: Word, places: _Places) -> Iterator[_Tie]:
    prepositions = prepositions_of(sentence, word)
    parent = sentence.parent(word)
    first = noun_phrase(sentence, word, preposition=True)[0]
    before = [each for each in sentence.words[max(first - 1, 0) : first] if prepositions & {"of", "from"}]
    beside = [*sentence.children(word, "advmod"), *before, *([parent] if parent else [])]
    if prepositions & _LISTS["apart"] or any(each.lemma in _LISTS["beside"] for each in beside):
        part = parent and prepositions == {"of"} and (mention := places.get(word)) and mention.mod
        yield from _ties(sentence, parent, places) if parent and part else ()
        return
    static = bool(prepositions <= _LISTS["holding"] and (prepositions or word.upos == "ADV"))
    if copulas := sentence.children(word, "cop"):
        # Who "is from Lima" or "is out of the house" is not said to be there.
        away = prepositions & {"from", "out"} or any(each.lemma in ("out", "away") for each in beside)
        yield from (
            [_Tie(copulas[0], static)] if (prepositions - {"of"} or word.upos == "ADV") and not away else ()
        )
        return
    if parent is None:
        return
    if prepositions == {"of"} and (
        parent.lemma in _LISTS["parts"] or ((one := places.get(word)) and one.mod)
    ):
        yield from _ties(sentence, parent, places)
    elif word.relation in ("obl", "obj", "advmod") or word.deprel == "nsubj:pass":
        event = _event_of(sentence, parent)
        yield from [_Tie(event, static)] if _is_spatial(sentence, word, event) else ()
        return
    elif word.relation == "conj" and parent.upos != "VERB":
        yield from _ties(sentence, parent, places) if parent in places else ()
    elif word.relation == "appos" and word.lemma == "home":
        return  # "Oahu, home to Honolulu".
    elif word.relation == "appos" or (word.relation == "nmod" and parent in places):
        # "The embassy of Armenia" and "the University of Leeds" name an owner.
        owned = prepositions == {"of"} and (parent.upos == "PROPN" or parent.lemma in _LISTS["outposts"])
        if prepositions <= _LISTS["holding"] and parent in places and not owned:
            yield from _ties(sentence, parent, places)
        elif prepositions & _LISTS["moving"]:
            yield from (_Tie(tie.event, False) for tie in _ties(sentence, parent, places) if not tie.static)
    elif word.relation == "nmod" and prepositions & (_LISTS["holding"] | _LISTS["moving"]):
        dwelling = parent.lemma in _LISTS["dwellers"]
        ranked = any(each.xpos == "JJS" for each in sentence.children(parent, "amod"))  # "The best in Ohio".
        locates = dwelling or not ("of" in prepositions or _is_affiliation(parent, word) or ranked)
        # "The Battle of Moscow" and "the building of the canal" give a name and an object, and no setting.
        if locates and (static or parent.kind == "event"):
            yield from _ties_through_noun(sentence, parent, places, static=static)
    for predicate in sentence.predicates:
        for argument in predicate.arguments:
            locative = argument.role in ("ARGM-LOC", "ARGM-DIR", "ARGM-GOL", "ARG2", "ARG3", "ARG4")
            inside = locative and prepositions and argument.start <= word.index < argument.end
            if inside and sentence.head_of(argument.start, argument.end) is word:
                event = _event_of(sentence, sentence.words[predicate.word])
                happens = event.upos != "NOUN" or event.kind == "event"
                yield from [_Tie(event, static)] if happens and _is_spatial(sentence, word, event) else ()


def _is_spatial(sentence: Sentence, place: Word, event: Word) -> bool:
    """Whether a verb's complement is its setting, source or goal. Not so in "reported it to the embassy"."""
    prepositions = prepositions_of(sentence, place)
    if place.upos == "ADV" or prepositions & _LISTS["setting"]:
        return event.lemma not in _LISTS["regarding"] or not prepositions & {"at", "on"}
    if prepositions:
        moves = event.lemma in _LISTS["motion"] or event.lemma in _LISTS["journeys"]
        return moves and not prepositions.isdisjoint(_LISTS["moving"])
    if noun_type(place.lemma) == "VEHICLE":
        return event.lemma in _LISTS["boarding"]
    affected = event.lemma == "leave" and sentence.children(event, "xcomp")  # "Left the town crippled".
    return event.lemma in _LISTS["entering"] and place.kind != "object" and not affected


def _is_affiliation(holder: Word, place: Word) -> bool:
    """Whether a place says where someone belongs: "a professor at Yale", "Li, our man in Lima"."""
    described = holder.relation in ("appos", "nmod") or holder.lemma in _LISTS["posts"]
    return holder.kind == "person" and (described or place.kind == "organization")


def _relative_ties(sentence: Sentence, place: Word) -> Iterator[_Tie]:
    """For "Prague, where he studied"."""
    if place.relation == "nmod" and prepositions_of(sentence, place) & _LISTS["apart"]:
        return  # In "a house outside Leeds, where he lived" it is the house.
    end = noun_phrase(sentence, place)[1]
    following = next((word for word in sentence.words[end : end + 2] if word.text != ","), None)
    adverbs = [
        word for clause in sentence.children(place, "acl", "advcl") for word in sentence.children(clause)
    ]
    for word in (*adverbs, *filter(None, [following])):
        if word.lemma == "where" and (clause := sentence.parent(word)):
            yield _Tie(_event_of(sentence, clause), static=True)


def _ties_through_noun(sentence: Sentence, noun: Word, places: _Places, *, static: bool) -> Iterator[_Tie]:
    """For "her visit to Lima", "protesters in Cairo marched" and "died at a rally in Cairo"."""
    happening = noun.kind == "event"
    if happening and any(predicate.word == noun.index for predicate in sentence.predicates):
        yield _Tie(noun, static)
    top = noun
    while top.relation in ("conj", "appos") and (parent := sentence.parent(top)):
        top = parent
    if top.relation in ("nsubj", "obj", "iobj", "obl") and (verb := sentence.parent(top)):
        attended = (
            prepositions_of(sentence, top) & _LISTS["attending"]
            if top.relation == "obl"
            else top.relation == "obj" and verb.lemma not in _LISTS["unplaced"]
        )
        if top.relation == "obl" and not static and verb.lemma not in _LISTS["motion"]:
            attended = prepositions_of(sentence, top) & {"on", "during"}
        if static or (attended and noun.lemma in _LISTS["journeys"]):
            yield _Tie(_event_of(sentence, verb), static, noun if static else None, bool(attended))
    elif top.relation == "nmod" and static and noun.kind in ("event", "organization", "object", "place"):
        yield from _ties(sentence, noun, places)


def _event_of(sentence: Sentence, head: Word) -> Word:
    """The word that names the event of a clause: its verb, or its copula."""
    while head.upos == "ADV" and not sentence.children(head, "cop") and (parent := sentence.parent(head)):
        head = parent  # "went back to Lima"
    return next(iter(sentence.children(head, "cop")), head)


def _participants(sentence: Sentence, tie: _Tie) -> Iterator[tuple[Word, bool]]:
    """Those in the event itself and the people aboard its vehicle, each with ``Candidate.direct``."""
    # "Protesters in Cairo wrote" says where they belong, and not where they were at the time.
    # In "after riots in Cairo he resigned" the riots are over.
    over = tie.holder and tie.holder.kind == "event" and not tie.shared and tie.holder.relation != "nsubj"
    found = [(tie.holder, tie.shared)] if tie.holder and not over else []
    if tie.shared:
        direct = tie.holder is None or tie.holder.kind in ("event", "place", "organization")
        # The agent of "was taken to Lima by a guard" need not go along.
        found += [
            (word, direct and (tie.static or word.deprel != "obl:agent"))
            for word in _arguments(sentence, tie.event)
        ]
    if tie.shared and tie.static:
        found += [(word, False) for word in _passengers(sentence, tie.event)]
    for word, direct in found:
        for member in (word, *sentence.children(word, "conj")):
            member = _counted(sentence, member)
            if _is_locatable(sentence, member):
                yield member, direct and not _may_be_elsewhere(member, tie)


def _may_be_elsewhere(entity: Word, tie: _Tie) -> bool:
    """Firms act from afar, as do those who found or build; and a noun's participants are guessed."""
    event = tie.event
    if event.upos == "NOUN":
        return event.lemma not in _LISTS["journeys"]
    commissions = event.lemma in _LISTS["commissioning"] and entity.kind == "person"
    return tie.static and event.lemma not in STAYING and (commissions or entity.kind == "organization")


def _passengers(sentence: Sentence, event: Word) -> list[Word]:
    """Who "vanished from a ship cruising in the Aegean" was where the ship was."""
    carrier = sentence.parent(event)
    aboard = carrier and event.relation == "acl" and noun_type(carrier.lemma) == "VEHICLE"
    verb = sentence.parent(carrier) if carrier and aboard else None
    return [word for word in sentence.children(verb, "nsubj") if word.kind == "person"] if verb else []


def _arguments(sentence: Sentence, event: Word) -> Iterator[Word]:
    """The heads of an event's numbered roles, and of its subject and object, which the roles may miss."""
    for predicate in sentence.predicates:
        if predicate.word == event.index:
            for argument in predicate.arguments:
                if _is_numbered(argument) or argument.role == "ARGM-COM":
                    head = sentence.head_of(argument.start, argument.end)
                    own = head.head == event.index or head.index > event.index
                    oblique = own and prepositions_of(sentence, head) - _LISTS["taking_part"]
                    yield from () if oblique or head.relation == "compound" else [head]
    clause = sentence.words[event.head] if event.relation == "cop" else event
    yield from sentence.children(clause, "nsubj", "obj", "obl:agent")
    yield from sentence.children(event, "nmod:poss")
    if clause.relation == "xcomp" and clause is not event:  # "claimed to be in Lima"
        governor = sentence.words[clause.head]
        yield from sentence.children(governor, "obj") or sentence.children(governor, "nsubj")
    participle = clause.relation == "advcl" and clause.xpos in ("VBG", "VBN")
    if (participle or (clause.relation == "conj" and clause.upos == "VERB")) and not sentence.children(
        clause, "nsubj"
    ):
        yield from sentence.children(sentence.words[clause.head], "nsubj")


def _counted(sentence: Sentence, word: Word) -> Word:
    """The "protesters" of "thousands of protesters"."""
    counted = sentence.children(word, "nmod") if word.lemma in _LISTS["quantities"] else []
    return next((each for each in counted if prepositions_of(sentence, each) == {"of"}), word)


def _is_locatable(sentence: Sentence, word: Word) -> bool:
    if word.upos == "PRON":
        vague = word.lemma in _LISTS["empty"] or word.xpos in ("WP", "WDT", "WP$") or word.relation == "expl"
        return not vague and word.kind not in _NOT_LOCATABLE
    if word.upos == "PROPN":
        return word.kind not in ("time", "abstract")
    if word.lemma in _LISTS["amounts"] or (
        word.upos == "NUM" and (word.kind not in ("person", "object") or word.text[0].isdigit())
    ):
        return False
    if word.kind is None and word.xpos == "NN":
        return False
    if word.kind == "abstract" and word.upos == "NOUN" and (verb := sentence.parent(word)):
        return verb.lemma in _LISTS["handling"] and word.deprel in ("obj", "nsubj:pass")
    return (
        word.upos in ("NOUN", "NUM")
        and word.kind not in _NOT_LOCATABLE
        and not sentence.children(word, "cop")
    )

"""The features by which the ranker tells whom a mention of a person, group or thing refers to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress

from spatialkg.extract.annotation import EntityKind
from spatialkg.extract.coreference.mention_syntax import determiner, first_conjunct, governor, is_listed
from spatialkg.extract.coreference.personal_names import PEOPLE, ProperName, gender_of
from spatialkg.extract.coreference.questions import Option, Question, bucket
from spatialkg.extract.coreference.referents import DiscourseEntity, EntityMention, Memory, Wording
from spatialkg.extract.syntax import Sentence, Word
from spatialkg.gazetteer.spelling import are_alike

__all__ = ["Candidate", "entity_question"]

Candidate = tuple[DiscourseEntity, ...]
"""One entity; or, for a mention of a group, people who are its members."""

_SIMILAR = 0.72
_EVEN = 0.5
_REMEMBERED = 1_000


def entity_question(
    sentences: Sequence[Sentence],
    memory: Memory,
    mention: EntityMention,
    candidates: Sequence[Candidate],
    speaker: DiscourseEntity | None = None,
) -> Question[Candidate]:
    """Which of ``candidates`` a mention refers to. ``speaker`` speaks the quotation that holds it."""
    start, sentence = mention.span.start, sentences[mention.position.number]
    nearest = {one: one.nearest(start) for candidate in candidates for one in candidate}
    earlier = sorted([its.span.start for its in nearest.values() if its.span.start < start], reverse=True)
    most = max([len(one.mentions) for one in nearest], default=0)
    known = {}
    for one, its in nearest.items():
        known[one] = features = [
            f"rank={bucket(earlier.index(its.span.start)) if its.span.start < start else 'ahead'}",
            f"share={4 * len(one.mentions) // most}",
            *_antecedent(sentences[its.position.number], memory, its),
            *_salience(memory, mention, one, its),
            *_agreement(mention, one),
        ]
        if its.position.number == mention.position.number:
            features += _syntax(sentence, mention, one, its)
        if one is speaker:
            features.append("speaker")
    options = []
    for first, *others in candidates:
        features = known[first] + (_company(sentences, first, others, known) if others else [])
        anchor = first.anchor or nearest[first]
        options.append(Option((first, *others), features, nearest[first].position, anchor.position))
    pool = partial(_likely_members, candidates) if any(len(one) > 1 for one in candidates) else None
    return Question(mention.position, list(_anaphor(sentence, memory, mention)), options, pool)


def _likely_members(candidates: Sequence[Candidate], probabilities: Sequence[float]) -> Candidate:
    """Those who more likely than not are in a group, over all the sets of people that it may be."""
    chances: defaultdict[DiscourseEntity, float] = defaultdict(float)
    for candidate, probability in zip(candidates, probabilities, strict=True):
        for one in candidate if len(candidate) > 1 or candidate[0].kind is EntityKind.PERSON else ():
            chances[one] += probability
    return tuple(one for one, chance in chances.items() if chance > _EVEN)


def _anaphor(sentence: Sentence, memory: Memory, mention: EntityMention) -> Iterator[str]:
    number, word = mention.position
    yield from (f"is={mention.wording}", f"is.role={mention.role}", f"is.sentence={bucket(number)}")
    yield from (f"is.index={bucket(word.index)}", f"is.xpos={word.xpos}", f"is.kind={word.kind}")
    yield f"is.governor={governor(sentence, word)}"
    if mention.wording is Wording.PRONOUN:
        yield f"is.pronoun={'he' if mention.lemma == 'she' else mention.lemma}"
        if word.text.lower().endswith(("self", "selves")):
            yield "is.reflexive"
    elif mention.name:
        yield from (f"is.parts={min(len(mention.name.parts), 4)}", f"is.titled={bool(mention.name.titles)}")
        first, end = mention.name.words.start, mention.name.words.stop
        yield f"is.after={sentence.words[first - 1].lemma if first else ''}"
        yield f"is.before={sentence.words[end].lemma if end < len(sentence.words) else ''}"
    else:
        yield from (f"is.noun={mention.lemma}", f"is.determiner={determiner(sentence, word)}")
        yield f"is.modifiers={min(len(mention.modifiers), 2)}"
        yield from (
            f"is.{name}" for name in ("companies", "collectives", "titles") if word.lemma in PEOPLE[name]
        )
        yield from sorted(
            {f"is.with={child.relation}" for child in sentence.children(word, "nmod", "acl", "conj")}
        )
    flags = {
        "is.quoted": mention.quoted,
        "is.bracketed": _is_bracketed(sentence, word),
        "is.headed": memory.title,
    }
    yield from compress(flags, flags.values())


def _antecedent(sentence: Sentence, memory: Memory, mention: EntityMention) -> list[str]:
    """What a mention is like, whichever anaphor asks."""
    word = mention.position.word
    if (key := (word.start, mention.wording)) in memory.features:
        return memory.features[key]
    if len(memory.features) > _REMEMBERED:
        memory.features.clear()
    flags = {
        "quoted": mention.quoted,
        "possessed": mention.possessor,
        "listed": is_listed(sentence, word),
        "bracketed": _is_bracketed(sentence, word),
    }
    features = memory.features[key] = [
        f"wording={mention.wording}",
        f"role={mention.role}",
        f"governor={governor(sentence, word)}",
        f"case={sentence.preposition(word)}",
        *compress(flags, flags.values()),
    ]
    return features


def _salience(
    memory: Memory, mention: EntityMention, referent: DiscourseEntity, nearest: EntityMention
) -> list[str]:
    number = mention.position.number
    features = [
        f"kind={referent.kind}",
        f"named={referent.named}",
        f"back={bucket(number - nearest.position.number)}",
        f"mentions={bucket(len(referent.mentions))}",
        f"subjects={bucket(referent.subjects)}",
        f"opened={bucket(referent.mentions[0].position.number)}",
    ]
    if referent.anchor:
        features += f"anchor={referent.anchor.wording}", f"anchor.role={referent.anchor.role}"
    for one in referent.latest():
        if (back := number - one.position.number) <= 2 and (
            near := f"{back}back.role={one.role}"
        ) not in features:
            features.append(near)
    flags = {
        "title": referent is memory.title,
        "first": referent is memory.first,
        "protagonist": referent is memory.protagonist,
        "last.meant": referent is memory.last_meant.get(mention.lemma),
        "members": referent.members,
        "possessor": referent is mention.possessor,
    }
    features += compress(flags, flags.values())
    return features


def _agreement(mention: EntityMention, referent: DiscourseEntity) -> Iterator[str]:
    """Gender, number, and the words that the two share."""
    name, lemmas = mention.name, referent.lemmas
    gender = (name.gender or name.usual_gender) if name else gender_of(mention.lemma)
    male, female = lemmas.get("he", 0), lemmas.get("she", 0)
    if gender:
        usual = referent.usual_gender
        same, opposite = (male, female) if gender == "male" else (female, male)
        yield f"pronouns.same={bucket(min(same, 4))}"
        yield f"pronouns.other={min(opposite, 2)}"
        yield f"gender={referent.gender and referent.gender == gender}"
        yield f"usual.gender={usual and usual == gender}"
        if not (same or opposite or referent.gender or usual):
            yield f"unknown.{gender}"
    else:
        yield f"pronouns={bucket(min(male + female, 4))}"
    for pronoun in ("it", "they"):
        if pronoun in lemmas:
            yield f"called.{pronoun}"
    if referent.anchor and referent.anchor.wording is Wording.NOUN:
        yield f"noun={referent.anchor.lemma}"
        yield f"xpos={referent.anchor.position.word.xpos}"
    if name:
        yield from sorted({feature for other in referent.names for feature in _likeness(name, other)})
        if not lemmas.keys().isdisjoint(name.titles):
            yield "same.noun"
    elif mention.wording is Wording.NOUN:
        if mention.lemma in lemmas or any(mention.lemma in one.titles + one.parts for one in referent.names):
            yield "same.noun"
        for other in [one for one in referent.latest() if one.lemma == mention.lemma][-1:]:
            yield f"same.number={other.position.word.xpos == mention.position.word.xpos}"
            yield f"modifiers={mention.modifiers <= other.modifiers},{bool(other.modifiers)}"
            if mention.possessor and other.possessor:
                yield f"same.possessor={mention.possessor is other.possessor}"


def _likeness(name: ProperName, other: ProperName) -> Iterator[str]:
    parts, others = set(name.parts), set(other.parts)
    flags = {
        "name.shorter": name.shortens(other),
        "name.longer": other.shortens(name),
        "name.within": parts <= others,
        "name.around": parts >= others,
        "name.shares": not parts.isdisjoint(others),
        "name.first": name.parts[0] == other.parts[0],
        "name.last": name.parts[-1] == other.parts[-1],
        "name.first.similar": are_alike(name.parts[0], other.parts[0], _SIMILAR),
        "name.last.similar": are_alike(name.parts[-1], other.parts[-1], _SIMILAR),
        "name.initial": name.parts[0][0] == other.parts[0][0],
        "name.suffix": name.suffix != other.suffix,
        "name.single": len(other.parts) == 1,
    }
    return compress(flags, flags.values())


def _syntax(
    sentence: Sentence, mention: EntityMention, referent: DiscourseEntity, nearest: EntityMention
) -> Iterator[str]:
    """How the mentions in the anaphor's own sentence stand to it."""
    (number, other), word = nearest.position, mention.position.word
    yield f"words={bucket(abs(word.index - other.index))}"
    ancestors = list(sentence.ancestors(word))
    above = {one.index: depth for depth, one in enumerate(ancestors)}
    for one in [each.position.word for each in referent.latest() if each.position.number == number]:
        if one.head == word.head:
            yield f"sibling={one.relation}"
        elif one.index in above:
            yield f"above={min(above[one.index], 3)}"
        elif one.head in above:
            yield f"commands={min(above[one.head], 3)},{one.relation == 'nsubj'}"
        elif sentence.dominates(word, one):
            yield "below"
    for branch in (word, *ancestors):
        if branch.head == other.head:
            yield f"branch={branch.relation},{other.index > word.index}"


def _company(
    sentences: Sequence[Sentence],
    first: DiscourseEntity,
    others: Sequence[DiscourseEntity],
    known: dict[DiscourseEntity, list[str]],
) -> list[str]:
    """What the second of several people is like, and what ties them to the first."""
    salient = ("rank", "back", "role", "named", "noun", "governor", "case", "mentions", "possess", "sibling")
    features = [f"company={min(len(others), 2)}"]
    features += [f"second.{one}" for one in known[others[0]] if one.startswith(salient)]
    ties = set()
    for one in first.latest():
        for other in (each for each in others[0].latest() if each.position.number == one.position.number):
            sentence = sentences[one.position.number]
            left, right = (first_conjunct(sentence, each.position.word) for each in (one, other))
            ties.add(
                "tie=list" if left is right else "tie=verb" if left.head == right.head else "tie=sentence"
            )
            if one.possessor is others[0] or other.possessor is first:
                ties.add("tie=possessor")
    return [*features, *sorted(ties)]


def _is_bracketed(sentence: Sentence, word: Word) -> bool:
    for one in reversed(sentence.words[: word.index]):
        if one.text in {"(", ")"}:
            return one.text == "("
    return False

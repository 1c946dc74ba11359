"""The labels that a verb's meaning gives its patient: who is jailed at a place was not there before."""

from spatialkg.extract.annotation import Certainty
from spatialkg.extract.locations.candidates import Candidate, noun_phrase, prepositions_of
from spatialkg.extract.syntax import Sentence
from spatialkg.files.data import read_toml

__all__ = ["entailed_labels"]

_CLASSES = read_toml(__package__, "verbs.toml").values()
_PASSING = (Certainty.PROB_NO, Certainty.PROB_YES, Certainty.PROB_NO)
_BY_VERB = {verb: each for each in _CLASSES for verb in each["verbs"].split()}


def entailed_labels(sentence: Sentence, candidate: Candidate) -> list[Certainty] | None:
    """The labels for each anchor: for the patient of a listed verb at its place, and for a way "via"."""
    verb, entity, place = candidate.event, candidate.entity, candidate.place
    negated = any(child.lemma in ("not", "never", "no") for child in sentence.children(verb, "advmod"))
    if "via" in prepositions_of(sentence, place) and not negated:
        return list(_PASSING)
    if (
        not (meaning := _BY_VERB.get(verb.lemma))
        or verb.upos != "VERB"
        or entity.kind in ("event", "abstract")
    ):
        return None
    patient = sentence.words[entity.head] if entity.relation == "conj" else entity
    passive = verb.xpos == "VBN" and not sentence.children(verb, "obj")
    undergoes = (patient.head == verb.index and patient.deprel in ("obj", "nsubj:pass")) or (
        passive and verb.relation == "acl" and verb.head == patient.index
    )
    first, end = noun_phrase(sentence, place)
    nouns = {word.lemma for word in sentence.words[first:end]}
    fitting = "places" not in meaning or not nouns.isdisjoint(meaning["places"].split())
    here = place.head in (verb.index, patient.index) and prepositions_of(sentence, place) & {"in", "at", "on"}
    if undergoes and here and fitting and not negated:
        return [Certainty(label) for label in meaning["labels"].split()]
    return None

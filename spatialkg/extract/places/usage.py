"""The signs, in a sentence's tree, that a word is used for a place."""

from collections.abc import Container

from spatialkg.extract.lang import en
from spatialkg.extract.syntax import Sentence, Word

__all__ = ["is_placed"]

_LISTS = en.word_lists("mentions")
_STANDING = _LISTS["lying"] | {"be", "stand"}


def is_placed(sentence: Sentence, word: Word, places: Container[int], plainly: bool = True) -> bool:
    """Whether the sentence sets ``word`` off from one of ``places``, or, ``plainly``, in one."""
    phrases = sentence.children(word, "nmod", "advmod")
    if word.relation == "obj":  # In "found a wreck 5 km east of Bari" the tree gives the offset to the verb.
        verb = sentence.words[word.head]
        offsets = sentence.children(verb, "advmod")
        phrases = [*phrases, *(one for one in offsets if sentence.subtree(one)[0].index == word.index + 1)]
    if word.relation == "nsubj" and (predicate := sentence.parent(word)):
        if sentence.children(predicate, "cop"):
            phrases = [*phrases, predicate]
        elif predicate.lemma in _STANDING:
            phrases = [*phrases, *sentence.children(predicate, "obl", "advmod")]
    for phrase in phrases:
        if phrase.lemma in _LISTS["offsets"]:
            if any(child.index in places for child in sentence.children(phrase, "obl", "nmod")):
                return True
        elif phrase.index in places:
            preposition = sentence.preposition(phrase)
            if preposition in _LISTS["offsets"] or (plainly and preposition in _LISTS["locatives"]):
                return True
    return False

"""What the tree of one sentence says of a mention: its role, and which other word it describes."""

from spatialkg.extract.annotation import Span
from spatialkg.extract.clauses import subject_of
from spatialkg.extract.lang import en
from spatialkg.extract.syntax import Sentence, Word

__all__ = [
    "clause_subject",
    "described",
    "description",
    "determiner",
    "first_conjunct",
    "governor",
    "is_listed",
    "is_relative",
    "modifiers",
    "relative_head",
    "role",
    "stands_alone",
]

_WORDS = en.word_lists("people")
_RELATIVES = ("who", "whom", "whose", "which", "that")
_NONE = frozenset[str]()


def first_conjunct(sentence: Sentence, word: Word) -> Word:
    """The word that stands in the tree for a list of which ``word`` is a member."""
    while word.relation == "conj":
        word = sentence.words[word.head]
    return word


def is_listed(sentence: Sentence, word: Word) -> bool:
    """Whether a word is a member of a list."""
    return word.relation == "conj" or bool(sentence.children(word, "conj"))


def role(sentence: Sentence, word: Word) -> str:
    """A mention's grammatical role: its list's relation, and "main" for the subject of a main clause."""
    word = first_conjunct(sentence, word)
    if word.relation == "nsubj":
        return "main" if first_conjunct(sentence, sentence.words[word.head]).head < 0 else "nsubj"
    return word.deprel if word.deprel in ("nmod:poss", "obl:agent") else word.relation


def governor(sentence: Sentence, word: Word) -> str:
    """The lemma of the word on which a mention, or its list, depends."""
    parent = sentence.parent(first_conjunct(sentence, word))
    return parent.lemma if parent else ""


def clause_subject(sentence: Sentence, word: Word) -> Word | None:
    """The subject of the clause that a word completes, or whose predicate it is."""
    clauses = (
        one for one in (word, *sentence.ancestors(word)) if one.upos == "VERB" or _is_clause(sentence, one)
    )
    return next((subject_of(sentence, clause) for clause in clauses), None)


def determiner(sentence: Sentence, noun: Word) -> str:
    """How a noun is introduced: "possessed", "definite", "indefinite" or "bare"."""
    if sentence.children(noun, "nmod:poss"):
        return "possessed"
    lemmas = {child.lemma for child in sentence.children(noun, "det")}
    if lemmas & _WORDS["definite"] or noun.lemma == "both":
        return "definite"
    return "indefinite" if lemmas or sentence.children(noun, "nummod") else "bare"


def modifiers(sentence: Sentence, noun: Word) -> frozenset[str]:
    """The lemmas that tell a noun from others of its kind."""
    children = sentence.children(noun, "amod", "compound", "nummod", "nmod", "acl")
    return (
        frozenset([child.lemma for child in children if child.deprel != "nmod:poss"]) if children else _NONE
    )


def described(sentence: Sentence, noun: Word) -> Word | None:
    """What a noun describes in "Ann, a nurse", "a nurse, Ann", "Ann is a nurse" or "became mayor"."""
    for child in sentence.children(noun, "appos"):
        if child.upos == "PROPN" and noun.upos != "PROPN":
            return child
    first = noun if _is_clause(sentence, noun) else first_conjunct(sentence, noun)
    parent = sentence.parent(first)
    if first.relation == "appos" or first.deprel == "nmod:desc":
        return parent if first is noun or determiner(sentence, noun) != "possessed" else None
    if sentence.children(first, "cop"):
        denied = any(child.lemma in ("not", "never", "no") for child in sentence.children(first))
        return None if denied or sentence.preposition(first) else subject_of(sentence, first)
    if parent is None:
        return None
    if noun.relation == "nsubj" and parent.upos == "PROPN" and sentence.children(parent, "cop"):
        return None if sentence.preposition(parent) else parent  # "His father was John Hill".
    is_complement = first.relation == "xcomp" or sentence.preposition(first) == "as"
    if is_complement and parent.lemma in _WORDS["equating"]:
        return next(iter(sentence.children(parent, "obj")), None) or subject_of(sentence, parent)
    return None


def _is_clause(sentence: Sentence, word: Word) -> bool:
    return bool(sentence.children(word, "cop", "nsubj"))


def stands_alone(sentence: Sentence, name: Word) -> bool:
    """Whether a name is a subject that is not introduced as someone's, as "his father John Hill" is."""
    phrase = (name, *sentence.children(name, "appos", "nmod:desc", "compound"))
    return name.relation == "nsubj" and not any(sentence.children(word, "nmod:poss") for word in phrase)


def is_relative(word: Word) -> bool:
    """Whether a word may be a relative pronoun."""
    return word.xpos in ("WP", "WP$", "WDT") and word.text.lower() in _RELATIVES


def relative_head(sentence: Sentence, pronoun: Word) -> Word | None:
    """The noun that a relative pronoun stands for."""
    clauses = (word for word in sentence.ancestors(pronoun) if word.deprel == "acl:relcl")
    return next((sentence.parent(clause) for clause in clauses if clause.head < pronoun.index), None)


def description(text: str, sentence: Sentence, head: Word) -> Span:
    """A common noun with the words that classify it: "FBI agents" of "the two young FBI agents"."""
    first = head
    for child in reversed(sentence.children(head, "compound", "amod")):
        classifies = child.relation == "compound" or (child.text[0].isupper() and child.index > 0)
        if classifies and (words := sentence.subtree(child))[-1].index == first.index - 1:
            counted = any(word.upos in ("NUM", "CCONJ") or word.text[0] in "0123456789," for word in words)
            first = first if counted else words[0]
    while first.index > 1 and _is_hyphenated(*sentence.words[first.index - 2 : first.index + 1]):
        first = sentence.words[first.index - 2]
    return Span.of(text, first.start, head.end)


def _is_hyphenated(left: Word, middle: Word, right: Word) -> bool:
    return middle.text == "-" and left.end == middle.start and middle.end == right.start

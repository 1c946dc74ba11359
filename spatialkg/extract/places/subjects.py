"""Whether "X is in Y" locates a place or a person. One sentence often cannot tell, but the mentions can."""

from dataclasses import replace

from spatialkg.extract.analysis import Analysis, EventScores, sure_tie
from spatialkg.extract.annotation import Form
from spatialkg.extract.draft import Draft
from spatialkg.extract.labels import EventStance, LinkStance, Role, Tie
from spatialkg.extract.places.index import MentionIndex
from spatialkg.extract.syntax import Word

__all__ = ["settle_subjects"]

_LINK_STANCES = {
    EventStance.DENIED: LinkStance.DENIED,
    EventStance.IMAGINED: LinkStance.IMAGINED,
    EventStance.PLANNED: LinkStance.IMAGINED,
}
_EVEN = 0.5


def settle_subjects(draft: Draft) -> Draft:
    """Revise ``analyses``: a place's being somewhere is a link, and a person's is an event."""
    places, index = draft.annotation.places, MentionIndex(draft.annotation.places, draft.sentences)
    analyses = list(draft.analyses)
    for number, sentence in enumerate(draft.sentences):
        for event in [one for one in analyses[number].events if sentence.at(one.word).lemma == "be"]:
            for subject in _filling(event, Role.PARTICIPANT):
                mention = index.at(number, word := sentence.at(subject))
                if mention is None:
                    analyses[number] = _as_event(analyses[number], event, word)
                elif places[mention].form is Form.NAM and places[mention].type != "VEHICLE":
                    analyses[number] = _as_link(analyses[number], event, subject)
    return replace(draft, analyses=tuple(analyses))


def _filling(event: EventScores, role: Role) -> list[int]:
    return [word for word, chances in event.roles.items() if chances[role] > _EVEN]


def _linked(analysis: Analysis, figure: int) -> float:
    return max((float(ties[Tie.IN]) for one, _, ties, _ in analysis.ties if one == figure), default=0.0)


def _as_event(analysis: Analysis, event: EventScores, subject: Word) -> Analysis:
    if subject.upos != "PROPN" or subject.kind != "person":
        return analysis
    surer = replace(event, chance=min(event.chance + _linked(analysis, subject.start), 1.0))
    events = tuple(surer if one.word == event.word else one for one in analysis.events)
    return replace(
        analysis, events=events, ties=tuple(row for row in analysis.ties if row[0] != subject.start)
    )


def _as_link(analysis: Analysis, event: EventScores, subject: int) -> Analysis:
    chance = min(event.chance + _linked(analysis, subject), 1.0)
    stance = _LINK_STANCES.get(EventStance(int(event.stances.argmax())), LinkStance.ASSERTED)
    grounds = _filling(event, Role.AT)
    if stance is LinkStance.ASSERTED:  # To the event head, a belief is only a report.
        own = (row[3] for row in analysis.ties if row[0] == subject and row[1] in grounds)
        stance = next((LinkStance(int(stances.argmax())) for stances in own), stance)
    kept = (row for row in analysis.ties if row[0] != subject or row[1] not in grounds)
    return replace(
        analysis,
        events=tuple(one for one in analysis.events if one.word != event.word),
        ties=(*kept, *(sure_tie(subject, ground, Tie.IN, chance, stance) for ground in grounds)),
    )

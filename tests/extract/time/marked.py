"""Texts in which a mark before a word says what an event's reader would point at.

`*` marks the event, `@` when it happens, `>` when it starts and `<` when it ends. An event with none of the
last three follows the occasion last dated. All marks are in one sentence.
"""

import re
from dataclasses import replace
from datetime import datetime

from spatialkg.extract.annotation import Document
from spatialkg.extract.model.language_model import shipped_model
from spatialkg.extract.model.segmentation import split_sentences
from spatialkg.extract.syntax import Sentence, word_at
from spatialkg.extract.time.timing import Timing
from spatialkg.extract.zones import find_zones


def period_of(marked, date=None):
    text = re.sub(r"[*@><]", "", marked)
    document = Document("a", text, date=date)
    document = replace(document, zones=find_zones(document))
    sentences = [Sentence(shipped_model().encode(words).analysis.words) for words in split_sentences(text)]
    words = {mark: [] for mark in "*@><"}
    for count, mark in enumerate(re.finditer(r"[*@><]", marked)):
        number, word = word_at(sentences, mark.start() - count)
        words[mark[0]].append(word)
    sentence = sentences[number]
    event, *pointers = words.values()
    root = next(word for word in sentence.words if word.head < 0)
    time = Timing(document, sentences).of_event(sentence, (*event, root)[0], *pointers, not any(pointers))
    return time.period if time and time.basis is None else None


def shown(period):
    """The first and the last year, month, day or minute of a period: "2021-05", "1914/1918", "1990/"."""
    if period is None:
        return None
    ends = [moment for moment in (period.start, period.end) if moment and moment != datetime.max]
    digits = {"year": 4, "month": 7}.get(period.granularity, 10)
    if any(moment.hour or moment.minute for moment in ends) or period.granularity in ("hour", "minute"):
        digits = 16
    last = period.end and (period.end if digits == 16 else period.end - datetime.resolution)
    first, last = (moment.isoformat(" ")[:digits] if moment else "" for moment in (period.start, last))
    return (
        first
        if first == last or (period.granularity in ("hour", "minute") and first and last)
        else f"{first}/{last}"
    )


def dated(marked, date=None):
    return shown(period_of(marked, date))

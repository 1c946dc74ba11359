"""From readings to annotations, in this process or another, with one document's fault costing no other."""

import pickle
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from threading import Lock
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from spatialkg.errors import DocumentError, InputError, SpatialKGError
from spatialkg.extract.annotation import Annotation
from spatialkg.extract.readers.completion import complete_markup, complete_mentions
from spatialkg.extract.readers.reading import Reading, Treatment

if TYPE_CHECKING:
    from spatialkg.extract.tagger import Tagger

__all__ = ["Work", "annotate", "is_portable", "tag_readings", "work_elsewhere"]

R = TypeVar("R")
Work: TypeAlias = Callable[["Tagger", Sequence[Reading]], Sequence[R | InputError]]
"""Gives a result for each reading, or the error that refuses it."""

_LOADING = Lock()


def annotate(tagger: "Tagger", reading: Reading) -> Annotation:
    """The annotation of one reading."""
    given, treatment = reading.given, reading.treatment
    if given and treatment is Treatment.VERBATIM:
        return given
    if given and treatment is Treatment.MARKUP:
        return complete_markup(tagger, given)
    if given and treatment is Treatment.MENTIONS:
        return complete_mentions(tagger, given)
    if given and treatment is Treatment.PLACES and not given.places:
        return given
    if given and treatment is Treatment.LOCATIONS and not given.locations:
        return replace(tagger.annotate(reading.document), locations=())
    return tagger.annotate(reading.document, given=given, sentences=reading.sentences)


def tag_readings(tagger: "Tagger", readings: Sequence[Reading]) -> list[Annotation | InputError]:
    """Each reading's annotation, or the error that refuses it."""
    if len(readings) > 1 and is_portable(tagger) and not any(one.given or one.sentences for one in readings):
        with suppress(Exception):  # One by one, the fault is laid to its document.
            return [*tagger.annotate_many([one.document for one in readings])]
    return [_tag_reading(tagger, one) for one in readings]


def _tag_reading(tagger: "Tagger", reading: Reading) -> Annotation | InputError:
    try:
        return annotate(tagger, reading)
    except InputError as error:
        return error if error.source else InputError(error.cause, reading.document.id)
    except SpatialKGError:
        raise
    except Exception as error:
        return DocumentError(error, reading.document.id)


def is_portable(tagger: "Tagger") -> bool:
    """Whether a copy made from its options does the same, and is light. Stanza uses every core by itself."""
    from spatialkg.extract.tagger import Tagger

    return type(tagger) is Tagger and tagger.options["parser"] == "default"


def work_elsewhere(
    work: Work[R], pickled_tagger: bytes, fingerprint: str, readings: Sequence[Reading]
) -> Sequence[R | InputError]:
    """``work`` in another process. A pickled tagger is only its options."""
    with _LOADING:
        tagger = _unpickled(pickled_tagger)
    if tagger.fingerprint != fingerprint:
        raise SpatialKGError("a worker has another version of spatialkg, or of a model or gazetteer")
    return work(tagger, readings)


@lru_cache(2)
def _unpickled(pickled_tagger: bytes) -> "Tagger":
    tagger: Tagger = pickle.loads(pickled_tagger)
    return tagger

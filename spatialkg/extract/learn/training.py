"""Training all of a user's models from annotated documents."""

from collections.abc import Callable, Collection, Iterator, Sequence
from enum import StrEnum
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Annotation, Form
from spatialkg.extract.classifiers.place_tagger import examples
from spatialkg.extract.grounding.training import fit
from spatialkg.extract.languages import ENGLISH, language_by_script, primary_language
from spatialkg.extract.learn.adaptation import Method, adapt, fit_crf
from spatialkg.extract.trained import ModelFolder, units_of
from spatialkg.gazetteer import Gazetteer

__all__ = ["Trainable", "train"]


class Trainable(StrEnum):
    """What can be trained."""

    PLACES = "places"
    GROUNDING = "grounding"
    LOCATIONS = "locations"


def train(
    annotations: Sequence[Annotation],
    folder: Path | str,
    *,
    parts: Collection[Trainable | str] = (),
    source: Sequence[Annotation] = (),
    method: Method | str = Method.MERGE,
    language: str | None = None,
    gazetteer: Gazetteer | None = None,
    report: Callable[[str], object] = lambda message: None,
) -> list[Path]:
    """Fit models, save them in ``folder`` for ``Tagger(model=folder)``, and return their files.

    Without ``parts``, each part that the annotations can teach is trained; one that is asked for and
    cannot be raises ``InputError``. ``source`` is data from another domain, which the place tagger uses
    by ``method``. No file in ``folder`` changes until every model has been fitted.
    """
    folder, gazetteer = Path(folder), gazetteer or Gazetteer()
    code = primary_language(language) if language else None

    def language_of(annotation: Annotation) -> str:
        return code or language_by_script(annotation.document.text)

    english = [one for one in annotations if language_of(one) == ENGLISH]
    trainers: dict[Trainable, Callable[[ModelFolder], Iterator[str]]] = {
        Trainable.PLACES: partial(_places, annotations, source, Method(method), language_of, gazetteer),
        Trainable.GROUNDING: partial(_grounding, annotations, gazetteer),
        Trainable.LOCATIONS: partial(_locations, english),
    }
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".training") as scratch:
        for part in dict.fromkeys(map(Trainable, parts or Trainable)):
            try:
                for message in trainers[part](ModelFolder(Path(scratch))):
                    report(f"{part}: {message}")
            except InputError as error:
                if parts:
                    raise
                report(f"{part}: not trained, because {error}")
        if not (files := sorted(Path(scratch).iterdir())):
            raise InputError("the documents have no places or locations to learn from")
        return [file.replace(folder / file.name) for file in files]


def _places(
    target: Sequence[Annotation],
    source: Sequence[Annotation],
    method: Method,
    language_of: Callable[[Annotation], str],
    gazetteer: Gazetteer,
    folder: ModelFolder,
) -> Iterator[str]:
    languages = sorted({language_of(one) for one in target if one.places})
    if not languages:
        raise InputError("no document has a marked place")
    for language in languages:
        own, other = ([one for one in side if language_of(one) == language] for side in (target, source))
        forms = [place.form for one in own for place in one.places]
        yield (
            f"fitting a CRF for {language!r} to {forms.count(Form.NAM):,} named and "
            f"{forms.count(Form.NOM):,} nominal places in {len(own):,} documents"
            + (f", with {len(other):,} source documents" if other else "")
        )
        units = units_of(language, gazetteer)
        taught = examples(own, units)
        crf = adapt(examples(other, units), taught, method) if other else fit_crf(taught)
        crf.save(folder.places(language))


def _grounding(annotations: Sequence[Annotation], gazetteer: Gazetteer, folder: ModelFolder) -> Iterator[str]:
    fit(annotations, gazetteer).save(folder.grounding)
    yield "adapted the shipped disambiguator"


def _locations(annotations: Sequence[Annotation], folder: ModelFolder) -> Iterator[str]:
    if not (count := sum(len(one.locations) for one in annotations)):
        raise InputError("no English document has a location")
    from spatialkg.extract.classifiers.paper import labelled_pairs
    from spatialkg.extract.learn.tuning import PAIRS, fit_svm
    from spatialkg.extract.model.language_model import LanguageModel

    PAIRS.check(count)
    yield f"fitting an SVM to {count:,} pairs"
    model = LanguageModel()
    svm = fit_svm([pairs for one in annotations if one.locations for pairs in labelled_pairs(model, one)])
    svm.save(folder.locations)
    yield f"C = {svm.c:g}, gamma = {svm.gamma:.2g}, cross-validated accuracy {svm.accuracy:.2f}"

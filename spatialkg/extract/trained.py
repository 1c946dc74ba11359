"""The models that ``spatialkg train`` saves in a folder, and tagging with them."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Document
from spatialkg.extract.classifiers.crf import CRF
from spatialkg.extract.classifiers.place_tagger import CRFUnits, find_places
from spatialkg.extract.classifiers.words import WordUnits
from spatialkg.extract.draft import Mentions
from spatialkg.extract.languages import MANDARIN
from spatialkg.gazetteer import Gazetteer

__all__ = ["ModelFolder", "TrainedTaggers", "units_of"]


@dataclass(frozen=True, slots=True)
class ModelFolder:
    """Each of its files may be absent, and the shipped model then does that job."""

    path: Path

    def places(self, language: str) -> Path:
        """The CRF for a language."""
        return self.path / f"places.{language}.json"

    @property
    def grounding(self) -> Path:
        """The disambiguator."""
        return self.path / "grounding.json"

    @property
    def locations(self) -> Path:
        """The SVM."""
        return self.path / "locations.npz"


def units_of(language: str, gazetteer: Gazetteer) -> CRFUnits:
    """What a CRF for ``language`` tags: characters in Mandarin, and otherwise words."""
    if language != MANDARIN:
        return WordUnits(gazetteer)
    from spatialkg.extract.mandarin.characters import CharacterUnits

    return CharacterUnits(gazetteer)


class TrainedTaggers:
    """The CRFs of a folder. Raises ``InputError`` if it holds no model, or a damaged CRF."""

    def __init__(self, path: Path, gazetteer: Gazetteer) -> None:
        self.folder = ModelFolder(path)
        crfs = {file.name.split(".")[1]: file for file in sorted(path.glob(self.folder.places("*").name))}
        files = [
            file for file in (*crfs.values(), self.folder.grounding, self.folder.locations) if file.exists()
        ]
        if not files:
            raise InputError("it holds no model saved by 'spatialkg train'", path)
        self.digest = " ".join(f"{file.name} {sha256(file.read_bytes()).hexdigest()}" for file in files)
        self._taggers = {code: (CRF.load(file), units_of(code, gazetteer)) for code, file in crfs.items()}

    def find(self, document: Document, language: str) -> Mentions | None:
        """The places of ``document``; None if there is no CRF for its language."""
        return find_places(*self._taggers[language], document) if language in self._taggers else None

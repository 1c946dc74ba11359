import os
from pathlib import Path

import pytest

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Document
from spatialkg.extract.readers import Reading, parallel
from spatialkg.extract.readers.parallel import LocalWorkers, annotate_all
from spatialkg.extract.readers.worker import Worker
from spatialkg.extract.tagger import Tagger

EXAMPLES = Path(__file__).parents[3] / "examples" / "texts"


class Fatal(str):
    """A text that ends the process to which it is sent."""

    def __reduce__(self):
        return os._exit, (1,)


def readings(*texts):
    return [Reading(Document(str(number), text)) for number, text in enumerate(texts)]


@pytest.fixture
def one_process(monkeypatch):
    """Makes the least text worth a process."""
    monkeypatch.setattr(parallel, "_ON_THREADS", 0)
    real = LocalWorkers.__init__

    def busy_here(self, jobs):
        real(self, jobs)
        self._busy_here = 1

    monkeypatch.setattr(LocalWorkers, "__init__", busy_here)


def test_a_process_tags_as_a_thread_does_and_its_death_costs_one_document(one_process):
    tagger = Tagger()
    fatal, sound = readings(Fatal("Ann is in Lima."), "Ann flew from Lima to Cusco on 3 May 2020.")
    refusal, tagged = annotate_all(tagger, [fatal, sound], jobs=1)
    assert isinstance(refusal, InputError)
    assert str(refusal) == "0: every worker that tried to tag it died"
    assert tagged == tagger.annotate(sound.document)


def test_documents_are_tagged_together_as_they_are_alone(tagger):
    texts = [path.read_text(encoding="utf-8") for path in sorted(EXAMPLES.iterdir())]
    texts += [
        "",
        "Lima",
        "北京在中国。",
        "Le train est parti de Lyon hier soir, et il est arrivé à Paris ce matin.",
    ]
    alone = [tagger.annotate(one.document) for one in readings(*texts)]
    assert tagger.annotate_many([one.document for one in readings(*texts)]) == alone
    assert list(annotate_all(tagger, [*readings(*texts), "other"], jobs=2)) == [*alone, "other"]


def test_long_input_is_shared_with_a_process(tagger, monkeypatch):
    monkeypatch.setattr(parallel, "_ON_THREADS", 0)
    monkeypatch.setattr(parallel, "_BATCH", 1)
    notes = readings(*[f"Ann flew from Lima to Cusco in {1900 + year}." for year in range(60)])
    started = []
    monkeypatch.setattr(parallel, "Worker", lambda: started.append(Worker()) or started[-1])
    assert list(annotate_all(tagger, notes, jobs=2)) == [tagger.annotate(one.document) for one in notes]
    assert len(started) == 1


def test_little_text_starts_no_process():
    tagged = annotate_all(Tagger(), readings(*[Fatal("Ann is in Lima.")] * 9), jobs=4)
    assert [one.places[0].country for one in tagged] == ["PE"] * 9


def test_a_subclass_of_the_tagger_stays_in_this_process(one_process):
    class Own(Tagger):
        def annotate(self, document, **given):
            return os.getpid()

    assert list(annotate_all(Own(), readings("Lima", "Cusco"), jobs=3)) == [os.getpid()] * 2


def test_a_long_document_is_tagged_alike_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr(parallel, "_LONG", 0)
    monkeypatch.setattr("spatialkg.extract.model.parsing._PACK", 20)
    towns = ["Lima", "Cusco", "Quito", "Bogota", "Caracas"]
    diary = readings(" ".join(f"In {1950 + year} Ann moved to {towns[year % 5]}." for year in range(50)))
    [alone], [shared] = (annotate_all(Tagger(), diary, jobs=jobs) for jobs in (1, 4))
    assert len(alone.events) == 50
    assert shared == alone

import re

import pytest

from spatialkg.extract.annotation import Annotation, Document
from spatialkg.extract.coreference.cast import Cast
from spatialkg.extract.draft import Draft
from spatialkg.extract.syntax import word_at
from spatialkg.extract.zones import find_zones


@pytest.fixture
def read(tagger):
    """Gives the draft of a text once its places are found, and the sentence and word that follow a "^"."""

    def read(marked, narrator=None):
        text = marked.replace("^", "")
        annotation = Annotation(Document("a", text, zones=find_zones(Document("a", text)), narrator=narrator))
        draft = Draft(annotation, annotation, "en")
        for name in ("parse", "names", "places"):
            draft = tagger.stages()[name](draft)
        if not (mark := re.search(r"\^", marked)):
            return draft, None, None
        number, word = word_at(draft.sentences, mark.start())
        return draft, draft.sentences[number], word

    return read


@pytest.fixture
def who(read):
    """Gives the entities that the marked word refers to."""

    def who(marked, narrator=None):
        draft, sentence, word = read(marked, narrator)
        return [referent.entity() for referent in Cast(draft).of(sentence, word)]

    return who

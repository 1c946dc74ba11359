"""Classes of characters that are used alike, from the input embeddings of multilingual BERT."""

from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from spatialkg.extract.mandarin.script import simplified

__all__ = ["cluster"]

ENCODER = "google-bert/bert-base-multilingual-cased"
SIZES = (40, 100, 250, 600)


def cluster() -> dict[str, list[int]]:
    """Each simplified character's class in each of several clusterings, the coarsest first."""
    pieces = Path(hf_hub_download(ENCODER, "vocab.txt")).read_text(encoding="utf-8").split("\n")
    with safe_open(hf_hub_download(ENCODER, "model.safetensors"), "np") as weights:
        embeddings = weights.get_tensor("bert.embeddings.word_embeddings.weight")
    rows = {
        piece: row
        for row, piece in enumerate(pieces)
        if len(piece) == 1 and "\u3400" <= piece < "\ua000" and simplified(piece) == piece
    }
    vectors = embeddings[list(rows.values())]
    vectors = normalize(PCA(128, random_state=0).fit_transform(normalize(vectors - vectors.mean(axis=0))))
    classes = [KMeans(size, n_init=2, random_state=0).fit_predict(vectors) for size in SIZES]
    return dict(zip(rows, np.transpose(classes).tolist(), strict=True))

"""Train the shipped SVM on the ARGM-LOC pairs of DATA/locations, parsed by the shipped language model."""

import argparse
from pathlib import Path

from spatialkg.extract.classifiers import SHIPPED_SVM
from spatialkg.extract.classifiers.paper import labelled_pairs
from spatialkg.extract.classifiers.svm import SVM
from spatialkg.extract.formats.jsonl import from_json
from spatialkg.extract.learn.tuning import fit_svm
from spatialkg.extract.model.language_model import LanguageModel
from training.paper.corpus import read_corpus


def train(data: Path) -> SVM:
    """The model, fitted as ``spatialkg train`` fits one."""
    model, annotations = LanguageModel(), map(from_json, read_corpus(data, "train"))
    return fit_svm([pairs for annotation in annotations for pairs in labelled_pairs(model, annotation)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m training.paper", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    train(parser.parse_args().data).save(SHIPPED_SVM)

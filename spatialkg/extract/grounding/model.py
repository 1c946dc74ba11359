"""The log-linear model: a weight for each feature in each round, saved as JSON."""

import json
import os
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path

import numpy as np

from spatialkg.errors import InputError
from spatialkg.extract.grounding.candidate_table import (
    FEATURES,
    OWN_FEATURES,
    CandidateTable,
    softmax_by_sense,
)
from spatialkg.extract.grounding.candidates import NOTHING, Column, Floats

__all__ = ["ROUNDS", "SHIPPED", "Model"]

SHIPPED = Path(__file__).with_name("weights.json")
ROUNDS = 3
"""The first round sees each name alone; each later one also sees the others, as the last round read them."""

_FORMAT = "spatialkg disambiguator 1"
_TEMPERATURE = 1.5
"""Flattens the first round, so that a cluster of obscure namesakes can find each other."""


@dataclass(frozen=True)
class Model:
    """The weights of each round, in the order of ``OWN_FEATURES`` for the first and ``FEATURES`` after."""

    weights: tuple[Floats, ...]

    @classmethod
    def load(cls, path: str | os.PathLike[str] = SHIPPED) -> "Model":
        """Read a saved model. Raises ``InputError`` for any other file."""
        try:
            saved = json.loads(Path(path).read_bytes())
            weights = tuple(
                np.array([named[name] for name in _names(at)], np.float32)
                for at, named in enumerate(saved["rounds"])
            )
            valid = saved["format"] == _FORMAT and len(weights) == ROUNDS
        except (ValueError, LookupError, TypeError, RecursionError):
            valid = False
        if not valid or not all(each.ndim == 1 and np.isfinite(each).all() for each in weights):
            raise InputError("not a disambiguator saved by this version of 'spatialkg train'", path)
        return cls(weights)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the weights by feature name."""
        rounds = [
            {name: round(float(weight), 4) for name, weight in zip(_names(at), weights, strict=True)}
            for at, weights in enumerate(self.weights)
        ]
        Path(path).write_text(
            json.dumps({"format": _FORMAT, "rounds": rounds}, indent=1) + "\n", encoding="utf-8"
        )

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the weights."""
        return sha256(np.concatenate(self.weights).tobytes()).hexdigest()[:16]

    def infer(self, table: CandidateTable, bonus: Floats | None = None) -> tuple[CandidateTable, Floats]:
        """The likeliest rows and their probabilities, after all rounds. ``bonus`` is added to scores."""
        bias = np.zeros(len(table.owners), np.float32) if bonus is None else bonus.copy()
        if any(given := [sense.given is not None for sense in table.senses]):
            bias[np.array(given)[table.owners] & (table.keys[:, Column.KIND] == NOTHING)] = -np.inf
        probabilities = softmax_by_sense(
            (table.own @ self.weights[0] + bias) / _TEMPERATURE, table.starts, table.owners
        )
        for weights in self.weights[1:]:
            probabilities = softmax_by_sense(
                table.features(probabilities) @ weights + bias, table.starts, table.owners
            )
            if not (kept := table.likeliest(probabilities)).all():
                table, bias, probabilities = table.only(kept), bias[kept], probabilities[kept]
        return table, probabilities


def _names(round_index: int) -> tuple[str, ...]:
    return FEATURES if round_index else OWN_FEATURES

"""How documents are read and tagged, as named values that a store can remember."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spatialkg.extract.readers import ReadOptions
    from spatialkg.extract.tagger import Tagger
    from spatialkg.kg.project import Project

__all__ = [
    "Options",
    "decoded",
    "encoded",
    "merged",
    "options_of",
    "read_options",
    "shared_tagger",
    "tagger_of",
    "tagging_part",
]

Options = Mapping[str, Any]
"""Fields of ``ReadOptions`` and of ``GroundingOptions``, and arguments of ``Tagger`` but for its gazetteer.

None stands for the default.
"""

_PATHS = ("model", "grounding_model")


def options_of(reading: "ReadOptions | Options | None", tagger: "Tagger | None" = None) -> dict[str, Any]:
    """What a caller has set: the fields of ``reading`` that are not defaults, and all of a tagger's."""
    from spatialkg.extract.grounding import GroundingOptions
    from spatialkg.extract.readers import ReadOptions

    options = {}
    if tagger:
        options = tagger.options
        grounding = asdict(options.pop("grounding") or GroundingOptions())
        options |= {"grounding_model": grounding.pop("model"), **grounding}
        del options["gazetteer"]
    if isinstance(reading, ReadOptions):
        default = asdict(ReadOptions())
        reading = {name: value for name, value in asdict(reading).items() if value != default[name]}
    options |= {
        name: tuple(value) if isinstance(value, list) else value for name, value in (reading or {}).items()
    }
    if options.get("date"):
        options["date"] = read_options(options).date
    return options


def merged(*layers: Options) -> dict[str, Any]:
    """Options, of which the later override the earlier."""
    values = {name: value for layer in layers for name, value in layer.items()}
    return {name: value for name, value in sorted(values.items()) if value is not None}


def tagging_part(options: Options) -> dict[str, Any]:
    """The options that bear on the tagger."""
    from spatialkg.extract.readers import ReadOptions

    reading = {field.name for field in fields(ReadOptions)}
    return {name: value for name, value in options.items() if name not in reading}


def read_options(options: Options) -> "ReadOptions":
    """The options that bear on the readers."""
    from spatialkg.extract.readers import FileKind, ReadOptions

    tagging = tagging_part(options)
    values = {name: value for name, value in merged(options).items() if name not in tagging}
    if "kind" in values:
        values["kind"] = FileKind(values["kind"])
    return ReadOptions(**values)


def tagger_of(options: Options, layers: Sequence[str | Path] = ()) -> "Tagger":
    """The tagger that some options describe, with some gazetteers."""
    from spatialkg.extract.grounding import GroundingOptions
    from spatialkg.extract.tagger import Tagger

    values = tagging_part(merged(options))
    names = {field.name for field in fields(GroundingOptions)} - {"model"}
    grounding = {name: values.pop(name) for name in names & values.keys()}
    grounding |= {"model": values.pop("grounding_model")} if "grounding_model" in values else {}
    return Tagger(gazetteer=layers, grounding=GroundingOptions(**grounding) if grounding else None, **values)


@lru_cache(2)
def shared_tagger(
    options: tuple[tuple[str, Any], ...], layers: tuple[Path, ...], fingerprint: str
) -> "Tagger":
    """What ``tagger_of`` gives, made once for as long as the gazetteers keep their ``fingerprint``."""
    return tagger_of(dict(options), layers)


def encoded(options: Options, project: "Project") -> dict[str, Any]:
    """Options as JSON values."""
    return {
        name: project.address(Path(value))
        if name in _PATHS
        else list(value)
        if isinstance(value, tuple)
        else value
        for name, value in merged(options).items()
        if name != "root"
    }


def decoded(values: Options, project: "Project") -> dict[str, Any]:
    """The inverse of ``encoded``."""
    return {
        name: project.locate(value) if name in _PATHS else tuple(value) if isinstance(value, list) else value
        for name, value in values.items()
    }

"""The layers of an annotation that SpatialML lacks, as elements with no text of their own."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote

from spatialkg.extract.formats.spatialml.attributes import OURS
from spatialkg.files.text import FORBIDDEN
from spatialkg.files.xml import Element, add

__all__ = ["LAYERS", "read_layers", "write_layers"]

LAYERS = ("zones", "sentences", "entities", "events", "order", "locations", "denied_links")
_QUOTED = re.compile(f"%|{FORBIDDEN.pattern}")


def write_layers(parent: Element, record: Mapping[str, Any]) -> None:
    """Add the layers of an annotation's JSON: lists and objects as elements, and the rest as attributes."""
    for name in LAYERS:
        if record[name]:
            _write(parent, name, record[name])


def read_layers(parent: Element) -> dict[str, Any]:
    """The JSON of the layers under ``parent``."""
    return {name: _read(layer) for name in LAYERS for layer in parent.iterchildren(OURS + name)}


def _write(parent: Element, name: str, value: Any) -> None:
    if isinstance(value, list):
        element = add(parent, OURS + name)
        for item in value:
            _write(element, "item", item if isinstance(item, dict) else {"value": item})
    elif isinstance(value, dict):
        plain = {
            key: item for key, item in value.items() if not isinstance(item, list | dict) and key != "text"
        }
        element = add(parent, OURS + name, **{key: _quoted(item) for key, item in plain.items()})
        for key, item in value.items():
            _write(element, key, item)


def _quoted(value: Any) -> Any:
    """Percent-encode what XML cannot hold."""
    return (
        _QUOTED.sub(lambda match: quote(match[0], errors="surrogatepass"), value)
        if isinstance(value, str)
        else value
    )


def _read(element: Element, depth: int = 0) -> Any:
    values = {key: unquote(value) for key, value in element.items()}
    if "value" in values:
        return values["value"]
    children = list(element) if depth < 4 else []
    if not values and all(child.tag == OURS + "item" for child in children):
        return [_read(child, depth + 1) for child in children]
    return values | {child.tag.removeprefix(OURS): _read(child, depth + 1) for child in children}

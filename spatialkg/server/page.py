"""Annotations as one HTML file that needs nothing else: the format ``html``."""

import re
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import Any, TextIO

from spatialkg.extract.annotation import Annotation
from spatialkg.extract.formats.jsonl import dumps
from spatialkg.gazetteer import Gazetteer
from spatialkg.server import STATIC
from spatialkg.server.sheets import base_map, sheet

__all__ = ["write"]

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async )?(?:function|class|const) (\w+))", re.MULTILINE)
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>spatialkg</title>
<style>{style}</style>
<script type="module">{script}</script>
<body>
<noscript>This page needs JavaScript.</noscript>
"""


def write(annotations: Iterable[Annotation], out: TextIO) -> None:
    """Write a page with each text, its marks and its map. Its policy lets it load nothing."""
    gazetteer = Gazetteer()
    script = _joined(STATIC / "standalone.js")
    style = "".join((STATIC / "styles" / name).read_text("utf-8") for name in ("base.css", "reading.css"))
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    out.write(_HEAD.format(policy=policy, style=style, script=script))
    out.write(_data("base-map", base_map()))
    for annotation in annotations:
        out.write(_data("sheet", sheet(annotation, gazetteer)))


def _data(name: str, value: Any) -> str:
    # Without a "<", nothing in a text can end the element or open a comment in it.
    escaped = dumps(value).replace("<", "\\u003c")
    return f'<script type="application/json" class="{name}">{escaped}</script>\n'


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _joined(main: Path) -> str:
    """A module and all that it imports as one script, in which each keeps its own scope."""
    scopes: dict[Path, str] = {}

    def include(path: Path) -> str:
        if path not in scopes:
            source = _IMPORT.sub(
                lambda match: f"const {match[1]} = {include((path.parent / match[2]).resolve())};",
                path.read_text("utf-8"),
            )
            exports = ", ".join(_EXPORT.findall(source))
            scopes[path] = f"(() => {{\n{_EXPORT.sub('', source)}return {{ {exports} }};\n}})()"
        return f"module{list(scopes).index(path)}"

    include(main)
    return "".join(f"const module{number} = {scope};\n" for number, scope in enumerate(scopes.values()))

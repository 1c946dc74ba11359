"""Typed rows with positions, as text, data frames and GIS layers."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import Any

from spatialkg.errors import InputError, MissingExtraError
from spatialkg.files.drafts import replacing
from spatialkg.files.spreadsheets import FILE_ENCODING, csv_lines
from spatialkg.queries.events.rows import CALENDAR, COLUMNS, Value

__all__ = ["BINARY_FORMATS", "TEXT_FORMATS", "TypedRows", "format_of"]

TEXT_FORMATS = ("table", "csv", "jsonl", "geojson")
BINARY_FORMATS = ("gpkg", "parquet")

_SUFFIXES = {"txt": "table", "ndjson": "jsonl", "json": "geojson", "geoparquet": "parquet"}
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_WHOLE = r"-?(?:0|[1-9][0-9]{0,14})"
_NUMBERS = {int: re.compile(_WHOLE), float: re.compile(_WHOLE + r"(?:\.[0-9]+)?")}
"""A code with a leading zero, or too long for a float, stays text."""
_WIDEST = 40
_DTYPES = {str: "string", float: "float64", int: "Int64", bool: "bool", date: "datetime64[s]"}


class TypedRows:
    """Rows, each a dict by column. An empty cell is None, and ``start`` and ``end`` are dates."""

    def __init__(
        self,
        types: Mapping[str, type],
        rows: Sequence[Mapping[str, Value]],
        points: Sequence[tuple[float, float] | None],
        shown: Sequence[str] = (),
    ) -> None:
        self.types, self.columns, self.rows = dict(types), tuple(types), tuple(rows)
        self.guard: Callable[[Path], None] | None = None
        """Raises an error for a file that must not be overwritten."""
        self._points, self._shown = points, shown or self.columns

    def __iter__(self) -> Iterator[Mapping[str, Value]]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> Mapping[str, Value]:
        return self.rows[index]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self)} rows>"

    def __str__(self) -> str:
        """The main columns, aligned."""
        lines = [self._shown, *([row[name] for name in self._shown] for row in self.rows)]
        cells = [list(map(_shortened, line)) for line in lines]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in cells)

    def to_csv(self) -> str:
        """CSV in which no cell is a formula."""
        return "".join(csv_lines(self.columns, (row.values() for row in self.rows)))

    def to_json(self) -> list[dict[str, Any]]:
        """The rows, with dates in ISO 8601."""
        return [
            {name: value.isoformat() if isinstance(value, date) else value for name, value in row.items()}
            for row in self.rows
        ]

    def to_geojson(self) -> dict[str, Any]:
        """A FeatureCollection with a point for each row. One without a position has a null geometry."""
        points = (point and {"type": "Point", "coordinates": [point[1], point[0]]} for point in self._points)
        features = [
            {"type": "Feature", "geometry": point, "properties": properties}
            for point, properties in zip(points, self.to_json(), strict=True)
        ]
        return {"type": "FeatureCollection", "features": features}

    def to_pandas(self) -> Any:
        """A ``DataFrame``, where a record's column of numbers is numeric. It needs the extra ``geo``."""
        pandas = _library("pandas")
        columns = {name: self._column_for_frame(name) for name in self.columns}
        return pandas.DataFrame(
            {name: pandas.Series(cells, dtype=_DTYPES[kind]) for name, (kind, cells) in columns.items()}
        )

    def to_geopandas(self) -> Any:
        """A ``geopandas.GeoDataFrame`` of points in WGS 84. It needs the extra ``geo``."""
        from shapely import Point

        points = [point and Point(point[1], point[0]) for point in self._points]
        return _library("geopandas").GeoDataFrame(self.to_pandas(), geometry=points, crs="EPSG:4326")

    def text(self, format: str) -> str:
        """The table in one of ``TEXT_FORMATS``."""
        if format == "jsonl":
            return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in self.to_json())
        if format == "geojson":
            return json.dumps(self.to_geojson(), ensure_ascii=False) + "\n"
        return self.to_csv() if format == "csv" else f"{self}\n"

    def to_bytes(self, format: str) -> bytes:
        """The table in any format, with text as plain UTF-8."""
        return self._layer(format) if format in BINARY_FORMATS else self.text(format).encode(errors="replace")

    def write(self, file: str | Path, format: str | None = None) -> None:
        """Write a file, by default in the format that its suffix names.

        GeoPackage and (Geo)Parquet need the extra ``geo``. A CSV file opens rightly in Excel.
        """
        format = format_of(Path(file), format)
        if self.guard:
            self.guard(Path(file))
        mark = "".encode(FILE_ENCODING) if format == "csv" else b""
        with replacing(Path(file)) as out:
            out.write(mark + self.to_bytes(format))

    def _column_for_frame(self, name: str) -> tuple[type, Sequence[object]]:
        kind, cells = self.types[name], [row[name] for row in self.rows]
        if kind is not str:
            return kind, cells
        # JSON input can hold half a surrogate pair, which Arrow cannot.
        texts = [None if cell is None else str(cell).encode(errors="replace").decode() for cell in cells]
        if name in (*COLUMNS, *CALENDAR) or not any(texts):
            return str, texts
        for number, pattern in _NUMBERS.items():
            if all(pattern.fullmatch(text) for text in texts if text):
                return number, [number(text) if text else None for text in texts]
        return str, texts

    def _layer(self, format: str) -> bytes:
        arrow, frame, out = _library("pyarrow"), self.to_geopandas(), BytesIO()
        days = _library("pandas").ArrowDtype(arrow.date32())
        frame = frame.astype({name: days for name, kind in self.types.items() if kind is date})
        if format == "parquet":
            frame.to_parquet(out, index=False)
        else:
            _library("pyogrio").write_dataframe(
                frame, out, layer="events", driver="GPKG", geometry_type="Point", use_arrow=True
            )
        return out.getvalue()


def format_of(file: Path, format: str | None = None) -> str:
    """The format that is given, or else that of a file's suffix. Raises ``InputError`` if it is none."""
    known, suffix = (*TEXT_FORMATS, *BINARY_FORMATS), file.suffix[1:].lower()
    if (found := format or _SUFFIXES.get(suffix, suffix)) not in known:
        raise InputError(f"events cannot be written as {found!r}; give a format: {', '.join(known)}", file)
    return found


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError as error:
        raise MissingExtraError("a data frame, GeoPackage or Parquet", "geo") from error


def _shortened(value: Value) -> str:
    text = "-" if value is None else _CONTROLS.sub(" ", str(value))
    return text if len(text) <= _WIDEST else f"{text[: _WIDEST - 1]}…"

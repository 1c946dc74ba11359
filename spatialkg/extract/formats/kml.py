"""Places and RLINKs as KML 2.2, with a folder for each document."""

from collections.abc import Iterable
from html import escape
from typing import TextIO

from spatialkg.extract.annotation import Annotation
from spatialkg.extract.formats.map_features import MapFeature, features
from spatialkg.files.xml import Element, add, new_root, write_xml

__all__ = ["KML", "folder", "write", "write_folders"]

KML = "http://www.opengis.net/kml/2.2"


def write(annotations: Iterable[Annotation], out: TextIO) -> None:
    """Write one KML document."""
    write_folders((folder(each.document.id, features(each), each.document.date) for each in annotations), out)


def write_folders(folders: Iterable[Element], out: TextIO) -> None:
    """Write one KML document that holds ``folders``."""
    root = new_root("kml", KML)
    line = add(add(add(root, "Document"), "Style", id="rlink"), "LineStyle")
    add(line, "color", "ff0080ff")
    add(line, "width", 3)
    write_xml(root, folders, out, inside=root[0], indent=True)


def folder(title: str, contents: Iterable[MapFeature], date: str | None = None) -> Element:
    """A folder of placemarks."""
    # Viewers read names, descriptions and values as HTML, so text is escaped for that as well as for XML.
    element = new_root("Folder", KML)
    add(element, "name", _plain(title))
    if date:
        add(add(element, "TimeStamp"), "when", date)
    for feature in contents:
        placemark = add(element, "Placemark")
        add(placemark, "name", _plain(feature.name))
        add(placemark, "description", _plain(feature.properties["quote"]))
        if any(feature.times):
            span = add(placemark, "TimeSpan")
            for name, moment in zip(("begin", "end"), feature.times, strict=True):
                if moment:
                    add(span, name, moment)
        if is_line := len(feature.positions) > 1:
            add(placemark, "styleUrl", "#rlink")
        data = add(placemark, "ExtendedData")
        for name, value in feature.properties.items():
            if value is not None and name != "quote":
                add(add(data, "Data", name=_plain(name)), "value", _plain(value))
        geometry = add(placemark, "LineString" if is_line else "Point")
        if is_line:
            add(geometry, "tessellate", 1)
        add(geometry, "coordinates", " ".join(f"{lon:.6f},{lat:.6f}" for lon, lat in feature.positions))
    return element


def _plain(value: object) -> str:
    return escape(str(value), quote=False)

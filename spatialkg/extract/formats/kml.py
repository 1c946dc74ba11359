"""Places and RLINKs as KML 2.2, with a folder for each document."""

from collections.abc import Iterable
from html import escape
from typing import TextIO

from spatialkg.extract.annotation import Annotation
from spatialkg.extract.formats.features import features
from spatialkg.extract.formats.xml import Element, add, new_root, write_xml

__all__ = ["KML", "write"]

KML = "http://www.opengis.net/kml/2.2"


def write(annotations: Iterable[Annotation], out: TextIO) -> None:
    """Write one KML document."""
    root = new_root("kml", KML)
    line = add(add(add(root, "Document"), "Style", id="rlink"), "LineStyle")
    add(line, "color", "ff0080ff")
    add(line, "width", 3)
    write_xml(root, map(_folder, annotations), out, inside=root[0], indent=True)


def _folder(annotation: Annotation) -> Element:
    # Viewers read names, descriptions and values as HTML, so text is escaped for that as well as for XML.
    folder = new_root("Folder", KML)
    add(folder, "name", _plain(annotation.document.id))
    if annotation.document.date:
        add(add(folder, "TimeStamp"), "when", annotation.document.date)
    for feature in features(annotation):
        placemark = add(folder, "Placemark")
        add(placemark, "name", _plain(feature.name))
        add(placemark, "description", _plain(feature.properties["quote"]))
        if is_line := len(feature.positions) > 1:
            add(placemark, "styleUrl", "#rlink")
        data = add(placemark, "ExtendedData")
        for name, value in feature.properties.items():
            if value is not None and name != "quote":
                add(add(data, "Data", name=name), "value", _plain(value))
        geometry = add(placemark, "LineString" if is_line else "Point")
        if is_line:
            add(geometry, "tessellate", 1)
        add(geometry, "coordinates", " ".join(f"{lon:.6f},{lat:.6f}" for lon, lat in feature.positions))
    return folder


def _plain(value: object) -> str:
    return escape(str(value), quote=False)

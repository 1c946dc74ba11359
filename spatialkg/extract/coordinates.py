"""Coordinates in running text: latitude and longitude, UTM, MGRS and British National Grid references."""

import re
from collections.abc import Iterator
from functools import cache

from spatialkg.extract.annotation import Place, Span

__all__ = ["COORDINATE_TYPES", "find_coordinates", "parse_coordinates"]

COORDINATE_TYPES = ("LATLONG", "UTM", "GRID")
"""The SpatialML types of the places that are found here."""

_Point = tuple[float, float]

# Every repetition is bounded, so that matching is linear in the text.
_GAP = r"\s{0,2}"
_DEGREES = r"(?:[°º˚]|(?i:degrees?|deg\.?)|d(?=\s?[0-9]))"
_MINUTES = r"(?:['′’‘´ʹ]|(?i:minutes?|min\.?)|m(?=\s?[0-9NSEW]))"
_SECONDS = r"(?:[\"″”“ʺ]|['′’´]{2}|(?i:seconds?|sec\.?)|s(?=\s?[NSEW]))"
_FRACTION = r"(?:\.[0-9]{1,20}|,[0-9]{1,9}(?=[°º˚'′’\"″”]))?"
_SIXTIETHS = rf"[0-9]{{1,2}}{_FRACTION}"
_ANGLE = rf"""(?:[0-9]{{4,7}}(?:\.[0-9]{{1,6}})?
    |[0-9]{{1,3}}[ :\-][0-9]{{2}}(?:[ :\-][0-9]{{2}})?(?:\.[0-9]{{1,6}})?
    |[0-9]{{1,3}}{_FRACTION}(?:{_GAP}{_DEGREES}
        (?:,?{_GAP}{_SIXTIETHS}(?:{_GAP}{_MINUTES}(?:,?{_GAP}{_SIXTIETHS}(?:{_GAP}{_SECONDS}|(?=\s?[NSEW]\b)))?
            |(?=\s?[NSEW]\b)|(?<=\.[0-9]{{3}})))?)?
    )(?![0-9]|\.[0-9])"""
_SIGN = r"[-+−–]?"
_HEMISPHERE = r"(?:(?i:north|south|east|west)\b|[NSEW](?![^\W\d]))"
_LABEL = r"(?i:latitude|lat|longitude|long|lon|lng)\b"
_NAMED = rf"{_LABEL}\.?{_GAP}(?:[:=]|of\b)?{_GAP}"
_JOINT = r"\s{0,3}(?:[,;/|]\s{0,3})?(?:(?i:and|by)\s)?"
_START = r"(?<![\w.$£€¥#])(?<![0-9][,:/\-−–])"

# The ways to write one of the two angles. Both are written the same way.
_NOTATIONS = (
    rf"(?:{_NAMED})?{_ANGLE}{_GAP}{_HEMISPHERE}(?:\.?\s{_LABEL}(?!\.?{_GAP}[:=]?{_GAP}[0-9]))?",
    rf"(?:{_NAMED})?[NSEW]{_GAP}{_ANGLE}",
    rf"{_NAMED}{_SIGN}{_ANGLE}",
    rf"{_SIGN}{_ANGLE}\s{_LABEL}",
)
_BARE = rf"{_SIGN}(?:(?=[0-9.]{{1,24}}[°º˚]){_ANGLE}|[0-9]{{1,3}}\.[0-9]{{1,20}})"
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+|,[0-9]+(?=[°º˚'′’\"″”]))?")
_CUE = re.compile(
    r"(?i)\b(?:(?:co-?ordinates?|coords?|gps|geo|lat|latitude|epicent\w\w)\b\D*|(?:position|location)\W*)$"
)
_WEAK_CUE = re.compile(r"(?:\b[A-Z][a-z]+ [(\[]|\b(?:at|near) \(?)$")
# Signs of each axis, without which a lettered pair is not looked for.
_NORTHING = re.compile(r"(?i)\b(?:north|south|lat)|(?-i:(?<![A-Za-z])[NS](?![a-z])|[0-9]['ms][NS])")
_EASTING = re.compile(r"(?i:east|west|lon|lng)|[EW](?![a-z])")
_CUE_REACH = 40
# What declares that longitude comes first: GeoJSON, KML, the axes named in that order, or WKT.
_AXES = r"(?i:\b(?:longitude|long|lon|lng)\.?(?:\W{0,3}|_|\sand\s)(?:latitude|lat)\b\.?)"
_LONGITUDE_FIRST = re.compile(
    rf"""(?:["']coordinates["']\s?:|<coordinates>|{_AXES}(?:\W?\s(?:is|are|of|order|pair))?)[^a-zA-Z]*$"""
)
_WKT = re.compile(r"(?i)(?<!4326>\s)\b(?:MULTI)?(?:POINT|LINESTRING|POLYGON)(?:\s?Z)?\s?\([^a-z]*$")
_AXES_AFTER = re.compile(rf"[)\]]?,?\s?[(\[]{_AXES}")
_FIGURES = "0123456789.,;+-−()[] \t\r\n"
_LIST_REACH = 2000
_SERIES_BEFORE = re.compile(r"[0-9]\.[0-9]+°?[,;]?\s*$")
_SERIES_AFTER = re.compile(rf"\w|\s?(?:%|[CF]\b)|[,;]?\s?(?:and\s|or\s)?{_SIGN}[0-9]{{1,9}}\.[0-9]")
_BAND_S_NORTHINGS = range(3_540_000, 4_435_000)


def find_coordinates(text: str) -> tuple[Place, ...]:
    """The coordinates in ``text`` as places with ``lat`` and ``lon``, in order and never overlapping.

    Two bare numbers count only when they are precise, or the words before them call them a position.
    Latitude comes first, except in WKT, GeoJSON and KML, and where the axes are named in the other order.

    >>> [(p.span.text, p.lat, p.lon) for p in find_coordinates("Rochester (383000 N 0874500 W): 1.5, 2.5")]
    [('383000 N 0874500 W', 38.5, -87.75)]
    """
    return _places(text, expected=False)


def parse_coordinates(value: str) -> Place | None:
    """The place that ``value``, as a whole, gives the coordinates of; None if it gives none.

    >>> place = parse_coordinates("-0.1, 34.8")
    >>> place.lat, place.lon, parse_coordinates("95.0, 34.8")
    (-0.1, 34.8, None)
    """
    value = " ".join(value.split()).strip("().")
    return next((place for place in _places(value, expected=True) if place.span.text == value), None)


def _places(text: str, expected: bool) -> tuple[Place, ...]:
    places: list[Place] = []
    # Trying every notation at every character is slow, and most of a text holds no figures.
    for stretch in re.finditer(r"[0-9](?:[^0-9]{0,60}+[0-9])++", text):
        start, end = max(stretch.start() - 30, 0), min(stretch.end() + 30, len(text))
        found = [*_grid_references(text, start, end), *_angles(text, start, end, expected)]
        for place in sorted(found, key=lambda place: (place.span.start, -place.span.end)):
            if not places or places[-1].span.end <= place.span.start:
                places.append(place)
    return tuple(places)


def _place(match: re.Match[str], kind: str, point: _Point) -> Place:
    span = Span(match.start(), match.end(), match[0])
    return Place(span, type=kind, lat=round(point[0], 7), lon=round(point[1], 7), confidence=0.99)


@cache
def _pairs() -> tuple[re.Pattern[str], ...]:
    return tuple(
        re.compile(rf"{_START}(?P<first>{angle})(?:(?<=[NSEW])\.)?{_JOINT}(?P<second>{angle})", re.VERBOSE)
        for angle in _NOTATIONS
    )


@cache
def _bare_pair() -> re.Pattern[str]:
    joint = r"(?:\s?[,;/]\s{0,3}|\s{1,3})"
    return re.compile(rf"{_START}(?P<first>{_BARE}){joint}(?P<second>{_BARE})", re.VERBOSE)


def _angles(text: str, start: int, end: int, expected: bool) -> Iterator[Place]:
    if _NORTHING.search(text[start:end]) and _EASTING.search(text[start:end]):
        for pattern in _pairs():
            for match in pattern.finditer(text, start, end):
                if (point := _point(match)) and (expected or _is_marked(match[0])):
                    yield _place(match, "LATLONG", point)
    if re.search(r"[0-9](?:\.[0-9]|[°º˚])", text[start:end]):
        for match in _bare_pair().finditer(text, start, end):
            declared = _is_longitude_first(match)
            if (point := _point(match, declared)) and (expected or _is_position(match, point, declared)):
                yield _place(match, "LATLONG", point)


def _is_marked(pair: str) -> bool:
    """Whether a lettered pair is more than two road or seat numbers, as "95 North and 10 East" is."""
    if re.search(rf"{_DEGREES}|{_LABEL}|[0-9]\.[0-9]|[0-9][ :\-][0-9]{{2}}[ :\-][0-9]", pair):
        return True
    # In Utah, "1200 S 1300 E" is an address: the compact form has three digits for degrees of longitude.
    digits = sorted(len(re.sub(r"\D", "", angle)) for angle in re.findall(r"[0-9][0-9 :\-]*", pair))
    return not re.search("[a-z]", pair) and (
        digits[0] >= 4 or bool(re.fullmatch(r"\d+[NS],? ?\d+[EW]", pair))
    )


def _is_longitude_first(match: re.Match[str]) -> bool:
    """Whether the text says so of a pair of numbers, or of the list that it is in."""
    before = match.string[max(match.start() - _LIST_REACH, 0) : match.start()]
    lead = len(before.rstrip(_FIGURES))
    heading = before[max(lead - _CUE_REACH, 0) : lead + 2]
    if _WKT.search(heading):  # Its pairs have no comma, unlike "LOOKOUT POINT (41.9, 12.5)".
        return "," not in match[0]
    return bool(_LONGITUDE_FIRST.search(heading) or _AXES_AFTER.match(match.string, match.end()))


def _is_position(match: re.Match[str], point: _Point, declared: bool) -> bool:
    """Whether two bare numbers are a position, and not prices, temperatures, a series or an interval."""
    before = match.string[max(match.start() - _CUE_REACH, 0) : match.start()]
    if _CUE.search(before) or (declared and not _SERIES_BEFORE.search(before)):
        return True
    if _SERIES_BEFORE.search(before) or _SERIES_AFTER.match(match.string, match.end()):
        return False
    decimals = min(
        len(_NUMBER.findall(angle)[0].partition(".")[2]) for angle in match.group("first", "second")
    )
    if len(_NUMBER.findall(match[0])) > 3 or (decimals >= 4 and max(map(abs, point)) > 2):
        return True
    interval = -10 < point[0] < point[1] < 10
    return decimals >= 2 and not interval and bool(_WEAK_CUE.search(before) or "°" in match[0])


def _point(match: re.Match[str], longitude_first: bool = False) -> _Point | None:
    """The position that a pair of angles states, if it is on the globe."""
    first, second = match.group("first", "second")
    axes = _axis(first), _axis(second)
    if axes == ("lon", "lat") or longitude_first:
        first, second = second, first
    elif axes not in (("lat", "lon"), (None, None)):
        return None
    lat, lon = _degrees(first, 2), _degrees(second, 3)
    return None if lat is None or lon is None or abs(lat) > 90 or abs(lon) > 180 else (lat, lon)


def _hemisphere(angle: str) -> str | None:
    match = re.search(rf"(?<![A-Z]){_HEMISPHERE}", angle)
    return match[0][0].upper() if match else None


def _axis(angle: str) -> str | None:
    if hemisphere := _hemisphere(angle):
        return "lat" if hemisphere in "NS" else "lon"
    label = re.search(_LABEL, angle)
    return None if label is None else "lat" if label[0].lower().startswith("lat") else "lon"


def _degrees(angle: str, width: int) -> float | None:
    """The value of an angle. Packed together, as in 0874941, its degrees take ``width`` digits."""
    parts = [number.replace(",", ".") for number in _NUMBER.findall(angle)]
    if len(parts[0].partition(".")[0]) > 3:
        packed = re.fullmatch(rf"(\d{{{width}}})(\d\d(?:\.\d+)?)(\d\d(?:\.\d+)?)?", parts[0])
        if packed is None:
            return None
        parts = [part for part in packed.groups() if part]
    if any("." in part for part in parts[:-1]) or any(float(part) >= 60 for part in parts[1:]):
        return None
    size = sum(float(part) / 60.0**place for place, part in enumerate(parts))
    return -size if _hemisphere(angle) in ("S", "W") or re.match(r"\D*[-−–][0-9]", angle) else size


@cache
def _grid_pattern() -> re.Pattern[str]:
    zone = r"(?P<zone>[0-5]?[0-9]|60)[ ]?(?P<band>[C-HJ-NP-X])"
    digits = r"[0-9]{3,5}[ ][0-9]{3,5}|(?:[0-9]{2}){3,5}"
    return re.compile(
        rf"""(?<![\w.\-/])(?:(?:(?:UTM[ ])?[Zz]one[ ]|UTM[ ])?{zone}
            (?:,?[ ](?P<east>0?[1-8][0-9]{{5}})(?:\.[0-9]{{1,3}})?(?:[ ]?m?[ ]?E)?
               ,?[ ](?P<north>[0-9]{{6,7}})(?:\.[0-9]{{1,3}})?(?:[ ]?m?[ ]?N)?
              |[ ]?(?P<square>[A-HJ-NP-Z][A-HJ-NP-V])[ ]?(?P<metres>{digits}))
          |(?:(?<=[Gg]rid[ ]reference[ ])|(?<=[Gg]rid[ ]ref[ ])|(?<=[Gg]rid[ ]ref[.:][ ])|(?<=NGR[ ]))
           (?P<british>[HNST][A-HJ-Z])[ ]?(?P<british_metres>{digits}))(?![\w\-/])""",
        re.VERBOSE,
    )


def _grid_references(text: str, start: int, end: int) -> Iterator[Place]:
    if not re.search(r"[0-9]{3} ?[0-9]{3}", text[start:end]):
        return
    for match in _grid_pattern().finditer(text, start, end):
        try:
            yield _place(match, "UTM" if match["east"] else "GRID", _unproject(match))
        except ValueError:
            continue


def _unproject(match: re.Match[str]) -> _Point:
    """The WGS84 position of a grid reference. Raises ValueError if the grid has no such point."""
    import pygeodesy

    if digits := (match["metres"] or match["british_metres"] or "").split():
        if len(set(map(len, digits))) > 1:
            raise ValueError(match[0])
        if match["british"]:
            point = pygeodesy.parseOSGR(match["british"] + "".join(digits)).toLatLon()
            return point.lat, point.lon
        grid = pygeodesy.parseMGRS(match["zone"].zfill(2) + match["band"] + match["square"] + "".join(digits))
        point = grid.toUtm().toLatLon()
    else:
        north = int(match["north"])
        # "S" is both the southern hemisphere and the band from 32 to 40 degrees north.
        south = match["band"] < "N" or (match["band"] == "S" and north not in _BAND_S_NORTHINGS)
        point = pygeodesy.Utm(int(match["zone"]), "S" if south else "N", int(match["east"]), north).toLatLon()
        if match["band"] in "NS":
            return point.lat, point.lon
    band_start = "CDEFGHJKLMNPQRSTUVWX".index(match["band"]) * 8 - 80
    if not band_start - 0.1 <= point.lat <= band_start + (12.1 if match["band"] == "X" else 8.1):
        raise ValueError(match[0])
    return point.lat, point.lon

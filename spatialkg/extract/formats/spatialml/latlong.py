"""The ``latLong`` attribute, which SpatialML lets be any string."""

import re

__all__ = ["parse_latlong"]

_NUMBER = r"\d++(?:\.\d++)?"
_ANGLE = rf"([-+−]?)({_NUMBER})[°ºd:]? ?(?:({_NUMBER})['′’m:]? ?(?:({_NUMBER})(?:[\"″”s]|'')? ?)?)?"
_SIGNED = re.compile(rf"\(?([-+−]?{_NUMBER})°? ?[ ,;/] ?([-+−]?{_NUMBER})°?\)?")
_LETTERED = re.compile(rf"{_ANGLE}([NS]) ?[,;/]? ?{_ANGLE}([EW])")


def parse_latlong(value: str) -> tuple[float, float] | None:
    """Latitude and longitude in degrees, or None if ``value`` is in no known notation or off the globe.

    >>> parse_latlong("22°30'N 120°15'E"), parse_latlong("383000 N 0874500 W"), parse_latlong("-0.1, 34.8")
    ((22.5, 120.25), (38.5, -87.75), (-0.1, 34.8))
    """
    value = " ".join(value.split())
    if match := _SIGNED.fullmatch(value):
        lat, lon = (float(number.replace("−", "-")) for number in match.groups())
    elif match := _LETTERED.fullmatch(value):
        lat, lon = _angle(*match.groups()[:5]), _angle(*match.groups()[5:])
    else:
        return None
    return (lat, lon) if abs(lat) <= 90 and abs(lon) <= 180 else None


def _angle(sign: str, degrees: str, minutes: str | None, seconds: str | None, hemisphere: str) -> float:
    if compact := re.fullmatch(r"(\d{2,3}?)(\d\d)(\d\d)?", degrees):
        degrees, minutes, seconds = compact.groups()
    size = float(degrees) + float(minutes or 0) / 60 + float(seconds or 0) / 3600
    return -size if hemisphere in "SW" or sign in ("-", "−") else size

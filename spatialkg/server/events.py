"""Rows of the table of events as a map, a histogram and a page, each narrowed by a choice in the others."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from functools import cache
from typing import Any

from spatialkg.extract.annotation import Period
from spatialkg.queries.events.placing import Circle
from spatialkg.queries.events.rows import EventRow
from spatialkg.server.catalogue import MAPPED, PAGE, page

__all__ = ["Explorer"]

_MOST_BARS = 62
_YEARS = (1, 5, 10, 50, 100, 500)


class Explorer:
    """Some rows. A ``spot`` is the key of a dot on the map, and a ``bar`` a label of the histogram."""

    def __init__(self, rows: Sequence[EventRow], spot: str, bar: str) -> None:
        # Many rows share a period or a spot, so each is worded once.
        alike: defaultdict[Period | None, list[int]] = defaultdict(list)
        for index, row in enumerate(rows):
            alike[row.period].append(index)
        self._labels, label_of = _calendar([(rows[each[0]], len(each)) for each in alike.values()])
        labels: dict[int, str | None] = {}
        for indexes in alike.values():
            labels |= dict.fromkeys(indexes, label_of(rows[indexes[0]]))
        spot_of = cache(_spot)
        keyed = [
            (row, spot_of(row.placement.position, row.placement.name), labels[index])
            for index, row in enumerate(rows)
        ]
        self._at_spot = [each for each in keyed if spot in ("", each[1])]
        self._in_bar = [each for each in keyed if bar in ("", each[2])]
        self._chosen = [each for each in self._at_spot if bar in ("", each[2])]

    @property
    def rows(self) -> list[EventRow]:
        """Those at the spot and in the bar."""
        return [row for row, _, _ in self._chosen]

    def to_json(self, offset: int) -> dict[str, Any]:
        """A page of the rows, with the ``bars`` of the spot and the busiest ``spots`` of the bar."""
        bars = Counter(label for _, _, label in self._at_spot)
        spots = Counter(spot for _, spot, _ in self._in_bar)
        unplaced = spots.pop(None, 0)
        places = {spot: row.placement for row, spot, _ in self._in_bar}
        dots = [
            {"key": spot, "name": places[spot].name, "count": count, **position._asdict()}
            for spot, count in spots.most_common(MAPPED)
            if (position := places[spot].position)
        ]
        items = (_item(*each) for each in self._chosen[offset : offset + PAGE])
        return page(items, offset, len(self._chosen)) | {
            "bars": [{"label": label, "count": bars[label]} for label in self._labels],
            "undated": bars[None],
            "spots": dots,
            "all_spots": len(spots),
            "unplaced": unplaced,
        }


def _item(row: EventRow, spot: str | None, bar: str | None) -> dict[str, Any]:
    values = {name: value for name, value in row.values().items() if not isinstance(value, date)}
    cited = {"document_iri": row.claim.document_iri, "quote": row.claim.quote, "start": row.claim.start}
    return values | cited | {"word": row.occurrence.node.label, "spot": spot, "bar": bar}


def _spot(position: Circle | None, name: str | None) -> str | None:
    return f"{position.lat},{position.lon},{name}" if position else None


def _calendar(periods: Sequence[tuple[EventRow, int]]) -> tuple[list[str], Callable[[EventRow], str | None]]:
    """The labels of all the bars, and what gives a row's. A date that is coarser than they are has none.

    ``periods`` has one row of each period, with the number of such rows.
    """
    days = [day for row, _ in periods if (day := _first_day(row))]
    if not days:
        return [], lambda row: None
    first, last = min(days), max(days)
    dated = sum(count for row, count in periods if row.moment)
    has_months = 2 * sum(count for row, count in periods if row.calendar("month")) > dated
    if has_months and (last - first).days < _MOST_BARS:
        labels = [str(first + timedelta(days=each)) for each in range((last - first).days + 1)]
        return labels, lambda row: row.calendar("week") and str(_first_day(row))
    if has_months and (last.year - first.year) * 12 + last.month - first.month < _MOST_BARS:
        return list(_months(first, last)), lambda row: row.calendar("month")
    step = next(each for each in _YEARS if (last.year - first.year) // each < _MOST_BARS)

    def years(year: int) -> str:
        start = year - year % step
        return str(start) if step == 1 else f"{start}–{start + step - 1}"

    labels = list(dict.fromkeys(map(years, range(first.year, last.year + 1))))
    return labels, lambda row: years(row.moment.year) if row.moment else None


def _first_day(row: EventRow) -> date | None:
    moment = row.moment
    return moment.date() if moment else None


def _months(first: date, last: date) -> Iterator[str]:
    for month in range(first.year * 12 + first.month - 1, last.year * 12 + last.month):
        yield f"{month // 12:04d}-{month % 12 + 1:02d}"

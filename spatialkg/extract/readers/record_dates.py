"""The dates of the records of one file."""

import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property

from spatialkg.errors import InputError
from spatialkg.extract.readers.fields import Fields, without_serial
from spatialkg.extract.readers.reading import ReadOptions
from spatialkg.extract.time.datestamps import DateOrder, parse_date, shown_order

__all__ = ["RecordDates"]

_log = logging.getLogger(__name__)


class RecordDates:
    """Reads a column of dates. ``column`` gives all its cells, which may show how to read 03/05/2021."""

    def __init__(self, options: ReadOptions, column: Callable[[], Iterable[str]]) -> None:
        self._given_order, self._column = options.date_order, column

    def read(self, value: object, fields: Fields, located: Callable[[str], InputError]) -> str | None:
        """A record's date. If nobody said that its column holds dates, a bad one only leaves it undated."""
        if value is None or not (cell := without_serial(str(value).strip())):
            return None
        with suppress(InputError):
            return parse_date(cell, self._given_order)
        try:
            return parse_date(cell, self._order)
        except InputError as error:
            if not fields.date_inferred:
                raise
            _log.warning("%s", located(f"left undated: {fields.date}: {error.cause}"))
            return None

    @cached_property
    def _order(self) -> DateOrder | None:
        return self._given_order or shown_order(self._column())

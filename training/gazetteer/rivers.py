"""The whole course of a river, which Natural Earth draws in stretches of several names."""

import re
from pathlib import Path

import shapely

from training.gazetteer.sources import natural_earth

__all__ = ["Courses"]

_GAP_DEGREES = 0.15


class Courses:
    """The stretches of all rivers, by their ends."""

    def __init__(self, sources: Path, theme: str) -> None:
        stretches = [
            (f"{fields['name']} {fields['name_en']}", shapely.line_merge(geometry))
            for fields, geometry in natural_earth(sources, theme)
        ]
        self._names, self._lines = zip(*stretches, strict=True)
        self._ends = shapely.STRtree([line.boundary for line in self._lines])

    def of(self, name: str, drawn: shapely.Geometry) -> tuple[shapely.Geometry, shapely.Geometry]:
        """What certainly is the river, and what may be counted as it.

        Any stretch that continues it end to end may be. One that also bears its name is: the Victoria Nile.
        """
        reached: set[int] = set()
        pending = [drawn.boundary]
        while pending:
            for index in self._ends.query(pending.pop(), "dwithin", distance=_GAP_DEGREES).tolist():
                if index not in reached:
                    reached.add(index)
                    pending.append(self._ends.geometries[index])
        word = re.compile(rf"\b{re.escape(name)}\b")
        namesakes = [self._lines[at] for at in sorted(reached) if word.search(self._names[at])]
        others = [self._lines[at] for at in sorted(reached)]
        return _joined([drawn, *namesakes]), _joined([drawn, *others])


def _joined(lines: list[shapely.Geometry]) -> shapely.Geometry:
    return shapely.multilinestrings(shapely.get_parts(lines))

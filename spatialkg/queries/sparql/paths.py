"""Property paths as plain patterns."""

from collections.abc import Iterator

from spatialkg.queries.sparql.parser import steps
from spatialkg.queries.sparql.tree import Element, Filter, Group, Path, Pattern, Union, Words

__all__ = ["spelled_out"]


def spelled_out(pattern: Pattern, fresh: Iterator[str]) -> Element:
    """A path of alternatives or of excluded properties, as a union of plain patterns."""
    subject, value = pattern.subject, pattern.object
    match pattern.predicate:
        case Path("|", parts):
            return Union(tuple(Group(tuple(steps(subject, part, value, fresh))) for part in parts))
        case Path("!", parts):
            forward = [part for part in parts if isinstance(part, str)]
            backward = [str(part.parts[0]) for part in parts if isinstance(part, Path)]
            groups = []
            for start, excluded, end in (subject, forward, value), (value, backward, subject):
                if excluded:
                    predicate = next(fresh)
                    test = Filter(Words(("(", predicate, "NOT", "IN", "(", ",".join(excluded), ")", ")")))
                    groups.append(Group((Pattern(start, predicate, end), test)))
            return Union(tuple(groups))
    return pattern

"""What a store holds, as ``build`` and ``remove`` report it."""

from spatialkg.kg.build.progress import counted
from spatialkg.kg.records import Records

__all__ = ["summary"]

_ALWAYS_CHECKED = 100
_CHECKED_PER_ADDED = 10
_ADVICE = "see 'spatialkg check --store'"


def summary(records: Records, added: int = 0) -> str:
    """The size of a store, and the conflicts that ``check`` reports.

    Checking reads every document, so it is left out after a small change to a large store.
    """
    count = records.ledger.documents.count()
    documents, places = counted(count, "document"), counted(records.ledger.places.count(), "place")
    if count > max(_ALWAYS_CHECKED, _CHECKED_PER_ADDED * added):
        return f"{documents} and {places} (for conflicts, {_ADVICE})"
    from spatialkg.check import check

    reports = check(records)
    possible = sum(report.possible for report in reports)
    notes = [f"and {possible:,} possible"] if possible else []
    advice = f" ({'; '.join([*notes, _ADVICE])})" if reports else ""
    return f"{documents}, {places} and {counted(len(reports) - possible, 'conflict')}{advice}"

"""What a store holds, as ``build`` and ``remove`` report it."""

from typing import TYPE_CHECKING

from spatialkg.kg.build.progress import counted

if TYPE_CHECKING:
    from spatialkg.kg.records import Records

__all__ = ["summary"]

_CHECKED_DOCUMENTS = 200
_CHECKED_PLACES = 3_000
_ADVICE = "see 'spatialkg check --store'"


def summary(records: "Records") -> str:
    """The size of a store, and the conflicts that ``check`` reports.

    Checking reads every document, so a large store is not checked unasked.
    """
    document_count, place_count = records.ledger.documents.count(), records.ledger.places.count()
    documents, places = counted(document_count, "document"), counted(place_count, "place")
    if document_count > _CHECKED_DOCUMENTS or place_count > _CHECKED_PLACES:
        return f"{documents} and {places} (for conflicts, {_ADVICE})"
    from spatialkg.check import check

    reports = check(records)
    possible = sum(report.possible for report in reports)
    notes = [f"and {possible:,} possible"] if possible else []
    advice = f" ({'; '.join([*notes, _ADVICE])})" if reports else ""
    return f"{documents}, {places} and {counted(len(reports) - possible, 'conflict')}{advice}"

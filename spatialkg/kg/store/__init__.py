"""The store: a ledger of documents, and the RDF dataset that is derived from it."""

from spatialkg.kg.store.records import Records, StoredDocument
from spatialkg.kg.store.snapshot import Snapshot, open_store, store_version

__all__ = ["Records", "Snapshot", "StoredDocument", "open_store", "store_version"]

"""The ledger: a store's documents, and what lets a change be worked through. All of its SQL is here."""

from spatialkg.kg.ledger.database import Ledger
from spatialkg.kg.ledger.documents import StoredDocument

__all__ = ["Ledger", "StoredDocument"]

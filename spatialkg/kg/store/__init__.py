"""Stores as wholes: opening them, revising them, and upgrading their format."""

from spatialkg.kg.store.opening import open_store
from spatialkg.kg.store.pinning import store_version

__all__ = ["open_store", "store_version"]

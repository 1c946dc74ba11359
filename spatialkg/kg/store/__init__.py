"""Stores as wholes: opening them, revising them, and upgrading their format."""

from spatialkg.kg.store.generations import store_version
from spatialkg.kg.store.opening import open_store

__all__ = ["open_store", "store_version"]

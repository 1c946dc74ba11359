"""The LINKs, RLINKs and SIGNALs that a text states between its places."""

from spatialkg.extract.links.linking import containers, find_links

__all__ = ["containers", "find_links"]

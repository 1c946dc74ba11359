"""The relations tagger: the LINKs, RLINKs and SIGNALs that a text asserts between its places."""

from spatialkg.extract.links.tagging import containers, find_links

__all__ = ["containers", "find_links"]

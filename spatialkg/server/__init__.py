"""The workbench that ``spatialkg serve`` shows, and its first view as a file of its own."""

from pathlib import Path

__all__ = ["STATIC"]

STATIC = Path(__file__).resolve().parent / "static"
"""The folder of the page, its scripts and its styles."""

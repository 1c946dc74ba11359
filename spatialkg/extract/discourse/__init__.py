"""What takes more than one sentence to know: who is who, where "there" is, and when things happened."""

from spatialkg.extract.discourse.interpretation import interpret

__all__ = ["interpret"]

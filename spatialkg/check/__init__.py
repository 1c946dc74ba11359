"""Checking spatial claims: ``verify`` judges one, and ``check`` reports the conflicts among many."""

from spatialkg.check.conflicts import Report, check
from spatialkg.check.verdict import Evidence, NameReading, Outcome, Verdict
from spatialkg.check.verifying import verify

__all__ = ["Evidence", "NameReading", "Outcome", "Report", "Verdict", "check", "verify"]

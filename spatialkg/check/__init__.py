"""Checking spatial claims: ``verify`` judges one, and ``check`` reports the conflicts among many."""

from spatialkg.check.conflicts import check
from spatialkg.check.reports import Report
from spatialkg.check.verdict import Evidence, NameReading, Outcome, Part, Verdict
from spatialkg.check.verifying import verify

__all__ = ["Evidence", "NameReading", "Outcome", "Part", "Report", "Verdict", "check", "verify"]

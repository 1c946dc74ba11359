"""Checking spatial claims: ``verify`` judges one, and ``check`` reports the conflicts among many."""

from typing import TYPE_CHECKING

from spatialkg.check.verdict import Evidence, NameReading, Outcome, Part, Verdict
from spatialkg.lazy import lazy_exports

if TYPE_CHECKING:
    from spatialkg.check.conflicts import check
    from spatialkg.check.reports import Report
    from spatialkg.check.verifying import verify

__all__ = ["Evidence", "NameReading", "Outcome", "Part", "Report", "Verdict", "check", "verify"]

# Each of the commands check, verify and where needs only its own part.
__getattr__ = lazy_exports(__name__, {"conflicts": ["check"], "reports": ["Report"], "verifying": ["verify"]})

"""Models that users can train in minutes: a CRF for places, and an SVM for locations."""

from pathlib import Path

__all__ = ["MANDARIN_CRF", "SHIPPED_SVM"]

SHIPPED_SVM = Path(__file__).with_name("locations.npz")
MANDARIN_CRF = Path(__file__).parent.parent / "mandarin" / "places.json"

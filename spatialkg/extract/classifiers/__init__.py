"""The models that users can train in minutes: a CRF for places, and an SVM for locations."""

from pathlib import Path

__all__ = ["SHIPPED_SVM"]

SHIPPED_SVM = Path(__file__).with_name("locations.npz")

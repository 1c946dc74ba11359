"""Positions and shapes on the Earth."""

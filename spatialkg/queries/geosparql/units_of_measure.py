"""The units of measure that GeoSPARQL functions take."""

from spatialkg.ontology.terms import UNIT, UOM

__all__ = ["DEGREES", "METRES", "SQUARE_METRES"]

METRES = {
    **dict.fromkeys((UOM.metre.value, UOM.meter.value, UNIT.M.value), 1.0),
    **dict.fromkeys((UOM.kilometre.value, UOM.kilometer.value, UNIT.KiloM.value), 1000.0),
    UNIT.FT.value: 0.3048,
    UNIT.MI.value: 1609.344,
    UNIT.MI_N.value: 1852.0,
}
DEGREES = frozenset({UOM.degree.value, UNIT.DEG.value})
"""A measure in degrees is taken in the plane of longitude and latitude."""
SQUARE_METRES = {
    **{unit: metres**2 for unit, metres in METRES.items()},
    UNIT.M2.value: 1.0,
    UNIT.KiloM2.value: 1e6,
    UNIT.HA.value: 1e4,
}
"""A unit of length stands for its square."""

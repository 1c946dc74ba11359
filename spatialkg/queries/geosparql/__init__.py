"""GeoSPARQL: its literals, its functions, and the terms that a store answers without holding them."""

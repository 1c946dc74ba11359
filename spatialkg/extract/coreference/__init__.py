"""Which mentions of a document are one person, group, thing or place."""

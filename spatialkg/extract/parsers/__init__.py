"""Other parsers, and the places and links of languages that only they can read."""

"""The graph: annotations become claims and triples, which are stored, closed and exported."""

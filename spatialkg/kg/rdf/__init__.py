"""The RDF dataset: the triples of documents, places, pairs and disputes, and their export."""

"""Changing a store: from files to documents, and from documents to a closed graph."""

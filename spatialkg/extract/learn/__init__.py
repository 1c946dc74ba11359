"""Fits the classifiers to annotated documents. Nothing that tags a text imports this package."""

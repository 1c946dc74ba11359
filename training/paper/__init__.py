"""Training of the shipped SVM for ``--locations paper``."""

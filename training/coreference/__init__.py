"""Trains the head that ranks a mention's antecedents."""

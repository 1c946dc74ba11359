"""Answers to patterns about triples that are entailed but not stored."""

"""Dates and times in text, and their arithmetic."""

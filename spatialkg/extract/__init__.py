"""Text to Annotation: readers, the language model, places, grounding, links and locations."""

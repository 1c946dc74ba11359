"""Mandarin, in simplified or traditional characters: places, their grounding, and links between them."""

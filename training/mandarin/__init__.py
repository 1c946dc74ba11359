"""Training of the shipped Mandarin place tagger."""

"""Training of the language model: prepare, train a teacher, distil a student, export."""

"""From files to the documents of a store."""

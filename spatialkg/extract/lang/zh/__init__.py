"""The lexicons of Mandarin, which are the TOML files of this folder."""

"""Reading and writing files: bytes to text, tables, XML, and the limits on them."""

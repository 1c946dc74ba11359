"""The HTTP server: the SPARQL 1.1 Protocol behind Host, Origin, size and time checks."""

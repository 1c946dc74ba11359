"""Just enough of SPARQL's syntax to see a query's graph patterns and write them back changed."""

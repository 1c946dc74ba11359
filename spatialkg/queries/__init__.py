"""SPARQL over a store: evaluation with entailment, the named queries, and the endpoint."""

"""Queries, one module a subject. Each takes a connection and leaves the transaction to its caller."""

"""Reproduces the tables of the three papers. docs/papers.md describes it."""

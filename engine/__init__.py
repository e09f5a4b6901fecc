"""Computation: readers, text, networks, training, explanation and policy checks."""

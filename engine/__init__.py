"""Computation: readers, text, networks, training, explanation and policy checks."""

import os

# Read when torch loads. Its threads otherwise spin while they wait for each other, which makes a model
# dozens of times slower whenever another program holds a core.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

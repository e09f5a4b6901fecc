"""Computation: readers, text, networks, training, explanation and policy checks."""

import os

# Read when torch loads. Its threads otherwise spin while they wait for each other, which makes a model
# dozens of times slower whenever another program holds a core.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
# torch keeps a compiled kernel for each of the last thousand shapes, and here nearly every batch has a new
# one. Kept that long, they hold gigabytes by the end of a training run, and save no time.
os.environ.setdefault("LRU_CACHE_CAPACITY", "1")
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")

"""Training data for the stance models, made from a corpus of official documents."""

"""Use cases: each checks permission, owns its transaction and returns plain data."""

"""Checks a draft against the documents above it. Start at `check.check_draft`."""

"""The default sentiment model."""

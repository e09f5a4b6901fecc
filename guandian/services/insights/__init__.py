"""What is wrong, where, since when, and what to fix first. Every service here takes the one `Filter`."""

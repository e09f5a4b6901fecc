"""The text of each kind of file that an official document comes in."""

"""Opinions in Chinese text."""

"""Explaining every input of a file."""
